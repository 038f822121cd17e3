/** `.altmacro`. The texts are those that GNU as gives, but for Linx's own `%` and `->`. */
import { expect, test } from "vitest";
import { expectError, hexOf, objectOf, sectionOf } from "./assembled.ts";

const textOf = (text) =>
  Buffer.from(sectionOf(`.altmacro\n${text}`).bytes).toString();

// biome-ignore format: a table
test.each([
  ["%1+2, %(3*4)",            "3|12"],
  ["%n * 2 %-1",              "10|-1"],
  ["b=%n, a=<x y>",           "x y|5"],
  ["<1, 2> <a!>b!!>",         "1,2|a>b!"],
  ["<<q>>, <>",               "<q>|"],
  ["<->, <addi a0,1,->t>",    "-|addi a0,1,->t"],
  ["%tpcrel_hi(n), %f32(1)",  "%tpcrel_hi(n)|%f32(1)"],
  ["%sum.fs, <%n>",           "%sum.fs|%n"],
])("the arguments %s", (list, text) => {
  expect(textOf(`n = 5; .macro m a, b; .ascii "a|b"; .endm; m ${list}`)).toBe(text);
});

// biome-ignore format: a table
test.each([
  ["a \\a (a) 1a a.b a_b",  "X X (X) 1X a.b a_b"],
  ["a&b a&&b a&0 z&a z&z",  "XY XY X0 zX zz"],
  ["a & b &z& a\\()b",      "X & Y &z& XY"],
])("the body %s", (body, text) => {
  expect(textOf(`.macro m a, b; .ascii "${body}"; .endm; m X, Y`)).toBe(text);
});

test("a string keeps its quotes, and a default may be in brackets", () => {
  expect(
    textOf('.macro m s, n=<65,66>; .ascii s; .byte n; .endm; m "x,y"'),
  ).toBe("x,yAB");
});

test("repetitions take the same syntax", () => {
  expect(textOf(".irp v, %64+1, <66,67>; .byte v; .endr")).toBe("ABC");
});

test("a macro counts with `%`", () => {
  const down = ".macro down n; .byte 48 + n; .if n; down %n-1; .endif; .endm";
  expect(textOf(`${down}; down 3`)).toBe("3210");
});

test("`LOCAL` names differ in each call, and stay out of the symbol table", () => {
  const text =
    ".altmacro\n.macro m\nLOCAL a, b # two\na: .byte b - a\nb:\n.endm\n.data\nm\nm";
  expect(hexOf(text, ".data")).toBe("0101");
  expect(objectOf(text).symbols).toEqual([]);
});

test("the syntax at the call decides", () => {
  const text =
    '.noaltmacro; .macro m a; .ascii "a"; .endm; m X; .altmacro; m Y; .noaltmacro; m Z';
  expect(textOf(text)).toBe("aYa");
});

// biome-ignore format: a table
test.each([
  [".altmacro; .macro m a; .endm; m «<»1, 2",          "macro",      "has no `>`"],
  [".altmacro; .macro m a; .endm; m %«n+1»; n = 1",    "expression", "`n` is not defined yet"],
  [".altmacro; .macro m a; .endm; m %1+«)»",           "syntax",     "expected an expression"],
  [".altmacro; .macro m a; .byte 1, «a»; .endm; m 256", "range",     "does not fit"],
])("%s", expectError);
