import { expect, test } from "vitest";
import {
  expectError,
  hexOf,
  objectOf,
  sectionOf,
  symbolsOf,
} from "./assembled.ts";

test.each([
  [".text.body", "progbits", true, false, true],
  [".rodata.str1.1", "progbits", true, false, false],
  [".data.rel.ro", "progbits", true, true, false],
  [".bss.x", "nobits", true, true, false],
  [".init_array", "init_array", true, true, false],
  [".textual", "progbits", false, false, false],
])(
  "the name %s implies a type and flags",
  (name, type, alloc, write, execute) => {
    expect(sectionOf(`.section ${name}`, name)).toMatchObject({
      type,
      flags: { alloc, write, execute },
      alignment: execute ? 2 : 1,
    });
  },
);

test("flags, type, entry size and group are read", () => {
  const text =
    '.section "a b", "aMSG", %nobits, 4, key, comdat; .zero 9; .p2align 4';
  expect(sectionOf(text, "a b")).toMatchObject({
    type: "nobits",
    flags: { alloc: true, write: false, merge: true, strings: true },
    entrySize: 4,
    group: "key",
    alignment: 16,
    size: 16,
    bytes: new Uint8Array(0),
  });
});

test("one name in two groups is two sections", () => {
  const { sections } = objectOf(`
    .section .f, "aG", @progbits, x, comdat; .byte 1
    .section .f, "aG", @progbits, y, comdat; .byte 2
    .section .f, "aG", @progbits, x, comdat; .byte 3`);
  expect(sections.slice(1).map(({ bytes }) => [...bytes])).toEqual([
    [1, 3],
    [2],
  ]);
});

test("the stack restores both the current and the previous section", () => {
  const text = `.section .a; .data; .pushsection .b; .byte 1; .popsection
    .byte 2; .previous; .byte 3; .previous; .byte 4`;
  expect([".a", ".b", ".data"].map((name) => hexOf(text, name))).toEqual([
    "03",
    "01",
    "0204",
  ]);
});

test(".ident collects strings in .comment", () => {
  expect(hexOf('.ident "a"; .ident "b"', ".comment")).toBe("0061006200");
});

test("code is padded with no-ops, after a zero at an odd offset", () => {
  expect(hexOf("C.BSTOP; .p2align 2")).toBe("00000600");
  expect(hexOf("C.BSTOP; C.BSTOP; .p2align 3")).toBe("0000000015000000");
  expect(hexOf(".byte 1; .p2align 2")).toBe("01000600");
});

test("data among code is marked, and nothing else is", () => {
  expect(
    symbolsOf("C.BSTOP; .p2align 3; .space 0; C.BSTOP; .data; .byte 1"),
  ).toEqual([]);
  expect(
    symbolsOf("C.BSTOP; .byte 1; .byte 2, 3; .p2align 1; C.BSTOP; .half 0"),
  ).toEqual(["$d local .text 2", "$x local .text 6", "$d local .text 8"]);
});

test.each([
  ['.section .a, «"q"»', "directive", "unknown section flag `q`"],
  ['.section .a, "a", «@bits»', "directive", "unknown section type"],
  [
    '.section .a, "a"; «.section .a, "aw"»',
    "section",
    "already has other flags",
  ],
  [".section «.symtab»", "section", "reserved"],
  ["«.popsection»", "directive", "no `.pushsection`"],
  ["«.previous»", "directive", "no previous section"],
  [".bss; .byte 0, «1»", "section", "only zeros"],
  [".bss; .quad «far»", "section", "only zeros"],
  [".bss; «C.BSTOP»", "section", "cannot hold instructions"],
  [".byte 1; «C.BSTOP»; C.BSTOP", "section", "odd offset"],
  [".byte 1; «.space 0x10000000»", "limit", "256 MiB"],
  ["«.fill 1 << 52, 8, 1»", "limit", "256 MiB"],
  [".bss; .space 1 << 30; «.byte 0»", "limit", "1024 MiB"],
  [".lcomm «x», 1 << 40", "limit", "1024 MiB"],
])("%s", expectError);
