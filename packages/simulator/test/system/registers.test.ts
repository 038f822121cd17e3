import { describe, expect, it } from "vitest";
import { boot, descend, install, set, synchronous } from "./board.ts";

/** The manual's numbers. */
const shared = [0x0, 0x1, 0x800, 0x801, 0x820, 0x830, 0x831, 0x83a];
const banked = [
  0xf00, 0xf01, 0xf02, 0xf03, 0xf05, 0xf06, 0xf07, 0xf0b, 0xf0c, 0xf0d, 0xf0e,
  0xf21, 0xf30, 0xf40,
];
const plain = [
  ...shared,
  ...banked,
  ...banked.map((n) => 0x1000 + n),
  0x1f10,
  0x1f11,
  0x2f30,
];

describe("system registers", () => {
  it("each hold their own value", () => {
    const writes = plain.map((n) => set(n, -n >>> 1));
    const reads = plain.map(
      (n, at) => `hl.ssrget ${n}, ->t; sdi t#1, [a0, ${8 * at}]`,
    );
    const { words } = boot(`BSTART.SYS
      addtpc data, ->t; addi t#1, %tpcrel_lo(data), ->a0
      ${writes.join("; ")}; ${reads.join("; ")}`);

    expect(words(plain.length)).toEqual(plain.map((n) => BigInt(-n >>> 1)));
  });

  it("start as the manual says, in ACR0", () => {
    const { registers } = boot(
      `BSTART.SYS
      ssrget CSTATE, ->a0; ssrget FUTO_ACR0, ->a1; hl.ssrget ECONFIG_ACR1, ->a2
      ssrget BLOCKNUM, ->a3; ssrget LCFR, ->a4; ssrget LCFR_EN, ->a5`,
      "",
      { lanes: 8 },
    );

    expect(registers).toMatchObject({
      a0: 0n,
      a1: 0n,
      a2: 3n << 32n,
      a3: 1n,
      a4: 3n << 16n,
      a5: 3n << 16n,
    });
  });

  it("leave a program that asks for no board in ACR2", () => {
    const { registers } = boot("BSTART.SYS; ssrget CSTATE, ->a0", "", {
      bareMetal: false,
    });

    expect(registers.a0).toBe(2n);
  });

  it("let a write to CSTATE change I and the flags, and not the level", () => {
    const { registers } = boot(`BSTART.SYS
      addi zero, 0x15, ->t; slli t#1, 32, ->t; ori t#1, 0x12, ->t
      ssrset t#1, CSTATE; ssrget CSTATE, ->a0`);

    expect(registers.a0).toBe((0x15n << 32n) | 0x10n);
  });

  it("give ssrswap and c.ssrget the present level's own", () => {
    const { registers } = boot(`BSTART.SYS
      ${set("ETEMP_ACR0", 10)}; ${set("ETEMP_ACR1", 11)}
      ${set("EBSTATEP_ACR0", 20)}; ${set("EBSTATEP_ACR1", 21)}
      ssrswap zero, ETEMP, ->a0; c.ssrget EBSTATEP, ->t; addi t#1, 0, ->a1
      ${descend(1)} BSTART.SYS
      ssrswap a1, ETEMP, ->a2; c.ssrget EBSTATEP, ->t; addi t#1, 0, ->a3
      hl.ssrget ETEMP_ACR1, ->a4`);

    expect(registers).toMatchObject({
      a0: 10n,
      a1: 20n,
      a2: 11n,
      a3: 21n,
      a4: 20n,
    });
  });

  // biome-ignore format: a table
  it.each([
    [0, "ssrset a0, TIME",               0x10],
    [0, "ssrswap a0, IPENDING, ->a0",    0xf08],
    [0, "ssrget EOIEI_ACR0, ->a0",       0xf0a],
    [0, "ssrget 0xf04, ->a0",            0xf04],
    [1, "ssrget EVBASE_ACR0, ->a0",      0xf01],
    [2, "hl.ssrset a0, EVBASE_ACR1",     0x1f01],
    [2, "hl.ssrget XBINFO_ACR2, ->a0",   0x2f30],
    [2, "ssrswap a0, ETEMP, ->a0",       0x1f05],
  ])("refuse ACR%i `%s` with E_ISSR", (ring, access, number) => {
    const { trap, registers, at } = boot(`${install(0)}; ${install(1)}
      ${descend(ring)} BSTART.SYS; c.movi 7, ->a0; culprit: ${access}`);

    expect(trap).toMatchObject({ TRAPNO: synchronous(62), TRAPARG0: BigInt(number), ETPC: at("culprit") });
    expect(registers.a0).toBe(7n);
  });

  it("say so when translation is turned on", () => {
    const { ending } = boot(`BSTART.SYS; ${set("MMCONFIG_ACR1", -1)}`);

    expect(ending.finding.code).toBe("unsupported");
    expect(ending.finding.message).toContain("address translation");
  });

  it("show BARG's other fields to lsrget", () => {
    const { registers } = boot(`BSTART.FP COND, last; B.CATR rl
      lsrget 2, ->a0; setc.eq zero, zero; lsrget 2, ->a1`);

    // BlockType 2, TYPE 2 and RL; then TAKEN too.
    expect(registers).toMatchObject({
      a0: 0b10_0_10_00010n,
      a1: 0b10_1_10_00010n,
    });
  });
});
