/** Random programs under a handler and a timer. `LINX_SEEDS=500 npx vitest run engines` tries more. */
import { seedsFor } from "@linx/test-support/sizes";
import { describe, expect, it } from "vitest";
import { build, dialects, registersOf, run } from "../scalar/programs.ts";
import { arena, Random } from "../scalar/random.ts";
import { randomProgram } from "../scalar/random-programs.ts";
import { gistOf, underHandler } from "./board.ts";

const seeds = seedsFor(2, 4);

function outcome(program, options) {
  const { ending, machine } = run(program, {
    bareMetal: true,
    maxBlocks: 4000,
    ...options,
  });
  const { blocks, instructions, system, memory } = machine;
  const written = memory.bytes(BigInt(arena.start), 1024).join();
  return {
    ending: gistOf(ending),
    blocks,
    instructions,
    system,
    written,
    ...registersOf(machine),
  };
}

describe("the fast engine takes the same exceptions and interrupts", () => {
  const taken = { interrupts: 0n, exceptions: 0n };

  it.each(seeds)("in random program %i", (seed) => {
    const random = new Random(1000 + seed);
    const dialect = dialects[seed % dialects.length];
    const period = [4000, 150, 9000, 700][seed % 4] + random.below(100);
    const program = build(
      underHandler(randomProgram(random, dialect), period),
      dialect,
    );

    const expected = outcome(program, { engine: "reference" });
    for (const hotAfter of [0, 3])
      expect(outcome(program, { engine: "fast", hotAfter })).toEqual(expected);

    taken.interrupts += expected.system.common.TR1 ?? 0n;
    taken.exceptions += expected.system.common.TR2 ?? 0n;
  });

  it("of which there are some", () => {
    expect(taken.interrupts).toBeGreaterThan(10n);
    expect(taken.exceptions).toBeGreaterThan(2n);
  });
});
