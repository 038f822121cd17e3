/** `LINX_SEEDS=2000 npx vitest run lanes/engines` tries more bodies. */

import { ggprNames } from "@linx/isa";
import { caseCount, seedsFor } from "@linx/test-support/sizes";
import { afterAll, describe, expect, it } from "vitest";
import { hooks, verify } from "../../src/jit/ir/verify.ts";
import { allSpecialFloats } from "../scalar/models/floats.ts";
import { build, exit, registersOf, run } from "../scalar/programs.ts";
import { arena, Random, times } from "../scalar/random.ts";
import {
  randomFlags,
  randomKernel,
  randomLaunches,
} from "./random-launches.ts";
import { randomRows } from "./random-rows.ts";
import { randomShapes } from "./random-shapes.ts";
import { translatedBodies } from "./translated.ts";

const seeds = seedsFor(27, 81);
const watchedBytes = 0x2_0000;
hooks.afterPass = verify;

/** Edge values, and ordinary floats whose sums and products need rounding. */
function contents(random) {
  const word = () =>
    random.oneIn(4) ? random.pick(allSpecialFloats) : random.word();
  const words = BigInt64Array.from({ length: 0x1000 }, word);
  const singles = new Float32Array(words.buffer);
  for (let at = 0; at < singles.length; at += 1 + random.below(3)) {
    singles[at] = Number(random.signed(24)) / 2 ** random.below(30);
  }
  return [{ address: arena.start, bytes: new Uint8Array(words.buffer) }];
}

function outcome(program, options) {
  const { ending, machine, counts } = run(program, options);
  const bytes = machine.memory.bytes(BigInt(arena.start), watchedBytes);
  return {
    ending: { ...ending, place: ending.place?.address },
    blocks: machine.blocks,
    instructions: machine.instructions,
    counts,
    registers: registersOf(machine),
    memory: Buffer.from(bytes).toString("base64"),
  };
}

describe("the fast engine agrees with the reference", () => {
  const tally = { translated: 0, exit: 0, trap: 0 };

  it.each(seeds)("on random body %i", (seed) => {
    const random = new Random(seed);
    const lanes = random.pick([1, 2, 4, 8, 16, 64, 64]);
    const schedule = random.pick([
      "forward",
      "forward",
      "forward",
      "reverse",
      "random:7",
    ]);
    const options = {
      lanes,
      schedule,
      patches: contents(random),
      isCounted: random.oneIn(2),
      lineBytes: random.pick([256, 256, 64, 16, 96]),
    };
    const writers = [
      () => randomKernel(random, lanes, false, false),
      () => randomKernel(random, lanes, true, false),
      () => randomKernel(random, lanes, false, true),
      () => randomLaunches(random, lanes),
      () => randomKernel(random, lanes, true, false),
      () => randomFlags(random, lanes),
      () => randomRows(random),
      () => randomShapes(random),
      () => randomShapes(random),
    ];
    const program = build(writers[seed % writers.length]());

    const expected = outcome(program, { ...options, engine: "reference" });
    const translated = translatedBodies(() =>
      expect(outcome(program, { ...options, engine: "fast" })).toEqual(
        expected,
      ),
    );

    tally.translated += translated.has(Number(program.symbols.get("body")));
    tally[expected.ending.kind] += 1;
  });

  // Bodies that trap at once, or that are left to the interpreter, would prove little.
  afterAll(() => {
    expect(tally.translated).toBeGreaterThan(seeds.length / 2);
    expect(tally.exit).toBeGreaterThan(seeds.length / 2);
    expect(tally.trap).toBeGreaterThan(0);
  });
});

it.each([256, 2048])(
  "goes on in a row of %i from the group that first sets NX",
  (length) => {
    const program = build(`
    BSTART.STD; li ${arena.start}, ->a0; li 0x3f8ccccd, ->a1
    MPAR body, <LB0:${length}, VS8>, [a0, a1]
    BSTART.STD; ssrget CSTATE, ->s1
    ${exit}
  body:
    v.lwi [ri0.ud, lc0<<2, 0], ->vt.w
    v.fmul vt#1.fs, ri1.fs, ->vt.w
    v.swi vt#1.uw, [ri0.ud, lc0<<2, 0]
    BSTOP`);
    const numbers = new Float32Array(length + 64).fill(3);
    const bytes = new Uint8Array(numbers.buffer);
    const patches = [{ address: arena.start, bytes }];
    const { memory } = run(program, { engine: "fast", patches }).machine;

    numbers.fill(3 * Math.fround(1.1), 0, length);
    expect(memory.bytes(BigInt(arena.start), bytes.length)).toEqual(bytes);
  },
);

