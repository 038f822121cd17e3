import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { assemble, link, run } from "../src/index.ts";
import { runTuned } from "../src/run.ts";

const page = readFileSync(
  new URL("../../../docs/guides/data.md", import.meta.url),
  "utf8",
);
const listing = (language) =>
  page.split(`\`\`\`${language}\n`)[1].split("```")[0];

describe("the unit test in the docs", () => {
  const body = listing("js").replace(/^import .*\n/gm, "");
  const imports = { readFileSync: () => listing("asm"), run, expect, test: it };
  new Function(...Object.keys(imports), body)(...Object.values(imports));
});

const ret = "BSTART.STD RET\n setc.tgt ra\n";
const contents = `
        .globl  sum
# Adds a1 words from a0, and leaves the total in \`total\` too.
sum:    FENTRY  [ra ~ ra], sp!, 16
        BSTART.STD FALL
        addi    zero, 0, ->a2
1:      BSTART.STD COND, 1b
        subi    a1, 1, ->a1
        lw      [a0, a1<<2], ->t
        add     a2, t#1, ->a2
        setc.ne a1, zero
        BSTART.STD FALL
        sw.pcr  a2, [total]
        addi    a2, 0, ->a0
        FRET.STK [ra ~ ra], sp!, 16

same:   ${ret}
# The eighth argument, plus 16 times the ninth, plus 256 times the tenth.
late:   ${ret}
        ldi     [sp, 0], ->t
        add     a7, t#1<<4, ->a0
        ldi     [sp, 8], ->t
        add     a0, t#1<<8, ->a0
stack:  ${ret}
        addi    sp, 0, ->a0
        BSTOP

        .section .rodata
table:  .word   1, 2, 3, 4
        .data
total:  .word   0
        .size   total, 4
        .balign 16
padded: .word   0
        .balign 16
last:   .word   0
        .bss
grid:   .zero   4 * 6
`;
const files = [{ name: "sum.s", contents }];
const summing = { files, call: "sum", arguments: ["table", 4] };
const messages = ({ diagnostics }) =>
  diagnostics.map(({ code, message }) => `${code}: ${message}`);

describe("a call", () => {
  it.each(["manual", "llvm"])(
    "runs from source, an object or an executable of %s, on both engines",
    (dialect) => {
      const { object } = assemble({ file: files[0], dialect });
      const { executable } = link({ files, dialect, entry: "sum" });

      for (const built of [contents, object, executable]) {
        for (const engine of ["fast", "reference"]) {
          const program = [{ name: "sum", contents: built }];
          const options = { ...summing, files: program, dialect, engine };
          expect(runTuned(options, { hotAfter: 0 })).toMatchObject({
            ending: "exit",
            status: 0,
            returned: 10n,
            blocks: 8,
            diagnostics: [],
          });
          const local = { ...options, call: "same", arguments: [-7] };
          expect(runTuned(local, { hotAfter: 0 }).returned).toBe(-7n);
        }
      }
    },
  );

  it.each([
    ["0xffffffffffffffff", -1n],
    [2n ** 62n + 1n, 2n ** 62n + 1n],
    ["f32=-2.5", 0xc0200000n],
    ["f64=1", 0x3ff0000000000000n],
    ["bf16=1", 0x3f80n],
    ["i8=-1", -1n],
    ["u16=0xffff", 0xffffn],
    ["u32=0xffffffff", -1n],
  ])("passes %s", (argument, word) => {
    const { returned } = run({ files, call: "same", arguments: [argument] });
    expect(returned).toBe(word);
  });

  it("passes addresses with an offset", () => {
    expect(run({ ...summing, arguments: ["table+8", 2] }).returned).toBe(7n);
    const { returned } = run({
      ...summing,
      load: { total: Int32Array.of(9) },
      arguments: ["padded-0x10", 1],
    });
    expect(returned).toBe(9n);
  });

  it("passes what follows the eighth on a stack that is aligned to 16", () => {
    const ten = [0, 0, 0, 0, 0, 0, 0, 1, 2, 3];
    expect(run({ files, call: "late", arguments: ten }).returned).toBe(0x321n);
    const nine = ten.slice(1);
    expect(run({ files, call: "stack", arguments: nine }).returned % 16n).toBe(
      0n,
    );
  });

  it("reaches the runtime library, and may exit instead of returning", () => {
    const result = run({
      files,
      call: "exit",
      arguments: [3],
      save: { table: { type: "u8" } },
    });
    expect(result).toMatchObject({ status: 3, returned: undefined });
    expect(result.saved.table.shape).toEqual([16]);
  });

  it("may return with the last block that the limit allows", () => {
    expect(run({ ...summing, maxBlocks: 8 }).ending).toBe("exit");
    expect(run({ ...summing, maxBlocks: 7 }).ending).toBe("limit");
  });

  it("still needs the symbols that the code uses", () => {
    const caller = { name: "f.s", contents: "f: BSTART.STD DIRECT, g" };
    expect(messages(run({ files: [caller], call: "f" }))).toEqual([
      "undefined-symbol: undefined symbol `g`, referred to by f.s",
    ]);
  });
});

