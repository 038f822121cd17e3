import { describe, expect, test } from "vitest";
import {
  bss,
  data,
  failure,
  global,
  input as inputOf,
  linked,
  local,
  locations,
  relocate,
  section,
  text,
  weak,
} from "./objects.ts";

const input = (name, sections, symbols, dialect = "llvm") =>
  inputOf(name, sections, symbols, dialect);

const [KiB, MiB, GiB, TiB] = [10n, 20n, 30n, 40n].map((power) => 1n << power);
const codeAddress = 0x4000_1000n;
const partial = { partial: true };

// From the ABI. `7:1>25` sends bits 7 to 1 of the distance in bytes to bit 25 and up.
// biome-ignore format: a table
const relative = [
  ["B12_PCREL",         1,   4, 2n, -4n * KiB,   4n * KiB,   "7:1>25 12:8>7"],
  ["J22_PCREL",         2,   4, 2n, -4n * MiB,   4n * MiB,   "17:1>15 22:18>7"],
  ["CBSTART12_PCREL",   3,   2, 2n, -4n * KiB,   4n * KiB,   "12:1>4"],
  ["B17_PCREL",         4,   4, 2n, -128n * KiB, 128n * KiB, "17:1>15"],
  ["HL_BSTART30_PCREL", 5,   6, 2n, -512n * MiB, 512n * MiB, "17:1>31 29:18>4"],
  ["CSETRET5_PCREL",    6,   2, 2n, 0n,          64n,        "5:1>6"],
  ["SETRET20_PCREL",    7,   4, 2n, 0n,          2n * MiB,   "20:1>12"],
  ["HL_SETRET32_PCREL", 8,   6, 2n, -4n * GiB,   4n * GiB,   "20:1>28 32:21>4"],
  ["B17_PLT",           16,  4, 2n, -128n * KiB, 128n * KiB, "17:1>15"],
  ["PCR17_LOAD",        18,  4, 1n, -64n * KiB,  64n * KiB,  "16:0>15"],
  ["PCR17_STORE",       19,  4, 1n, -64n * KiB,  64n * KiB,  "11:0>20 16:12>7"],
  ["HL_PCR29_LOAD",     20,  6, 1n, -256n * MiB, 256n * MiB, "16:0>31 28:17>4"],
  ["HL_PCR29_STORE",    21,  6, 1n, -256n * MiB, 256n * MiB, "11:0>36 16:12>23 28:17>4"],
  ["B25_PCREL",         22,  4, 2n, -32n * MiB,  32n * MiB,  "25:1>7"],
  ["32_PCREL",          25,  4, 1n, -2n * GiB,   2n * GiB,   "31:0>0"],
  ["L_BSTART42_PCREL",  26,  8, 2n, -4n * TiB,   4n * TiB,   "17:1>47 42:18>7"],
  ["L_PCR42_LOAD",      192, 8, 1n, -2n * TiB,   2n * TiB,   "16:0>47 41:17>7"],
  ["L_PCR42_STORE",     193, 8, 1n, -2n * TiB,   2n * TiB,   "11:0>52 16:12>39 41:17>7"],
];

