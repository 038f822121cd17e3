import { expect, it } from "vitest";
import {
  expectError,
  hexOf,
  objectOf,
  relocationsOf,
  symbolsOf,
} from "./assembled.ts";

const sectionsOf = (text, options) =>
  objectOf(text, options).sections.map(({ name }) => name);
const located = '.file 1 "a.c"; .loc 1 1; BSTOP';

it("`.cfi_*` adds nothing to the object", () => {
  const text = `.cfi_sections .eh_frame, .debug_frame
    .cfi_startproc simple; .cfi_personality 155, DW.ref.p; .cfi_lsda 27, .Lexception0
    .cfi_def_cfa sp, 0; .cfi_remember_state; .cfi_restore ra, 11; .cfi_escape 0x10, 2
    BSTOP; .cfi_endproc`;
  expect(objectOf(text)).toEqual(objectOf("BSTOP"));
});

it("a line table gets a unit, unless the source has one", () => {
  expect(sectionsOf(located)).toEqual([
    ".text",
    ".debug_line",
    ".debug_info",
    ".debug_abbrev",
    ".debug_rnglists",
  ]);
  expect(sectionsOf(`${located}; .section .debug_info; .byte 1`)).toEqual([
    ".text",
    ".debug_info",
    ".debug_line",
  ]);
});

it("-g leaves alone a line table that the source spells out", () => {
  expect(
    hexOf("BSTOP; .section .debug_line; .byte 1", ".debug_line", {
      debugInfo: true,
    }),
  ).toBe("01");
});

it("`.insn` gives an instruction the length that its lowest bits say, and marks no data", () => {
  const text = ".insn 0; .insn 1; .insn 0xe; .insn 0xff0000010000000f";
  expect(hexOf(text)).toBe(
    ["0000", "01000000", "0e0000000000", "0f000000010000ff"].join(""),
  );
  expect(symbolsOf(text)).toEqual([]);
});

it("`.reloc` adds a relocation, and changes no byte", () => {
  const text =
    "f: .quad 7; .reloc f + 4, R_LINX_32, g - 1; .reloc f, R_LINX_64, 16";
  expect(hexOf(text)).toBe("0700000000000000");
  expect(relocationsOf(text)).toEqual(["0 64 - 16", "4 32 g -1"]);
});

it.each([
  [".loc «1» 2", "directive", "no `.file` has given the number 1"],
  ['.file 1 "a.c"; .file 1 «"b.c"»', "directive", "file 1 is already `a.c`"],
  ['.file «65536» "a.c"', "range", "at most 65535"],
  ['.file 1 "a.c" «crc» 0', "directive", "`md5` or `source`"],
  ['.file 1 "a.c"; .loc 1 «-2»', "directive", "a line number"],
  ['.file 1 "a.c"; .loc 1 2 is_stmt «2»', "range", "at most 1"],
  ['.file 1 "a.c"; .loc 1 2 3 «prologue»', "directive", "unknown option"],
  ['.file 1 "a.c"; .loc 1 2 view «3»', "directive", "0 or a symbol"],
  [
    '«.file 1 "a.c"»; .section .debug_line; .byte 1',
    "section",
    "has contents already",
  ],
  ["«.cfi_offset» ra", "directive", "2 arguments"],
  [".cfi_endproc «1»", "directive", "too many arguments"],
  [".insn «0x10000»", "range", "has 2 bytes"],
  [".bss; .insn «0»", "section", "cannot hold instructions"],
  [".quad 0; .reloc 0, «R_LINX_COPY», x", "directive", "a static relocation"],
  [".reloc «.», R_LINX_64, x; .long 0", "expression", "with 8 bytes"],
  [
    ".reloc ., R_LINX_64, «x@got»; .quad 0",
    "expression",
    "a symbol, a constant",
  ],
])("%s is refused", expectError);
