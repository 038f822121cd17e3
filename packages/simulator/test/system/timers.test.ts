import { describe, expect, it } from "vitest";
import { boot, descend, install, set } from "./board.ts";

const arm = (ring, due) =>
  `${set(`TIMER_TIMECMP_ACR${ring}`, due)}; ${set(`ECONFIG_ACR${ring}`, 2)}`;
const enable = set("CSTATE", 0x10);

/** A turn is three instructions. */
const spin = (turns) =>
  `spin: BSTART.STD COND, spin; addi a0, 1, ->a0; setc.nei a0, ${turns}`;

/** The time at which its block starts. */
const clock = (to) => `BSTART.SYS; ssrget TIME, ->${to}`;

describe("a timer", () => {
  it("counts instructions, from what was written to it", () => {
    const { registers } = boot(`BSTART.SYS; ${set("TIMER_TIME_ACR1", 500)}
      BSTART.SYS; hl.ssrget TIMER_TIME_ACR1, ->a0; ssrget TIMER_TIME_ACR0, ->a1`);

    expect(registers).toMatchObject({ a0: 503n, a1: 3n });
  });

  // The first block has ten instructions.
  it.each([
    [3009, 1000n],
    [3010, 1000n],
    [3011, 1001n],
  ])("that is due at %i interrupts after turn %i", (due, turns) => {
    const { trap, registers, at } = boot(
      `${install()}; ${arm(0, due)}; ${enable}; ${spin(2000)}`,
    );

    expect(registers.a0).toBe(turns);
    expect(trap).toMatchObject({
      TRAPNO: 44n,
      TRAPARG0: 1n,
      ECSTATE: 0x10n,
      CSTATE: 0n,
      EBPC: at("spin"),
    });
  });

  // biome-ignore format: a table
  it.each([
    [0, 0x00, false], [0, 0x10, true],  [0, 0x01, true], [0, 0x02, true],
    [1, 0x10, false], [1, 0x01, false], [1, 0x11, true], [1, 0x02, true],
  ])("of ACR%i, while CSTATE is %i, interrupts: %s", (ring, state, interrupts) => {
    const { trap } = boot(`${install(0)}; ${install(1)}; ${arm(ring, 100)}; ${descend(state)} ${spin(100)}`);

    expect(trap.TRAPARG0).toBe(interrupts ? BigInt(1 + 2 * ring) : 0n);
  });

  it("is pending without ECONFIG, and stays so until its comparison is cleared", () => {
    const look = (to) => `hl.ssrget IPENDING_ACR1, ->${to}`;
    const { registers, trap } =
      boot(`${install(1)}; ${set("TIMER_TIMECMP_ACR1", 100)}; ${look("a1")}
      ${descend(0x11)} ${spin(100)}
      BSTART.SYS; ${look("a2")}; hl.ssrget TOPEI_ACR1, ->a3
      ${set("EOIEI_ACR1", 3)}; ${look("a4")}
      ${set("TIMER_TIMECMP_ACR1", 0)}; ${look("a5")}`);

    expect(registers).toMatchObject({ a1: 0n, a2: 2n, a3: 3n, a4: 2n, a5: 0n });
    expect(trap.TRAPNO).toBe(0n);
  });

  it("says so if it has no handler", () => {
    const { ending } = boot(`BSTART.SYS; ${arm(0, 1)}; ${enable}`);

    expect(ending.finding.message).toContain("EVBASE_ACR0 names no handler");
  });
});

describe("a wait", () => {
  it("`bwt` adds its ticks to TIME, and none to CYCLE", () => {
    const { registers } = boot(
      `BSTART.SYS; hl.lis 1000000, ->t; bwt t#1; ${clock("a0")}; ssrget CYCLE, ->a1`,
    );

    expect(registers).toMatchObject({ a0: 1000003n, a1: 3n });
  });

  it("`bwi` ends at an interrupt that CSTATE holds back", () => {
    const { registers } = boot(
      `BSTART.SYS; ${arm(0, 5000)}; BSTART.SYS; bwi zero; ${clock("a0")}`,
    );

    expect(registers.a0).toBe(5002n);
  });

  it.each(["bwi zero", "bwe zero", "bwt sp"])(
    "`%s` ends at an interrupt that is taken",
    (wait) => {
      const { registers, at } = boot(
        `${install(0, "woken")}; ${arm(0, 5000)}; ${enable}; BSTART.SYS; ${wait}`,
        `woken: BSTART.STD DIRECT, last; ssrget TIME, ->a0; ssrget EBPC_ACR0, ->a1`,
      );

      expect(registers).toMatchObject({ a0: 5002n, a1: at("last") });
    },
  );

  it.each([
    ["bwi zero", set("TIMER_TIMECMP_ACR0", 5000)],
    ["bwe zero", arm(0, 5000)],
  ])("`%s` says when nothing can end it, handler or not", (wait, setUp) => {
    const { ending } = boot(`${install()}; ${setUp}; ${wait}`);

    expect(ending.finding.code).toBe("endless-wait");
  });

  it("`bse` puts its operand in MSGBCR", () => {
    const { registers } = boot(
      "BSTART.SYS; c.movi 9, ->t; bse t#1; BSTART.SYS; ssrget 0x830, ->a0",
    );

    expect(registers.a0).toBe(9n);
  });
});