// biome-ignore format: a table
const relativeOfLinxV5 = [
  ["BNEXT",                  1,  4, 2n, -32n * MiB,  32n * MiB,  "25:1>7"],
  ["BNEXT_C",                8,  2, 2n, -4n * KiB,   4n * KiB,   "12:1>4"],
  ["32_PCREL",               20, 4, 1n, -2n * GiB,   2n * GiB,   "31:0>0"],
  ["C_ADDPC",                21, 2, 2n, 0n,          64n,        "5:1>6"],
  ["ADDPC",                  22, 4, 2n, 0n,          2n * MiB,   "20:1>12"],
  ["SIMT_BRANCH",            23, 8, 8n, -16n * KiB,  16n * KiB,  "9:3>57 14:10>39"],
  ["SIMT_JUMP",              24, 8, 8n, -16n * MiB,  16n * MiB,  "14:3>52 19:15>47 24:20>39"],
  ["BTEXT",                  29, 4, 2n, -32n * MiB,  32n * MiB,  "25:1>7"],
  ["SIMT_BRANCH_RC",         30, 8, 8n, -16n * KiB,  16n * KiB,  "9:3>25 14:10>7"],
  ["32_BNEXT",               31, 4, 2n, -128n * KiB, 128n * KiB, "17:1>15"],
  ["48_BNEXT",               32, 6, 2n, -512n * MiB, 512n * MiB, "17:1>31 29:18>4"],
  ["64_BNEXT",               33, 8, 2n, -4n * TiB,   4n * TiB,   "17:1>47 42:18>7"],
  ["Load_Symbol",            38, 4, 1n, -64n * KiB,  64n * KiB,  "16:0>15"],
  ["Store_Symbol",           39, 4, 1n, -64n * KiB,  64n * KiB,  "11:0>20 16:12>7"],
  ["BRANCH",                 40, 4, 2n, -4n * KiB,   4n * KiB,   "7:1>25 12:8>7"],
  ["Load_Symbol_Target_42",  41, 8, 1n, -2n * TiB,   2n * TiB,   "16:0>47 41:17>7"],
  ["Store_Symbol_Target_42", 42, 8, 1n, -2n * TiB,   2n * TiB,   "11:0>52 16:12>39 41:17>7"],
  ["BRANCH_22",              43, 4, 2n, -4n * MiB,   4n * MiB,   "17:1>15 22:18>7"],
  ["HLSETRET",               45, 6, 2n, -4n * GiB,   4n * GiB,   "20:1>28 32:21>4"],
  ["Load_Symbol_Target_29",  46, 6, 1n, -256n * MiB, 256n * MiB, "16:0>31 28:17>4"],
  ["Store_Symbol_Target_29", 47, 6, 1n, -256n * MiB, 256n * MiB, "11:0>36 16:12>23 28:17>4"],
];

function scatter(value, moves) {
  let bits = 0n;
  for (const move of moves.split(" ")) {
    const [high, low, to] = move.split(/[:>]/).map(BigInt);
    bits |= BigInt.asUintN(Number(high - low + 1n), value >> low) << to;
  }
  return bits;
}

/** One relocation at the start of the code, against an absolute symbol. */
function aimedAt(target, type, content, dialect) {
  const far = global("far", "absolute", BigInt.asUintN(64, target));
  return [input("a.o", [relocate(text(content), 0, type, far)], [], dialect)];
}

const patched = (target, type, size, dialect) =>
  linked(aimedAt(target, type, size, dialect)).read(Number(codeAddress), size);

describe.each([
  ...relative.map(([name, ...rest]) => [`R_LINX_${name}`, "llvm", ...rest]),
  ...relativeOfLinxV5.map(([name, ...rest]) => [
    `R_LinxV5_${name}`,
    "linxv5",
    ...rest,
  ]),
])("%s", (name, dialect, type, size, step, min, limit, moves) => {
  const max = limit - step;

  test("places every bit, up to both ends of its range", () => {
    const distances = [min, max];
    for (let bit = step; bit < limit; bit *= 2n) distances.push(bit);

    for (const distance of distances) {
      expect(patched(codeAddress + distance, type, size, dialect)).toBe(
        scatter(distance, moves),
      );
    }
  });

  test("keeps the other bits, and the bytes that follow", () => {
    const others = BigInt.asUintN(80, ~scatter(-1n, moves));
    const content = Array.from({ length: 10 }, (_, index) =>
      Number((others >> BigInt(8 * index)) & 255n),
    );
    const { read } = linked(aimedAt(codeAddress + max, type, content, dialect));
    expect(read(Number(codeAddress), 10)).toBe(others | scatter(max, moves));
  });

  test.each([min - step, limit, ...(step > 1n ? [3n] : [])])(
    "refuses %s",
    (distance) => {
      const { code, message } = failure(
        aimedAt(codeAddress + distance, type, size, dialect),
        partial,
      );
      expect(code).toBe("relocation");
      expect(message).toContain(
        `${name} against \`far\` is ${distance === 3n ? "misaligned" : "out of range"}`,
      );
      expect(message).toContain(`is ${distance},`);
      expect(message).toContain(`${min} to ${max}`);
    },
  );
});