describe("data", () => {
  const grid = { type: "i32", shape: [2, 3], values: [1, 2, 3, 4, 5, 6] };

  it("fills read-only and zeroed symbols, before `set`", () => {
    const table = Int32Array.of(10, 20, 30, 40);
    expect(run({ ...summing, load: { table } }).returned).toBe(100n);

    const set = { grid: { type: "i32", values: [100] } };
    const result = run({
      ...summing,
      arguments: ["grid", 6],
      load: { grid },
      set,
    });
    expect(result.returned).toBe(120n);
  });

  it("is saved in the layout that is stated, or else expected or loaded", () => {
    const { saved, diagnostics } = run({
      ...summing,
      load: { grid },
      expect: { total: { type: "u32", shape: [], values: [10] } },
      save: { grid: {}, total: {}, table: { type: "u64" } },
    });
    expect(diagnostics).toEqual([]);
    expect(saved).toMatchObject({
      grid: { ...grid, values: Int32Array.from(grid.values) },
      total: { type: "u32", shape: [], bytes: Uint8Array.of(10, 0, 0, 0) },
      table: {
        shape: [2],
        values: BigUint64Array.of(0x200000001n, 0x400000003n),
      },
    });
  });

  it("that differs is reported by index, and saved all the same", () => {
    const result = run({
      ...summing,
      load: { grid },
      expect: { grid: { ...grid, values: [1.25, 4, 3, 4, 5, -1] } },
      atol: 0.5,
      save: { grid: {} },
    });
    expect(result.saved.grid.shape).toEqual([2, 3]);
    expect(result.diagnostics).toEqual([
      {
        severity: "error",
        code: "mismatch",
        message: "`grid` is not as expected in 2 of 6 elements",
        labels: [],
        notes: [
          "first: grid[0, 1] is 2, expected 4, off by 2",
          "worst: grid[1, 2] is 6, expected -1, off by 7",
          "compared as i32, with rtol 0 and atol 0.5",
        ],
      },
    ]);
  });

  it("passes as its expected values rounded, unless one is out of range", () => {
    const expecting = (loaded, expected) =>
      run({
        ...summing,
        load: { last: { type: "f16", values: loaded } },
        expect: { last: { type: "f16", values: expected } },
      }).diagnostics.map(({ code }) => code);
    expect(expecting([2048, 0], [2048.5, 0])).toEqual([]);
    expect(expecting([2048, 0], [2048.5, 1e9])).toEqual(["mismatch"]);
  });

  it("is neither compared nor saved after a trap", () => {
    const result = run({
      ...summing,
      arguments: [8, 1],
      expect: { grid },
      save: { grid: {} },
    });
    expect(result.saved).toEqual({});
    expect(result.diagnostics.map(({ code }) => code)).toEqual(["memory"]);
  });

  it("is read back unseen by the sanitizer", () => {
    const { diagnostics, saved } = run({
      files: [{ name: "scale.s", contents: listing("asm") }],
      call: "scale",
      arguments: ["x", 6, "f16=0.5"],
      load: { x: { ...grid, type: "f16" } },
      save: { x: {} },
      sanitizeScalarOverlap: true,
    });
    expect(diagnostics).toEqual([]);
    expect(saved.x.values).toEqual(Float32Array.of(0.5, 1, 1.5, 2, 2.5, 3));
  });

  it.each([
    [{ padded: Int32Array.of(1) }, "`.size padded, 4`"],
    [{ table: new Float64Array(4) }, "`table:f32`"],
    [
      { table: new Float32Array(2) },
      "shorter than `table`, which has room for 4 of f32",
    ],
  ])("of the wrong size gets a likely cause: %o", (load, help) => {
    expect(run({ ...summing, load }).diagnostics[0].help).toContain(help);
  });
});