it("finds an overlap of two arrays after other parts of them have proved apart", () => {
  const program = build(`
    BSTART.STD; li ${arena.start}, ->a0; addi a0, 512, ->a1; addi a0, 1540, ->a2
    MPAR body, <LB0:128, LB1:3, VS8>, [a0, a1, a2]
    ${exit}
  body:
    v.lwi [ri0.ud, lc0<<2, 0], ->vt.w
    v.lw [ri2.ud, lc0<<2, lc1.uh<<10], ->vt.w
    v.swi vt#1.reuse.uw, [ri0.ud, lc0<<2, 1200]
    v.lwi [ri1.ud, lc0<<2, 0], ->vt.w
    v.swi vt#2.reuse.uw, [ri1.ud, lc0<<2, 0]
    v.swi vt#1.reuse.uw, [ri2.ud, lc0<<2, -256]
    v.lwi [ri2.ud, lc0<<2, -256], ->vt.w
    v.swi vt#1.reuse.uw, [ri1.ud, lc0<<2, 4]
    BSTOP`);
  const patches = contents(new Random(1));

  expect(outcome(program, { engine: "fast", patches })).toEqual(
    outcome(program, { engine: "reference", patches }),
  );
});

it("adds to one address under a mask that is the same in all lanes", () => {
  const program = build(`
    BSTART.STD; li ${arena.start}, ->a0
    MPAR body, <LB0:64, LB1:3, VS8>, [a0]
    BSTART.STD; lwi [a0, 0], ->s0
    ${exit}
  body:
    v.cmp.eqi lc1.uh, 1, ->p
    v.sw.add [ri0.ud], lc0.uw
    BSTOP`);
  const { machine } = run(program, { engine: "fast" });

  expect(registersOf(machine).s0).toBe((63n * 64n) / 2n);
});

it("broadcasts a lane by a shuffle into a scalar", () => {
  const program = build(`
    BSTART.STD; MPAR body, <LB0:8, VS8>, [a0], ->[s0]
    ${exit}
  body:
    v.addi lc0.uh, 100, ->vt.w
    v.shfli.idx vt#1.uw, zero.ub, 5, ->t.d
    v.addi t#1.uw, 0, ->vt.w
    v.rdadd vt#1.uw, ->ro0.d
    BSTOP`);
  const { machine } = run(program, { engine: "fast" });

  expect(registersOf(machine).s0).toBe(8n * 105n);
});

it("translates a long chain of instructions", () => {
  // One fused step adds 1.0 × 1.0, so 400 of them take 0 to 400.0.
  const program = build(`
    BSTART.STD; lui 0x3f800, ->a1; subi sp, 64, ->a2
    BSTART.MPAR; B.IOR [a1, a2], []; B.TEXT body
    BSTART.STD; lwi [a2, 0], ->s0
    ${exit}
  body:
    v.addi zero.uw, 0, ->vt.w
    ${"v.fmadd ri0.fs, ri0.fs, vt#1.fs, ->vt.w\n".repeat(400)}
    v.swi vt#1.uw, [ri1.ud, lc0<<2, 0]
    BSTOP`);
  const translated = translatedBodies(() => {
    const { machine } = run(program, { engine: "fast" });
    expect(machine.registers.ggpr(ggprNames.indexOf("s0"))).toBe(0x43c8_0000n);
  });
  expect(translated.size).toBe(1);
});

it.each([
  ["scalar", "l.addi t#1.uw, 1, ->t.w"],
  ["mask", "v.cmp.eq lc0.uh, zero.uh, ->p; l.addi t#1.uw, 1, ->t.w"],
])("translates a long chain of %s values", (_, link) => {
  const length = caseCount(300, 4000);
  const program = build(`
    BSTART.STD; addi zero, 7, ->a1
    BSTART.MPAR; B.IOR [a1], [s0]; B.TEXT body
    ${exit}
  body:
    l.addi ri0.ud, 0, ->t.w
    ${`${link}\n`.repeat(length)}
    v.rdadd t#1.uw, ->ro0.d
    BSTOP`);
  const translated = translatedBodies(() => {
    const { machine } = run(program, { engine: "fast" });
    expect(machine.registers.ggpr(ggprNames.indexOf("s0"))).toBe(
      BigInt(7 + length),
    );
  });
  expect(translated.size).toBe(1);
});

it.each([1, 8, 64])(
  "counts every lane of a short body's row, with %i lanes",
  (lanes) => {
    const program = build(`
    BSTART.STD; lui ${arena.start >> 12}, ->a0
    BSTART.MPAR; B.DIM zero, 203, ->lb0; B.IOR [a0], []; B.TEXT body
    ${exit}
  body:
    v.addi lc0.uh, 1, ->vt.w
    v.sbi vt#1.uw, [ri0.ud, lc0, 0]
    BSTOP`);
    const { machine } = run(program, { engine: "fast", lanes });

    expect([...machine.memory.bytes(BigInt(arena.start), 204)]).toEqual([
      ...times(203, (at) => at + 1),
      0,
    ]);
  },
);
