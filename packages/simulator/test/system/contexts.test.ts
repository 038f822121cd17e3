import { describe, expect, it } from "vitest";
import { boot, inside, install, loadAddress, synchronous } from "./board.ts";

describe("ESAVE and ERCOV of T and U", () => {
  const push = (first) =>
    [0, 1, 2, 3]
      .map((n) => `c.movi ${first + n}, ->t; c.movi ${first + 4 + n}, ->u`)
      .join("; ");
  const setUp = (length) =>
    `BSTART.STD; ${loadAddress("data", "a0")}; addi zero, ${length}, ->a1; ${push(1)}`;

  it("keep them oldest first, and bring them back", () => {
    const { words, registers } = boot(`${setUp(64)}
      ESAVE [a0, a1, zero]; BSTART.STD; ${push(-9)}; ERCOV [a0, a1, zero]
      BSTART.STD; add t#1, t#4, ->a2; sub u#1, u#3, ->a3; addi u#4, 0, ->a4`);

    expect(words(9)).toEqual([1n, 2n, 3n, 4n, 5n, 6n, 7n, 8n, 0n]);
    expect(registers).toMatchObject({ a2: 5n, a3: 2n, a4: 5n });
  });

  it.each([
    "ESAVE [a0, a1, zero]",
    "ERCOV [a0, a1, zero]",
    "ESAVE [a0, sp, a1]",
  ])("`%s` refuses a short buffer or an unknown kind", (template) => {
    const { ending, words } = boot(`${setUp(63)}; ${template}`);

    expect([ending.finding.code, ...words(1)]).toEqual(["context", 0n]);
  });
});

describe("a separated block that faults", () => {
  const buffer = 4096;
  const iterations = 24;

  /**
   * Iteration i adds 1 to word i and to a sum, and keeps i + 100 in a tile. Lane 3
   * of group 1 finds a null pointer for its word, once lanes 0 to 2 have added.
   */
  const body = `body:
    addi zero, 77, ->t
    v.addi lc0.uh, 100, ->vt.d
    v.sdi.local vt#1.reuse.ud, [to, lc0<<3, 0]
    v.ldi [ri0.ud, lc0<<3, 0], ->vu.d
    v.addi lc0.uh, 1, ->vm.w
    culprit: v.sd.add [vu#1.ud], ri1.ud
    v.add vt#1.ud, t#1.ud, ->vt.d
    v.rdadd vt#1.ud, ->ro0.d
    BSTOP
    other: v.addi lc0.uh, 1, ->vt.w; BSTOP`;

  /** Words 0 to 23 are counters, 32 to 55 point at them, and 64 to 87 get the tile. */
  const program = (handler) => `${install(0, handler)}
    ${loadAddress("data", "x0")}; addi x0, 256, ->a0; c.movi 1, ->a1; addi x0, 512, ->a3
    ${Array.from({ length: iterations }, (_, i) => (i === 11 ? "" : `addi x0, ${8 * i}, ->t; sdi t#1, [a0, ${8 * i}]`)).join("\n")}
    block: MSEQ body, <LB0:${iterations}>, [a0, a1], ->T<256B>, [a2]
    TSTORE <LB0:${iterations}, LB1:1, LB2:32, S64>, T#1, [a3]`;

  const running = (middle) =>
    boot(
      program("handler"),
      `${body}
    handler: BSTART.STD; hl.addi x0, ${buffer}, ->x1; hl.lis 32768, ->x2; c.movi 1, ->x3
    ${middle}`,
      { lanes: 8 },
    );

  /** VU#1 is the eighth of the 256-byte vectors that start at byte 224. */
  const repair = `BSTART.STD; addi x0, 88, ->t; sdi t#1, [x1, ${224 + 7 * 256 + 3 * 8}]`;
  const clobber = "VPAR other, <LB0:8>";
  const inMemory = "<LB0:32, LB1:64, LB2:32, S64>";

  it("tells its handler the group, and has undone the instruction", () => {
    const { trap, words, at } = boot(program("report0"), body, { lanes: 8 });

    // GroupID 1, RegDst0 a2 (r4), BlockType 3.
    expect(trap).toMatchObject({
      TRAPNO: synchronous(1, 0),
      ECSTATE: inside,
      EBPC: at("block"),
      ETPC: at("culprit"),
      EBARG: (1n << 32n) | (4n << 12n) | 3n,
    });
    expect(words(16)).toEqual([...Array(8).fill(1n), ...Array(8).fill(0n)]);
  });

  it("is saved in the manual's layout", () => {
    const { words, at } = running(
      "ESAVE [x1, x2, x3]; BSTART.STD DIRECT, last",
    );
    const saved = words(540, buffer);

    // The first group has summed 177 to 184.
    expect(saved.slice(0, 3)).toEqual([
      24n | (1n << 16n) | (1n << 32n),
      at("data") + 256n,
      1n,
    ]);
    expect(saved[13]).toBe(1444n);
    expect(saved.slice(17, 24)).toEqual([
      at("culprit"),
      8n,
      0xffn,
      0n,
      0n,
      0n,
      77n,
    ]);
    expect(saved.slice(28 + 3 * 32, 28 + 3 * 32 + 2)).toEqual([108n, 109n]);
  });

  it.each([
    [
      "templates",
      `ESAVE [x1, x2, x3]; ${repair}; ${clobber}; ERCOV [x1, x2, x3]`,
    ],
    [
      "tile operations",
      `
      BSTART.TEPL ESAVE, S64; B.IOT ->U<16KB>; B.IOT last, ->M<256B>
      TSTORE ${inMemory}, U#1, [x1]; ${repair}; ${clobber}
      TLOAD ${inMemory}, [x1], ->U<16KB>
      BSTART.TEPL ERCOV, S64; B.IOT U#1, M#1, last`,
    ],
  ])("goes on where it was, through %s", (_, middle) => {
    const { ending, registers, words } = running(
      `${middle}; BSTART.SYS; acre 1`,
    );
    const all = Array.from({ length: iterations }, (_, i) => BigInt(i));

    expect(ending).toEqual({ kind: "exit", status: 0 });
    expect(words(iterations)).toEqual(all.map(() => 1n));
    expect(words(iterations, 512)).toEqual(all.map((i) => i + 100n));
    expect(registers.a2).toBe(all.reduce((sum, i) => sum + i + 177n, 0n));
  });

  it("starts again with `acre 0`", () => {
    const { words } = running(
      "addi x0, 88, ->t; sdi t#1, [a0, 88]; BSTART.SYS; acre 0",
    );

    expect(words(iterations)).toEqual([
      ...Array(8).fill(2n),
      ...Array(16).fill(1n),
    ]);
  });

  it.each([
    ["another block has run", `${clobber}; BSTART.SYS; acre 1`],
    [
      "ESAVE has no tile for its output",
      "BSTART.TEPL ESAVE, S64; B.IOT last, ->U<16KB>",
    ],
    [
      "ESAVE's tile is too small",
      "BSTART.TEPL ESAVE, S64; B.IOT ->U<8KB>; B.IOT last, ->M<256B>",
    ],
  ])("says so if %s", (_, middle) => {
    expect(running(middle).ending.finding.code).toBe("context");
  });
});