describe("absolute data", () => {
  test.each([0n, 0x0123_4567_89ab_cdefn, -(1n << 63n), (1n << 64n) - 1n])(
    "R_LINX_64 holds %s",
    (value) => {
      expect(patched(value, 10, 8)).toBe(BigInt.asUintN(64, value));
    },
  );

  test("R_LINX_32 holds signed and unsigned values, and no others", () => {
    expect(patched(-2n * GiB, 11, 4)).toBe(0x8000_0000n);
    expect(patched(4n * GiB - 1n, 11, 4)).toBe(0xffff_ffffn);
    for (const value of [-2n * GiB - 1n, 4n * GiB]) {
      expect(failure(aimedAt(value, 11, 4), partial).message).toContain(
        "-2147483648 to 4294967295",
      );
    }
  });

  test("the addend counts, with a section symbol or with none", () => {
    const table = data(16);
    const base = local("", table, 0, { type: "section" });
    relocate(relocate(table, 0, 10, base, -3), 8, 10, undefined, 99);

    const { read, addressOf } = linked([
      input("a.o", [data(5)]),
      input("b.o", [table]),
    ]);
    expect(read(addressOf(table), 8)).toBe(BigInt(addressOf(table) - 3));
    expect(read(addressOf(table) + 8, 8)).toBe(99n);
  });
});

/** What `addtpc` and the unsigned `addi` after it compute. */
function pairValue(read, address) {
  const pages = BigInt.asIntN(20, read(address, 4) >> 12n);
  return (
    (BigInt(address) & ~0xfffn) + (pages << 12n) + (read(address + 4, 4) >> 20n)
  );
}

const pair = (code, at, [high, low], symbol, addend) =>
  relocate(
    relocate(code, at, high, symbol, addend),
    at + 4,
    low,
    symbol,
    addend,
  );
const direct = [15, 17];
const viaGot = [23, 24];

describe("an addtpc and addi pair", () => {
  test.each([0, 0x7fe, 0x800, 0xffc, 0xffe])(
    "at page offset %i reaches any offset, with no carry",
    (at) => {
      for (const page of [
        -2n * GiB,
        -4n * KiB,
        0n,
        4n * KiB,
        2n * GiB - 4n * KiB,
      ]) {
        for (const inPage of [0n, 1n, 0x7ffn, 0x800n, 0xfffn]) {
          const target = codeAddress + page + inPage;
          const code = pair(
            text(at + 8),
            at,
            direct,
            global("far", "absolute", target - 5n),
            5,
          );
          const { read, addressOf } = linked([input("a.o", [code])]);
          expect(pairValue(read, addressOf(code) + at)).toBe(target);
        }
      }
    },
  );

  test.each([-2n * GiB - 1n, 2n * GiB])(
    "cannot reach %s bytes away",
    (distance) => {
      const { message } = failure(
        aimedAt(codeAddress + distance, 15, 4),
        partial,
      );
      expect(message).toMatch(
        /R_LINX_PCREL_HI20 .* pages .* -524288 to 524287/,
      );
    },
  );
});

describe("the GOT", () => {
  test.each([0, 0x7f8, 0x800, 0xff8])(
    "is reached at page offset %i, and holds the address",
    (skip) => {
      const variable = data(8);
      const code = pair(text(8), 0, viaGot, global("x"));
      const { read, addressOf, value } = linked([
        input("a.o", [code, section(".data.rel.ro", "aw", skip)]),
        input("b.o", [variable], [global("x", variable, 4)]),
      ]);

      const slot = Number(pairValue(read, addressOf(code)));
      expect(slot).toBe(0x4000_2000 + skip);
      expect(read(slot, 8)).toBe(BigInt(value("x")));
    },
  );

  test("has one slot for a global, one for each file's local, and one for each addend", () => {
    const user = (name) => {
      const code = text(24);
      const own = local("own", code, 2);
      pair(code, 0, viaGot, global("x"));
      pair(code, 8, viaGot, own);
      return input(name, [pair(code, 16, viaGot, own, 4)]);
    };
    const users = [user("a.o"), user("b.o")];
    const { read, addressOf, executable } = linked([
      ...users,
      input("x.o", [], [global("x", "absolute", 77)]),
    ]);

    expect(executable.sections.find(({ name }) => name === ".got").size).toBe(
      5 * 8,
    );
    for (const { object } of users) {
      const base = addressOf(object.sections[0]);
      const loaded = [0, 8, 16].map((at) =>
        Number(read(Number(pairValue(read, base + at)), 8)),
      );
      expect(loaded).toEqual([77, base + 2, base + 6]);
    }
  });
});

