/** Arrays that the host adds to the sanitizer's objects. */
import { describe, expect, it } from "vitest";
import {
  build,
  engines,
  exit,
  loadAddress,
  run,
} from "../../scalar/programs.ts";

/** a0 is an unwritten array of 64 words, inside a larger symbol. */
function reportsOf(blocks, engine) {
  const program = build(`
    BSTART.STD; ${loadAddress("pool", "a0")}; addi zero, 256, ->a1
    ${blocks}
    ${exit}
    .section .text.body
fill: v.swi lc0.uh, [ri0.ud, lc0<<2, 0]; BSTOP
read: v.lwi [ri0.ud, lc0<<2, 0], ->vt.w; BSTOP
bump: v.lwi [ri0.ud, lc0<<2, 0], ->vt.w; v.swi vt#1.uw, [ri0.ud, lc0<<2, 0]; BSTOP
evens: v.andi lc0.uh, 1, ->vt.w; v.cmp.eqi vt#1.uw, 0, ->p; v.swi lc0.uh, [ri0.ud, lc0<<2, 0]; BSTOP
halves: v.slli lc0.uh, 1, ->vt.w; v.sh lc0.uh, [ri0.ud, vt#1.uw<<1]; BSTOP
    .comm spare, 16, 8; .comm pool, 1024, 8`);
  const start = Number(program.symbols.get("pool"));
  const arrays = [
    { name: "y", start, end: start + 256, isUnwritten: true, redzone: 16 },
  ];
  const messages = [];
  const report = ({ message }) => messages.push(message);
  const { ending } = run(program, {
    engine,
    hotAfter: 0,
    sanitizer: { report, arrays },
  });
  expect(ending.kind).toBe("exit");
  return messages;
}

const launch = (body, count) => `MPAR ${body}, <LB0:${count}>, [a0]`;
const unwritten = (byte) => [
  `this load reads byte ${byte} of \`y\`, which nothing has written`,
];
const scalarFill = (count) => `
    BSTART.STD; addi zero, 0, ->a2
1:  BSTART.STD COND, 1b; sw a2, [a0, a2<<2]; addi a2, 1, ->a2; setc.lti a2, ${count}`;

describe.each(engines)("an array of the host, on the %s engine", (engine) => {
  // biome-ignore format: a table
  it.each([
    ["has exact bounds",           [launch("fill", 65)], ["this store reaches 4 bytes past the end of `y`, into `pool`"]],
    ["has them for scalars too",   [scalarFill(65)], ["this store reaches 4 bytes past the end of `y`, into `pool`"]],
    ["is unwritten for a lane",    [launch("bump", 64)], unwritten(0)],
    ["is unwritten for a tile",    [launch("fill", 63), "TLOAD <LB0:64, S32>, [a0], ->T<256B>"], unwritten(252)],
    ["is unwritten for a scalar",  [launch("fill", 63), "BSTART.STD; lwi [a0, 252], ->a2"], unwritten(252)],
    ["is partly written",          [scalarFill(63), launch("read", 64)], unwritten(252)],
    ["is unwritten for a swap",    [scalarFill(63), "BSTART.SYS; addi a0, 252, ->a3; swapw [a3], a1, ->a2"], unwritten(252)],
    ["is unwritten past a store",  ["BSTART.STD; swi a1, [a0, 0]; shi a1, [a0, 4]; ldi [a0, 0], ->a2"], unwritten(6)],
    ["is unwritten under a mask",  [launch("evens", 64), launch("read", 64)], unwritten(4)],
    ["is unwritten in the gaps",   [launch("halves", 64), launch("read", 64)], unwritten(2)],
    ["is written by scalar code",  [scalarFill(64), launch("read", 64)], []],
    ["is written by lanes",        [launch("fill", 64), launch("bump", 64)], []],
    ["is written by a template",   ["MSET [a0, zero, a1]", launch("read", 64)], []],
  ])("%s", (_, blocks, expected) => {
    expect(reportsOf(blocks.join("\n"), engine)).toEqual(expected);
  });
});
