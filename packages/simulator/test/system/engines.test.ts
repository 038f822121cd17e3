/** Random programs under a handler and a timer. `LINX_SEEDS=500 npx vitest run engines` tries more. */
import { seedsFor } from "@linx/test-support/sizes";
import { describe, expect, it } from "vitest";
import { build, dialects, registersOf, run } from "../scalar/programs.ts";
import { arena, Random } from "../scalar/random.ts";
import { randomProgram } from "../scalar/random-programs.ts";
import { exit, gistOf, install, set } from "./board.ts";

const seeds = seedsFor(2, 4);

/**
 * FUTO takes over every fault that a fixup would take. The handler folds all that it is
 * told into s8, and counts interrupts in TR1 and exceptions in TR2. It sets the timer
 * again, or leaves a block that has faulted for the one in EBPCN.
 */
function underHandler(program, period) {
  const fold = (value) => `${value}; add s8, s8<<5, ->s8; xor s8, a0, ->s8`;
  const told = [
    "TRAPNO",
    "TRAPARG0",
    "ECSTATE",
    "EBPC",
    "ETPC",
    "EBPCN",
    "EBARG",
  ];
  const count = (register) =>
    `ssrget ${register}, ->a0; addi a0, 1, ->a0; ssrset a0, ${register}`;

  return `${install(0, "handler")}
    ${set("FUTO_ACR0", 31)}; ${set("ECONFIG_ACR0", 2)}; ${set("TIMER_TIMECMP_ACR0", period)}; ${set("CSTATE", 0x10)}
    ${program}

    handler: BSTART.STD COND, tick
    ssrset a0, ETEMP_ACR0
    ${told.map((name) => fold(`ssrget ${name}_ACR0, ->a0`)).join("; ")}
    ${fold("ssrget TIME, ->a0")}; ${fold("add t#1, u#4, ->a0")}
    ssrget TRAPNO_ACR0, ->a0; setc.ge a0, zero

    BSTART.STD COND, gone
    ${count("TR2")}
    ssrget ECSTATE_ACR0, ->a0; srli a0, 62, ->a0; setc.eq a0, zero

    BSTART.SYS
    ssrget EBPCN_ACR0, ->a0; ssrset a0, EBPC_ACR0; ssrset a0, ETPC_ACR0
    ssrget ETEMP_ACR0, ->a0; acre 1

    tick: BSTART.SYS
    ${count("TR1")}
    ssrget TIME, ->a0; hl.addi a0, ${period}, ->a0; ssrset a0, TIMER_TIMECMP_ACR0
    ssrget ETEMP_ACR0, ->a0; acre 1

    gone: ${exit}`;
}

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
