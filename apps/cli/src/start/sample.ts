/** What the bundles warm up on: a loop that gets hot, a call, and a lane block. */
import { assemble, type InputFile } from "@linx/toolchain";

const source = `
        .equ    count, 8 * 128
        .text
        .globl  main
main:   FENTRY  [ra ~ s1], sp!, 32
        BSTART.STD FALL
        addtpc  %tpcrel_hi(x), ->t
        addi    t#1, %tpcrel_lo(x), ->s0
        addi    zero, 0, ->s1
1:      BSTART.STD COND, 1b
        sw      s1, [s0, s1<<2]
        addi    s1, 1, ->s1
        setc.lti s1, count
        BSTART.STD CALL, sum
        setret  2f
2:      FRET.STK [ra ~ s1], sp!, 32

sum:    BSTART.MPAR VS8
        B.DIM   zero, count, ->lb0
        B.IOR   [s0], [a0]
        B.TEXT  body
        BSTART.STD RET
        setc.tgt ra
        BSTOP

body:   v.lwi   [ri0.ud, lc0<<2, 0], ->vt.w
        v.mul   vt#1.sw, vt#1.sw, ->vt.w
        v.rdadd vt#1.sw, ->ro0.d
        BSTOP

        .data
        .balign 4
x:      .zero   4 * count
`;

export const sample: InputFile = {
  name: "sample.s",
  contents: new TextEncoder().encode(source),
};

export function sampleObjects(): InputFile[] {
  const { object } = assemble({ file: sample });
  return object ? [{ name: "sample.o", contents: object }] : [];
}
