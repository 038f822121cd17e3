import { Lexer } from "chevrotain";
import { expect, test } from "vitest";
import { StatementGrammar } from "../src/grammar/statement-grammar.ts";
import { vocabulary } from "../src/lexer/tokens.ts";
import { read, statements } from "./outline.ts";

test("the lexer and the grammar pass the checks that production skips", () => {
  const options = { positionTracking: "onlyOffset", ensureOptimizations: true };
  expect(() => new Lexer(vocabulary, options)).not.toThrow();
  expect(() => new StatementGrammar(true)).not.toThrow();
});

test.each([
  ["BSTOP", "BSTOP{}"],
  ["v.fcvt.fp162e5m2 vt#1.reuse.fh", "v.fcvt.fp162e5m2{vt#1.reuse.fh}"],
  ["lw [a0, a1.sw<<2], -> u", "lw{[a0 | (a1.sw << 2)] | to u}"],
  ["B.IOR , ->a3", "B.IOR{to a3}"],
  ["B.IOR [a0],[]", "B.IOR{[a0] | []}"],
  [
    "B.IOT [T#1 U#2] last ->t<4KB>",
    'B.IOT{[T#1 | U#2] | last | to t of "4KB"}',
  ],
  ["x ->t<>, ->u<zero>", 'x{to t of "" | to u of "zero"}'],
  ["x ->s1, s2", "x{to s1 | s2}"],
  ["FENTRY [ra ~ s1], sp!, 32", "FENTRY{[ra through s1] | update sp | 32}"],
  ["BSTART CALL, f@PLT, RA=1f", "BSTART{CALL | @plt(f) | ra is 1:forward}"],
  ["BSTART.CALL, f, 0b, -> ra", "BSTART.CALL{f | 0:backward | to ra}"],
  ["addi t#1 %tpcrel_lo(x+4)", "addi{t#1 | %tpcrel_lo((x + 4))}"],
  ["x a %b, c@got+8", "x{(a % b) | (@got(c) + 8)}"],
])("operands: %s", (text, expected) => {
  expect(read(text)).toBe(expected);
});

test.each([
  ["a: .L1: 7: x", "a:; .L1:; 7:; x{}"],
  ["a = . - b; .c=1", "a := (. - b); .c := 1"],
  ["x t#1 # t#2", "x{t#1}"],
  ["x last#1", "x{last}"],
  ["x ->t#comment", "x{to t}"],
  ["x 1 // 2; y", "x{1}"],
  ["x 1, /* a\n; # */ 2\ny", "x{1 | 2}; y{}"],
  ["# /*\nx", "x{}"],
  ["\ufeffx\r\n\ty\rz;;", "x{}; y{}; z{}"],
  ["", ""],
])("statements and comments: %j", (text, expected) => {
  expect(read(text)).toBe(expected);
});

test.each([
  ["0x1F, 0B101, 017, 0, 10", "31 | 5 | 15 | 0 | 10"],
  ["0xffffffffffffffff", "18446744073709551615"],
  [
    "'a', 'b, '\\n', '\\'', '\\101', '#', ';'",
    "97 | 98 | 10 | 39 | 65 | 35 | 59",
  ],
  ["1 + 2 | 3 * 4", "(1 + (2 | (3 * 4)))"],
  ["1 - 2 - 3", "((1 - 2) - 3)"],
  ["1 << 2 * 3", "((1 << 2) * 3)"],
  ["1 || 2 && 3 == 4 + 5", "(1 || (2 && (3 == (4 + 5))))"],
  ["-(1 + 2) * ~!3", "((-(1 + 2)) * (~(!3)))"],
  [
    '"a;#\\0\\x41\\"", "é€", ""',
    "bytes 97 59 35 0 65 34 | bytes 195 169 226 130 172 | bytes ",
  ],
  ["f, @function, %object", "f | tag function | tag object"],
  ["4,,15", "4 | _ | 15"],
])("arguments: %s", (text, expected) => {
  expect(read(`.d ${text}`)).toBe(`.d{${expected}}`);
});

test.each([
  ['.section .note.GNU-stack,""', ".section{word .note.GNU-stack | bytes }"],
  [".section .a-1x # c", ".section{word .a-1x}"],
  ['.section "a"', ".section{bytes 97}"],
  [".double -1.5e-3, .5", ".double{word -1.5e-3 | word .5}"],
])("words: %s", (text, expected) => {
  expect(read(text)).toBe(expected);
});

test("spans are offsets in the whole text, however long it is", () => {
  const line = "  add (a0 + 1), ->t<1KB>";
  const text = `${line} # comment\r\n`.repeat(1000);
  const all = statements(text);
  const textOf = ({ start, end }) => text.slice(start, end);

  expect(all.map(textOf)).toEqual(Array(1000).fill(line.trim()));
  expect(all[999].operands.map(textOf)).toEqual(["(a0 + 1)", "->t<1KB>"]);
});

test("a comment may be of any length", () => {
  expect(read(`x 1 /*${"y\n".repeat(50_000)}*/ 2\nz`)).toBe("x{1 | 2}; z{}");
});