const twin = { name: "twin.s", contents: ".data\ntable: .word 0" };

// biome-ignore format: a table
it.each([
  [{ load: { grid: new Int32Array(5) } },       "cannot load `grid`: it has 24 bytes, and the data has 20 (5 of i32)"],
  [{ load: { grid: { type: "bf16", values: new Int16Array(12) } } }, "cannot load `grid`: its i16 `values` could be values for bf16, or bit patterns of it"],
  [{ expect: { total: { type: "e5m2", values: new Uint8Array(4) } } }, "cannot compare `total`: its u8 `values` could be values for e5m2, or bit patterns of it"],
  [{ load: { total: { bytes: new Uint8Array(5) } } }, "cannot load `total`: it has 4 bytes, and the data has 5"],
  [{ expect: { last: new Int32Array(2) } },     "cannot compare `last`: it has 4 bytes, and the data has 8 (2 of i32)"],
  [{ expect: { last: { bytes: new Uint8Array(4) } } }, "cannot compare `last`: nothing says what type it holds"],
  [{ save: { grid: { type: "f16", shape: [2, 3] } } }, "cannot save `grid`: it has 24 bytes, and the data has 12 (2x3 of f16)"],
  [{ save: { grid: {} } },                      "cannot save `grid`: nothing says what type it holds"],
  [{ save: { sum: { type: "u8" } } },           "cannot save `sum`: it is not data"],
  [{ files: [...files, twin] },                 "cannot pass `table`: several files have a local symbol of that name"],
  [{ arguments: ["tabel"] },                    "cannot pass `tabel`: the program has no such symbol, and nothing gives a size for an array"],
  [{ arguments: ["2.5"] },                      "cannot pass `2.5`: a float needs a type"],
  [{ arguments: [2.5] },                        "cannot pass `2.5`: it is not an integer that a number holds exactly"],
  [{ arguments: ["u8=256"] },                   "cannot pass `u8=256`: 256 does not fit in u8"],
  [{ arguments: [2n ** 64n] },                  "cannot pass `18446744073709551616`: it does not fit in 64 bits"],
  [{ expect: {} },                              "`expect` names no place, so it would check nothing"],
  [{ expect: { "grid+0": new Int32Array(0) } }, "cannot compare `grid+0`: the data has no elements, so it would check nothing"],
  [{ load: { total: { type: "i32", values: [1], bytes: Int32Array.of(2) } } }, "cannot load `total`: its `values` and its `bytes` disagree at [0]"],
  [{ expect: { total: { type: "i32", values: [10], bytes: Int32Array.of(10, 0) } } }, "cannot compare `total`: its `values` and its `bytes` disagree in length"],
  [{ rtol: -1 },                                "a tolerance is a finite number from 0 up, not -1"],
  [{ entry: "sum" },                            "a run starts at an entry point or calls a function, not both"],
])("refuses before the start (%#)", (options, message) => {
  const result = run({ ...summing, ...options });
  expect(result.ending).toBe("error");
  expect(messages(result)).toEqual([`option: ${message}`]);
});
