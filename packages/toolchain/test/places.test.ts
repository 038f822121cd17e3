import { describe, expect, it } from "vitest";
import { run } from "../src/index.ts";

const contents = `
        .globl  _start
# Adds the words at sp-64 and at (sp-5000) & -4096, and leaves the sum at sp-60.
_start: BSTART.STD FALL
        lwi     [sp, -64], ->a0
        lui     1, ->t
        sub     sp, t#1, ->t
        subi    t#1, 904, ->t
        srli    t#1, 12, ->t
        slli    t#1, 12, ->t
        lwi     [t#1, 0], ->t
        add     a0, t#1, ->t
        swi     t#1, [sp, -60]
        BSTART.SYS FALL
        addi    zero, 93, ->a7
        acrc    1

# Returns the distance from a new page's address up to sp.
mapped: BSTART.SYS FALL
        addi    zero, 0, ->a0
        lui     1, ->a1
        addi    zero, 3, ->a2
        addi    zero, 0x22, ->a3
        subi    zero, 1, ->a4
        addi    zero, 0, ->a5
        addi    zero, 222, ->a7
        acrc    1
        BSTART.STD RET
        sub     sp, a0, ->a0
        setc.tgt ra
        BSTOP

        .data
table:  .word   1, 2, 3, 4
        .size   table, 16
last:   .word   5
`;
const script =
  "SECTIONS { .text 0x40000000 : { *(.text) } .data 0x40008000 : { *(.data) } }";
const program = {
  files: [{ name: "a.s", contents }],
  scripts: [{ name: "a.ld", contents: script }],
};
const words = (...values) => Int32Array.from(values);
const word = { type: "i32", shape: [1] };

describe("a place with no symbol", () => {
  it.each(["fast", "reference"])("is counted from sp, with %s", (engine) => {
    for (const args of [[], ["an argument, which moves sp"]]) {
      const { saved, diagnostics } = run({
        ...program,
        engine,
        arguments: args,
        load: { "sp-64": words(40), "sp-5000@4096": words(2) },
        expect: { "sp-0x40": words(40, 42) },
        save: { "sp-60": word, "sp-64": {} },
      });
      expect(diagnostics).toEqual([]);
      expect(saved["sp-60"].values).toEqual(words(42));
      expect(saved["sp-64"].values).toEqual(words(40, 42));
    }
  });

  it("is an address, or an offset from a symbol", () => {
    const { saved } = run({
      ...program,
      load: { "table+4": words(20), "0x40008008": words(30) },
      set: { "last-4": words(40) },
      save: { table: { type: "i32" }, "0x40008010": word },
    });
    expect(saved.table.values).toEqual(words(1, 20, 30, 40));
    expect(saved["0x40008010"].values).toEqual(words(5));
  });

  it("is named in a mismatch", () => {
    const { diagnostics } = run({
      ...program,
      expect: { "table+8": words(3, 9) },
    });
    expect(diagnostics[0].notes[0]).toBe(
      "first: table+8[1] is 4, expected 9, off by 5",
    );
  });

  it("is not handed out by mmap, however deep in the stack", () => {
    const depth = 8 * 2 ** 20 + 0x9000;
    const load = { [`sp-${depth}`]: words(1) };
    const { returned } = run({ ...program, call: "mapped", load });
    expect(returned).toBeGreaterThanOrEqual(depth + 4096);
  });

  it("may end at sp, and may be read above it", () => {
    const { saved } = run({
      ...program,
      arguments: ["one"],
      load: { "sp-4": words(7) },
      save: { "sp-4": { type: "i32", shape: [2] } },
    });
    // argc is at sp.
    expect(saved["sp-4"].values).toEqual(words(7, 2));
  });

  it("is not sent to `--memory` where the devices end the memory", () => {
    const { diagnostics } = run({
      files: program.files,
      scripts: [{ name: "a.ld", contents: script.replaceAll("x4000", "x1") }],
      load: { "0x50001000": words(1) },
    });
    expect(diagnostics[0].help).toContain("ends at the devices");
  });

  // biome-ignore format: a table
  it.each([
    [{ load: { "0x10": words(1) } },            "its 4 bytes at 0x10 are not all in memory, which is from 0x40000000 to 0x50009000"],
    [{ load: { "0x50008ffc": words(1, 2) } },   "are not all in memory"],
    [{ load: { "sp+0x1000": words(1) } },       "are not all in memory"],
    [{ load: { "sp-0x10000000": words(1) } },   "start below the stack, which can grow down to 0x40009000"],
    [{ load: { "sp-4": words(1, 2, 3) } },      "8 of its 12 bytes lie from `sp` upward"],
    [{ set: { "sp+8": words(1) } },             "4 of its 4 bytes lie from `sp` upward"],
    [{ load: { "_start+2": words(1) } },        "overlap the code of .text"],
    [{ load: { "table+12": words(1, 2) } },     "its symbol ends after 4 bytes, and the data has 8"],
    [{ load: { "tabel+4": words(1) } },         "the program has no such symbol"],
    [{ load: { "sp-8@24": words(1) } },         "an alignment is a power of two, not 24"],
    [{ load: { "sp-8k": words(1) } },           "`-8k` is not an integer"],
    [{ load: { "sp-16": words(1, 2, 3), "sp-8": words(4) } }, "it shares 4 bytes with `sp-16`"],
    [{ save: { "sp-8": { type: "i32" } } },     "nothing says how large it is"],
    [{ save: { "sp-8": { type: "i32", shape: [2 ** 40] } } }, "are not all in memory"],
  ])("is refused: %o", (options, message) => {
    const { ending, diagnostics } = run({ ...program, ...options });
    expect(ending).toBe("error");
    expect(diagnostics).toHaveLength(1);
    expect(diagnostics[0].message).toContain(message);
  });
});
