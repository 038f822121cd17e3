/** What compilers and hand-written GNU source use, beyond the plain directives. */
import { readElf, writeElf } from "@linx/elf";
import { expect, test } from "vitest";
import {
  expectError,
  hexOf,
  objectOf,
  relocationsOf,
  run,
} from "./assembled.ts";

test.each([
  [".extern f, g; .nolist; .text 0; .byte 1; .list", "01"],
  [".byte 1U, 1UL << 40 >> 39, 0xfull, 010L", "01020f08"],
  ['.ascii "a" "b", "c" "d"; .asciz "a" "b"', "61626364616200"],
  [".dc.b 1; .dc.w 2; .dc.l 3; .dc.a 4", "010200030000000400000000000000"],
  [".rep 2; .rep 2; .byte 1; .endr; .endr", "01010101"],
  [".type a, @gnu_unique_object; a: .byte 1", "01"],
  [".uleb128 b - a; .sleb128 a - b; a: .byte 1, 2; b:", "027e0102"],
  // One byte would make the distance 128, which takes two.
  ["a: .uleb128 b - a; .zero 127; b:", `8101${"00".repeat(127)}`],
  ["n = 2; .rept 2000; .rept n; .endr; n = 0; .endr; .byte 1", "01"],
])("%s", (text, hex) => {
  expect(hexOf(text)).toBe(hex);
});

test("`unique` and a plain group each set a section apart", () => {
  const { sections } = objectOf(`
    .section .x, "a", @progbits, unique, 1; .byte 1
    .section .x, "a", @progbits, unique, 2; .byte 2
    .section .x, "a", @progbits, unique, 1; .byte 3
    .section .x, "aG", @progbits, g; .byte 4
    .section .x, "aG", @progbits, g, comdat, unique, 1; .byte 5
    .section .y, "e"; .byte 6`);
  expect(
    sections.slice(1).map(({ bytes, group }) => [...bytes, group]),
  ).toEqual([
    [1, 3, undefined],
    [2, undefined],
    [4, undefined],
    [5, "g"],
    [6, undefined],
  ]);
});

test("a reference into a mergeable section names its label", () => {
  const text =
    '.quad .La, .La + 2; .section .s, "aMS", @progbits, 1; .byte 0; .La: .asciz "a"';
  expect(relocationsOf(text)).toEqual(["0 64 .La 0", "8 64 .La 2"]);
});

test.each([
  ["«.struct» 0", "unsupported", "`.struct`"],
  [".data «1»", "unsupported", "subsections"],
  ['.section .x, «"ae"»', "unsupported", "`e`"],
  [".uleb128 «elsewhere»", "expression", "must be a constant"],
])("%s is refused", expectError);

test("nested repetitions past the limit are refused before they run", () => {
  const { diagnostics } = run(
    ".rept 1000; .rept 1000; .rept 1000; .err; .endr; .endr; .endr",
  );
  expect(diagnostics).toMatchObject([{ code: "limit" }]);
});

// biome-ignore format: a table
test.each([
  [".byte 1 ! 2, 5 !! 3, 4 | 1 ! 0xfe & 3",  "fd0601"],
  [".byte [1 + 2] * 2, -[[1]]",              "06ff"],
  [".float 0f1.5, 0d-2, 0e1.0, 0e1",         "0000c03f000000c00000803f00000000"],
  [".fill 1, 3, -1; .fill 2, 0, 1",          "ffffff"],
])("%s", (text, bytes) => {
  expect(hexOf(text)).toBe(bytes);
});

test("`.fill` stores four bytes of a negative value, and says so", () => {
  const { object, diagnostics } = run(".fill 2, 8, -1");
  expect(Buffer.from(object.sections[0].bytes).toString("hex")).toBe(
    "ffffffff00000000".repeat(2),
  );
  expect(diagnostics).toMatchObject([{ severity: "warning", code: "range" }]);
});

test.each(["STT_OBJECT", "@object", "%object", '"object"'])(
  "`.type z %s` needs no comma",
  (type) => {
    const [symbol] = objectOf(`.data; .type z ${type}; z:`).symbols;
    expect(symbol.type).toBe("object");
  },
);

test("the flag `?` joins the group of the current section, if it has one", () => {
  const { sections } = objectOf(
    '.section .a, "aG", @progbits, g, comdat; .section .b, "a?"; .text; .section .c, "a?"',
  );
  expect(sections.map(({ group }) => group)).toEqual([
    undefined,
    "g",
    "g",
    undefined,
  ]);
});

test("the flag `o` makes a section for each symbol, and keeps it", () => {
  const lines = ["f", "g", "f"].map(
    (name) => `.section .x, "ao", @progbits, ${name}; .byte 1`,
  );
  const [, ...sections] = objectOf(`f: g: ${lines.join("\n")}`).sections;
  expect(sections).toMatchObject([
    { size: 2, flags: { retain: true } },
    { size: 1 },
  ]);
});

test("a section's type may be a number", () => {
  const object = objectOf('.section .a, "a", @8; .section .b, "", %0x70000001');
  expect(readElf(writeElf(object)).file.sections).toMatchObject([
    { type: "progbits" },
    { type: "nobits" },
    { type: "other", typeNumber: 0x70000001 },
  ]);
  expectError('.section .a, "", «@2»', "directive", "unknown section type");
});

test("an alias has the type and size of its target, unless it has its own", () => {
  const { symbols } = objectOf(`.data
    early = middle; middle = x
    .type x, @object; x: .quad 0; .size x, 8
    .set late, early; .set inside, x + 4; here = .
    .set own, x; .type own, @function; .size own, 2`);
  expect(
    symbols.map(({ name, type, size }) => `${name} ${type} ${size}`).sort(),
  ).toEqual([
    "early object 8",
    "here none 0",
    "inside object 0",
    "late object 8",
    "middle object 8",
    "own function 2",
    "x object 8",
  ]);
});
