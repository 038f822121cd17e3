/** Random bodies over three arrays that touch or overlap, launched again and again as one of them moves. */
import { exit } from "../scalar/programs.ts";
import { arena, times } from "../scalar/random.ts";

export function randomRows(random) {
  const length = random.pick([5, 10, 16, 64, 67, 100, 128, 300, 1100]);
  const distance = () =>
    4 *
    random.pick([1, -1]) *
    (random.pick([0, length, 2 * length]) + random.pick([0, 0, 1, 64, 300]));
  const pointer = (to) => `li ${arena.start + 0x4000 + distance()}, ->${to}`;

  const array = () => `ri${random.below(3)}.ud`;
  const element = () =>
    `[${array()}, lc0<<2, ${4 * random.pick([0, 0, 1, -1, 64, -64, 300])}]`;
  const source = (type) => `vt#${1 + random.below(2)}.reuse.${type}`;
  const load = () => `v.lwi ${element()}, ->vt.w`;
  const store = () => `v.swi ${source("uw")}, ${element()}`;
  const contiguous = (scale) =>
    `v.s${"bhwd"[scale]}i ${source("uw")}, [${array()}, lc0<<${scale}, 0]`;
  const shared = (scale) => {
    const address = `[${array()}, vu#1.uw<<${scale}]`;
    const access = random.oneIn(4)
      ? `v.s${"bhwd"[scale]} ${source("uw")}, ${address}`
      : `v.l${"bhwd"[scale]} ${address}, ->vm.d
      v.xor vm#1.ud, ${source("uw")}, ->vt.w`;
    return `v.srli lc0.uh, ${1 + random.below(5)}, ->vu.w\n${access}`;
  };
  const shifted = () =>
    `v.andi ${source("uw")}, ${random.pick([1, 7, 15, 24, 31, 63])}, ->vu.w
    v.srli ${source("uw")}, ${random.pick([0, 1, 7, 8, 15, 24, 31])}, ->vn.w
    v.${random.pick(["sll", "srl", "sra"])} vn#1.${random.pick("uus")}w, vu#1.uw, ->vt.w`;
  const reduction = () => `v.rd${random.pick(["min", "max", "max", "or"])}`;
  const extreme = () =>
    `v.rd${random.pick(["min", "min", "max", "add"])} lc0.${random.pick(["uh", "uh", "ub", "sb"])}, ->t.d
    v.sub lc0.uh, t#1.ud, ->vu.b
    ${reduction()} vu#1.reuse.ub, ->t.d
    v.madd vu#1.ub, t#1.uw, ${source("uw")}, ->vt.w`;
  const line = () =>
    random.pick([
      load(),
      load(),
      store(),
      store(),
      `v.sw ${source("uw")}, [${array()}, lc0<<2, lc1.uh<<10]`,
      contiguous(random.below(4)),
      shared(random.below(4)),
      shared(random.below(3)),
      shifted(),
      extreme(),
      `v.fmul ${source("fs")}, ${source("fs")}, ->vt.w`,
      `v.cmp.${random.pick(["ltui", "geui"])} lc0.uh, ${random.below(length)}, ->p`,
      `l.lwui [${array()}, ${4 * random.below(300)}], ->t.w
      v.add ${source("uw")}, t#1.uw, ->vt.w`,
    ]);

  return `
    BSTART.STD
    ${["a0", "a1", "a2"].map(pointer).join("\n")}
    li ${length}, ->a3
    li 3, ->a4
    li ${4 * random.pick([0, 1, -16, length])}, ->a5
1:  ${random.pick(["MSEQ", "MPAR"])} body, <LB0:${random.pick([length, "a3"])}, LB1:${length > 128 ? 1 : 3}, VS16>, [a0, a1, a2], ->[s0]
    BSTART.STD COND, 1b
    add a1, a5, ->a1
    addi a3, ${random.pick([0, 1, 4])}, ->a3
    subi a4, 1, ->a4
    setc.ne a4, zero
    ${random.oneIn(4) ? "BSTART.STD; ssrget CSTATE, ->s1" : ""}
    ${exit}
body:
    ${[load(), load(), ...times(3 + random.below(6), line)].join("\n")}
    v.rdadd ${source("uw")}, ->ro0.d
    BSTOP`;
}
