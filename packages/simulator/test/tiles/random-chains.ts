/**
 * Loops that pass a tile from launch to launch. Several headers share a body, and in some turn a
 * bound, an input or a pointer is unusual. The counter is s0, and the bounds are in s1 and s2.
 */
import { exit } from "../scalar/programs.ts";
import { arena, times } from "../scalar/random.ts";

const turns = 12;
const element = "lc0<<2, lc1.uh<<6";

/** Each changes %x, and has a reduction. */
const bodies = {
  plain: "v.add %x.uw, ri0.uw, ->%x.w; v.rdadd %x.uw, ->ro0.d",
  masked: `v.cmp.geu lc0.uh, ri0.uw, ->p
    v.lw [ri1.ud, ${element}], ->%y.w; v.xor %x.uw, %y.uw, ->%x.w
    v.sw %x.uw, [ri2.ud, ${element}]; v.rdmax %x.sw, ->ro0.d`,
  scattering: `v.andi %x.uw, 255, ->%i.w; v.cmp.lti %x.sw, 0, ->p
    v.sw %x.uw, [ri2.ud, %i.uw<<2]; v.rdxor %x.uw, ->ro0.d`,
  looping: `l.addi ri0.ud, 1, ->%count.d
    1: v.madd %x.uw, %count.uw, lc0.uh, ->%x.w
    subi %count, 1, ->%count; b.ne %count, zero, 1b
    v.rdadd %x.sw, ->ro0.d`,
  dividing: `v.icvtf.s322fp32 %x.sw, ->%x.w; v.icvtf.s322fp32 ri0.sw, ->%y.w
    v.fdiv %x.fs, %y.fs, ->%x.w; v.rdfmax %x.fs, ->ro0.w`,
  shuffling: `v.shfli.up %x.uw, zero.ub, 1, ->%y.w
    v.add %x.uw, %y.uw, ->%x.w; v.rdadd %x.uw, ->ro0.d`,
};

export function randomChain(random) {
  const pick = (options) => random.pick(options);
  const names = new Set(times(2, () => pick(Object.keys(bodies))));
  const launch = () => `
    BSTART.${pick(["MPAR", "MSEQ"])} VS16
    ${random.oneIn(4) ? "B.CATR dr" : ""}
    B.DIM ${pick(["zero, 16", "zero, 13", "s1, 0"])}, ->lb0
    B.DIM ${pick(["zero, 2", "s2, 0"])}, ->lb1
    B.IOR [${pick(["s0", "s3"])}, a0, a1], [${pick(["s4", "s5"])}]
    B.IOT T#1${pick(["", "", ".reuse"])}, last, ->T<${pick([1, 2])}KB>
    B.TEXT ${pick([...names])}`;
  const inSomeTurns = (text) =>
    `BSTART.STD COND, 2f; andi s0, ${pick([1, 4])}, ->t; setc.eq t#1, zero
    ${text}
    2: BSTART.STD`;
  const step = () => (random.oneIn(3) ? inSomeTurns(launch()) : launch());

  const inOneTurn = (usual, others, to) =>
    `cmp.eqi s0, ${3 + random.below(turns)}, ->t
    li ${pick(others)}, ->u; li ${usual}, ->u; csel t#1, u#2, u#1, ->${to}`;
  const changes = [
    inOneTurn(16, [0, 1, 15, 40], "s1"),
    inOneTurn(3, [0, 1, 16, 40], "s2"),
    inOneTurn(2, [0, 5, 100], "s3"),
    inOneTurn(arena.start + 0x2000, [arena.start + 4, 0], "a1"),
  ].filter(() => random.oneIn(2));

  const bodyOf = (name) => `${name}:
    v.lw.local [ta, ${element}], ->%x.w
    ${bodies[name]}
    v.sw.local %x.uw, [to, ${element}]
    BSTOP`;
  return `
    BSTART.STD
    ${times(3, (at) => `li ${arena.start + 0x2000 * at}, ->a${at}`).join("\n")}
    li 1, ->s0; li 16, ->s1; li 3, ->s2; li 2, ->s3
  again:
    TLOAD <LB0:16, LB1:16, S32>, [a0], ->T<1KB>
    ${times(2 + random.below(3), step).join("\n")}
    TSTORE <LB0:16, LB1:16, S32>, T#1, [a2]
    ${random.oneIn(3) ? "BSTART.STD; ssrget CSTATE, ->t; add s8, t#1, ->s8" : ""}
    BSTART.STD COND, again
    addi s0, 1, ->s0; addi a2, 1028, ->a2
    ${changes.join("\n")}
    setc.lti s0, ${turns}
    ${exit}
    ${[...names].map(bodyOf).join("\n")}`;
}
