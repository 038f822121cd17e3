/**
 * Random loops of tile blocks and launches over two arrays. They start sound, and in a late turn a
 * base leaves its array, or a header meets a tile with a gap or of another type.
 */
import { exit, loadAddress } from "../../scalar/programs.ts";
import { times } from "../../scalar/random.ts";

const turns = 16;
const shape = "<LB0:8, LB1:4, FP32>";
const launch = (body, input, columns = "8") =>
  `VPAR ${body}, <LB0:${columns}, LB1:4, VS8>, ${input}->T<256B>`;

/** Each leaves a new T#1. */
const sound = [
  `TLOAD ${shape}, [s1, s3], ->T<256B>`,
  launch("floats", ""),
  launch("floats", "", "s5"),
];
const unsound = [
  "TLOAD <LB0:8, LB1:4, S32>, [s1, s3], ->T<256B>",
  "TLOAD <LB0:7, LB1:4, LB2:8, FP32>, [s1, s3], ->T<256B>",
  launch("floats", "", "7"),
  launch("halves", ""),
];

/** Each takes T#1 and leaves a new one. */
const steps = [
  `TABS ${shape}, T#1, ->T<256B>`,
  `TLOAD ${shape}, [s1], ->U<256B>\nTMAX ${shape}, T#1, U#1, ->T<256B>`,
  "TMOV T#1, ->T<256B>",
  launch("doubling", "T#1, "),
  launch("doubling", "T#1, ", "s5"),
];

/** Returns the source, and how many bytes of `x` are written if the host is to make it an unwritten array. */
export function driftingTiles(random) {
  const turn = 6 + random.below(turns - 7);
  const size = 128 + 4 * random.pick([7, 9, 12, 100]);
  const isOnHeap = random.oneIn(4);
  const late = (blocks) =>
    `BSTART.STD COND, 1f; setc.nei s0, ${turn}\n${blocks}\n1:`;
  const change = random.pick([
    "BSTART.STD; addi s1, 4, ->s1",
    "BSTART.STD; addi s2, 4, ->s2",
    "BSTART.STD; addi s1, 4, ->s1; addi s2, 4, ->s2",
    late("BSTART.STD; addi s3, 20, ->s3"),
    late("BSTART.STD; subi s5, 1, ->s5"),
    "",
  ]);
  const source = `
    BSTART.STD CALL, malloc, ra=2f; addi zero, ${size}, ->a0
2:  BSTART.STD; ${isOnHeap ? "addi a0, 0, ->s1" : loadAddress("x", "s1")}; ${loadAddress("y", "s2")}
    addi zero, 0, ->s0; addi zero, 32, ->s3; addi zero, 8, ->s5
again:
    BSTART.STD COND, unusual; setc.eqi s0, ${random.oneIn(2) ? turn : turns}
    ${random.pick(sound)}
    BSTART.STD DIRECT, usual
unusual:
    ${random.pick(unsound)}
usual:
    ${times(1 + random.below(3), () => random.pick(steps)).join("\n")}
    TSTORE ${shape}, T#1, [s2, s3]
    ${isOnHeap ? late("BSTART.STD CALL, free, ra=1f; addi s1, 0, ->a0") : change}
    BSTART.STD COND, again; addi s0, 1, ->s0; setc.lti s0, ${turns}
    ${exit}
malloc: BSTART.STD RET; ${loadAddress("pool", "a0")}; setc.tgt ra
free: BSTART.STD RET; setc.tgt ra; BSTOP
floats:
    v.icvtf.u162fp32 lc0.uh, ->vt.w
    v.sw.local vt#1.uw, [to, lc0<<2, lc1.uh<<5]
    BSTOP
halves:
    v.icvtf.u162fp16 lc0.uh, ->vt.h
    v.sh.local vt#1.reuse.uh, [to, lc0<<1, lc1.uh<<5]
    l.add to, lc1.uh<<5, ->t.d
    v.shi.local vt#1.uh, [t#1.ud, lc0<<1, 16]
    BSTOP
doubling:
    v.lw.local [ta, lc0<<2, lc1.uh<<5], ->vt.w
    v.fadd vt#1.reuse.fs, vt#1.fs, ->vt.w
    v.sw.local vt#1.uw, [to, lc0<<2, lc1.uh<<5]
    BSTOP
    .data
    .balign 8
x:  .zero ${size + 64}
y:  .zero ${128 + 4 * random.pick([8, 11, 100, 100])}
pool: .zero 4096`;
  return { source, written: random.oneIn(3) ? size : undefined };
}
