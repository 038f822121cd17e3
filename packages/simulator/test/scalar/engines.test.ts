/** `LINX_SEEDS=500 npx vitest run engines` tries more programs. */

import { createHash } from "node:crypto";
import { seedsFor } from "@linx/test-support/sizes";
import { describe, expect, it } from "vitest";
import { hooks, verify } from "../../src/jit/ir/verify.ts";
import { allSpecialFloats } from "./models/floats.ts";
import { build, dialects, registersOf, run } from "./programs.ts";
import { arena, Random } from "./random.ts";
import { randomProgram } from "./random-programs.ts";

hooks.afterPass = verify;

const seeds = seedsFor(2, 8);

/** Bounds the few programs whose loops and calls multiply up. */
const blockLimit = 10_000;

const contents = new Random(0);
const words = BigInt64Array.from({ length: arena.size / 8 }, () =>
  contents.oneIn(4) ? contents.pick(allSpecialFloats) : contents.word(),
);
const patches = [{ address: arena.start, bytes: new Uint8Array(words.buffer) }];

function outcome(program, usesFloatState, options) {
  const { ending, machine, output, counts } = run(program, {
    patches,
    ...options,
  });
  const { memory, blocks, instructions } = machine;
  const digest = (start, size) =>
    createHash("sha1").update(memory.peek(start, size)).digest("hex");

  return {
    // Each run loads blocks of its own.
    ending: { ...ending, place: ending.place?.address },
    blocks,
    instructions,
    registers: registersOf(machine),
    // Translated code keeps flags only for a program that could look at them.
    float: usesFloatState && machine.system.float,
    output,
    counts,
    image: digest(memory.window.start, 0x2_0000),
    arena: digest(arena.start - 16, arena.size + 32),
    stack: digest(memory.window.end - 0x4000, 0x4000),
  };
}

describe("the fast engine agrees with the reference", () => {
  it.each(seeds)("on random program %i", (seed) => {
    const random = new Random(seed);
    const dialect = dialects[seed % dialects.length];
    const usesFloatState = seed % 3 !== 2;
    const source = randomProgram(random, dialect, usesFloatState);
    const program = build(source, dialect);
    const outcomeWith = (options) =>
      outcome(program, usesFloatState, { isCounted: seed % 4 < 2, ...options });

    const agreeAfter = (maxBlocks) => {
      const expected = outcomeWith({ engine: "reference", maxBlocks });
      for (const hotAfter of [0, 3]) {
        const options = { engine: "fast", hotAfter, maxBlocks };
        expect(outcomeWith(options), JSON.stringify(options)).toEqual(expected);
      }
      return expected;
    };

    const { ending, blocks, registers } = agreeAfter(blockLimit);
    agreeAfter(1 + random.below(blocks));

    // A program that trapped before the end of its outermost loop would prove little.
    if (ending.kind !== "limit")
      expect(registers.s2, ending.finding?.message).toBe(0n);
  });
});