describe("an undefined weak symbol", () => {
  test("has address zero, however that is formed", () => {
    const absent = weak("absent");
    const code = pair(pair(text(28), 0, direct, absent), 8, viaGot, absent);
    relocate(relocate(code, 16, 10, absent, 7), 24, 25, absent);
    const { read, addressOf, unresolved } = linked([input("a.o", [code])]);

    const base = addressOf(code);
    expect(pairValue(read, base)).toBe(0n);
    expect(read(Number(pairValue(read, base + 8)), 8)).toBe(0n);
    expect(read(base + 16, 8)).toBe(7n);
    expect(BigInt.asIntN(32, read(base + 24, 4))).toBe(BigInt(-base - 24));
    expect(unresolved).toEqual(new Set());
  });

  test.each(relative.filter(([name]) => name !== "32_PCREL"))(
    "leaves R_LINX_%s empty, and final",
    (_, type, size) => {
      const code = relocate(text(size), 0, type, weak("absent"));
      const { read, addressOf, unresolved } = linked(
        [input("a.o", [code], [global("_start", code)])],
        { partial: false },
      );
      expect(read(addressOf(code), size)).toBe(0n);
      expect(unresolved).toEqual(new Set());
    },
  );
});

describe("a faulty relocation", () => {
  test.each([
    [9, "RELATIVE"],
    [12, "JUMP_SLOT"],
    [30, "TLS_TPREL64"],
    [99, "99"],
  ])("of type %i is refused by name", (type, name) => {
    const { code, message } = failure(aimedAt(0n, type, 8), partial);
    expect(code).toBe("unsupported");
    expect(message).toContain(`R_LINX_${name} `);
  });

  test.each([
    ["over the end of its section", text(8), 1],
    ["far beyond it", text(8), 2 ** 50],
    ["in a section with no bytes", bss(8), 0],
  ])("may not lie %s", (_, owner, offset) => {
    const inputs = [input("a.o", [relocate(owner, offset, 10), text(64)])];
    expect(failure(inputs, partial).message).toContain("lies outside");
  });

  test("may not refer to a section that is not allocated", () => {
    const comment = section(".comment", "", 4);
    const inputs = [
      input("a.o", [relocate(data(8), 0, 10, local("c", comment)), comment]),
    ];
    expect(failure(inputs, partial).message).toMatch(
      /`\.comment`, which is not allocated/,
    );
  });

  test("is placed by source line, or else by the nearest symbol or the section", () => {
    const code = relocate(text(32), 28, 3, undefined);
    const place = (one) => locations(failure([one], partial));
    const labels = [
      global("main", code, 8),
      global("next", code, 30),
      local("$x", code, 20),
      local(".L1", code, 24),
    ];
    const line = { file: "a.s", line: 7, column: 1, length: 1, excerpt: "x" };
    const locate = (owner, offset) =>
      owner === code && offset === 28 ? line : undefined;

    expect(place(input("a.o", [code]))).toEqual([
      { file: "a.o", symbol: ".text+0x1c" },
    ]);
    expect(place(input("a.o", [code], labels))).toEqual([
      { file: "a.o", symbol: "main+0x14" },
    ]);
    expect(place({ ...input("a.o", [code], labels), locate })).toEqual([line]);
  });
});

test("R_LINX_NONE does nothing", () => {
  expect(linked(aimedAt(5n, 0, [1, 2])).read(Number(codeAddress), 2)).toBe(
    0x0201n,
  );
});

test("the inputs are not changed", () => {
  const inputs = aimedAt(-1n, 10, 8);
  linked(inputs);
  expect(inputs[0].object.sections[0].bytes).toEqual(new Uint8Array(8));
});
