import { expect, test } from "vitest";
import { expectError, hexOf, relocationsOf } from "./assembled.ts";

const data = (text) => hexOf(`.data; ${text}`, ".data");

test.each([
  [".byte 1, -128, 255, 'a'", "0180ff61"],
  [".half 0x102; .short -2; .hword 3; .2byte 4", "0201feff03000400"],
  [".word 1; .long -1; .int 2; .4byte 3", "01000000ffffffff0200000003000000"],
  [
    ".QUAD 0xfffffffffffffffe; .dword 1<<32",
    "feffffffffffffff0000000001000000",
  ],
  ['.ascii "a", "é"; .asciz "b", ""; .string "\\n"', "61c3a96200000a00"],
  [".space 2; .skip 3, 7; .zero 1; .space 0, 1", "000007070700"],
  [
    ".fill 3, 2, 0x102; .fill 1; .fill 1, 8, 5",
    "020102010201000500000000000000",
  ],
  [".byte 1; .p2align 2; .byte 2; .balign 2, 9", "010000000209"],
  [".byte 1; .align 3,,6; .byte 2; .align 3,,6", "0102000000000000"],
  [".float 1.5, -0, inf, nan", "0000c03f000000800000807f0000c07f"],
  [".double -2, 1e-1, .5", "00000000000000c09a9999999999b93f000000000000e03f"],
  // 1 + 2^-24 lies between two singles, and no double tells these three apart.
  [".float 1.000000059604644775390625", "0000803f"],
  [".float 1.0000000596046447753906251", "0100803f"],
  [".float 1.0000000596046447753906249", "0000803f"],
])("%s", (text, expected) => {
  expect(data(text)).toBe(expected);
});

test.each([
  ["1 + 2 * 3, 1 + 1 | 1, 6 & 3 ^ 1", "070203"],
  ["-7 / 2, -7 % 2, -1 >> 60", "fdff0f"],
  ["1 < 2, 1 == 2, -1 >= 0, 2 && 3, 0 || 0, !0, ~1", "ff0000010001fe"],
  ["0xffffffffffffffff + 2", "01"],
])("arithmetic: %s", (text, expected) => {
  expect(data(`.byte ${text}`)).toBe(expected);
});

test.each([
  ["a: .byte b - a, (b - a) * 2, -a + b; b:", "030603"],
  ["a: .byte . - a, . - a", "0001"],
  ["1: .byte 1f - 1b; 1: .byte 1f - 1b, 0; 1:", "010200"],
  [".byte n; n = m + 1; m = 4", "05"],
  [".byte i; i = 1; .byte i; .set i, i + 1; .byte i", "010102"],
  ["a: .byte 1; .p2align 1; .space 4 - (. - a), 9", "01000909"],
])("labels and variables: %s", (text, expected) => {
  expect(data(text)).toBe(expected);
});

test("addresses become relocations, with zeros in their place", () => {
  const text = `.data
    here: .quad far + 8; .word here; .word .Llocal + 1
    .word far - .; .word far - here
    .text; .half 0; .Llocal:`;

  expect(hexOf(text, ".data")).toBe("00".repeat(24));
  expect(relocationsOf(text, ".data")).toEqual([
    "0 64 far 8",
    "8 32 here 0",
    "12 32 .text 3",
    "16 32_PCREL far 0",
    "20 32_PCREL far 20",
  ]);
});

test.each([
  [
    ".byte «256»",
    "range",
    "256 does not fit in 8 bits, which hold -128 to 255",
  ],
  [".half «n»; n = -32769", "range", "-32769 does not fit"],
  [".float «1e39»", "range", "too large"],
  [".double «1x»", "directive", "expected a decimal number"],
  [".space «-1»", "range", "at least 0"],
  [".fill 1, 8, «1 << 32»", "range", "does not fit in 32 bits"],
  [".balign «3»", "range", "power of two"],
  [".rept «n»; .endr; n = 1", "expression", "known by this line"],
  [".space 1 / «0»", "expression", "division by zero"],
  [".word 1 << «64»", "expression", "0 to 63"],
  [".half «far»", "expression", "4 or 8 bytes"],
  [".quad «far - .»", "expression", "exactly 4 bytes"],
  [".word «a + b»", "expression", "two addresses"],
  [".word «a - b»", "expression", "cannot subtract `b`"],
  [".word «a» * 2", "expression", "needs a constant"],
  [".word «a@got»", "expression", "cannot be used in data"],
  [".ascii «1»", "directive", "expects a string"],
  ['.word «"a"»', "directive", "expects an expression"],
  [".space 1, 2, «3»", "directive", "too many arguments"],
  ["«.space»", "directive", "expects a size"],
])("%s", expectError);
