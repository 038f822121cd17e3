/** What compilers and hand-written GNU source use, beyond the plain directives. */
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
