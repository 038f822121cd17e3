import { expect, test } from "vitest";
import {
  expectError,
  hexOf,
  objectOf,
  relocationsOf,
  run,
  symbolsOf,
} from "./assembled.ts";

test("bindings are recorded, and temporary labels are left out", () => {
  const text = `.data; .globl g, unused; .weak w; .globl w
    l: .byte 0; g: .Lhidden: 1: w: .quad used; minus = -1`;
  expect(symbolsOf(text).sort()).toEqual([
    "g global .data 1",
    "l local .data 0",
    "minus local absolute 18446744073709551615",
    "unused global undefined 0",
    "used global undefined 0",
    "w weak .data 1",
  ]);
});

test("type, size and visibility are recorded", () => {
  const { symbols } = objectOf(`.file "a.c"; .type f, @function; .hidden f
    .size f, end - f; f: C.BSTART DIRECT, far; end:`);
  expect(symbols.slice(0, 2)).toMatchObject([
    { name: "a.c", type: "file" },
    { name: "f", type: "function", visibility: "hidden", size: 6 },
  ]);
});

test("local common symbols follow the rest of .bss", () => {
  const text =
    ".comm c, 24; .lcomm a, 3; .local b; .comm b, 1, 32; .bss; .zero 1";
  expect(symbolsOf(text)).toEqual([
    "c global common 16",
    "a local .bss 4",
    "b local .bss 32",
  ]);
});

test("local common symbols lie in the order of their definitions, as in GNU as", () => {
  expect(symbolsOf(".local a; .local b; .comm b, 8, 8; .comm a, 4, 4")).toEqual(
    ["a local .bss 8", "b local .bss 0"],
  );
});

test.each([
  ".weak alias; alias = f; .quad alias; f:",
  ".quad alias; f: alias = f; .weak alias",
])("a weak alias is referred to by its own name: %s", (text) => {
  expect(relocationsOf(text)).toEqual(["0 64 alias 0"]);
  expect(symbolsOf(text)).toContain("alias weak .text 8");
});

test("an alias of an undefined symbol stands for that symbol", () => {
  expect(relocationsOf("alias = far + 2; .quad alias + 1")).toEqual([
    "0 64 far 3",
  ]);
});

test("predefined symbols are variables", () => {
  const symbols = new Map([["n", 7n]]);
  expect(hexOf(".byte n; n = n + 1; .byte n", ".text", { symbols })).toBe(
    "0708",
  );
});

test("a variable may be stepped any number of times", () => {
  expect(hexOf(`a: p = a\n${"p = p + 2\n".repeat(5000)}.half p - a`)).toBe(
    "1027",
  );
});

test("definitions that share their parts are evaluated once", () => {
  const lines = Array.from(
    { length: 60 },
    (_, n) => `a${n} = a${n + 1} + a${n + 1}`,
  );
  expect(hexOf(`${lines.join("\n")}\na60 = 1; .quad a0`)).toBe(
    "0000000000000010",
  );
});

test("an endless chain of definitions meets a limit", () => {
  const lines = Array.from({ length: 20_000 }, (_, n) => `a${n} = a${n + 1}`);
  expect(run(lines.join("\n")).diagnostics[0].code).toBe("limit");
});

test("a second definition points to the first", () => {
  const [{ labels }] = run("a:\n\na:").diagnostics;
  expect(labels.map(({ location }) => location.line)).toEqual([3, 1]);
});

test.each([
  ["a: «a» = 1", "symbol", "already defined"],
  ["a = 1; .equiv «a», 2", "symbol", "already defined"],
  ["a = b; b = «a»; .word a, b", "symbol", "defined in terms of itself"],
  [".word «.Lgone»", "symbol", "`.Lgone` is not defined"],
  [".word «1b»; 1:", "symbol", "`1b` is not defined"],
  ["1: .word «1f»", "symbol", "`1f` is not defined"],
  [".local a; .word «a»", "symbol", "not defined"],
  [".globl a; «a» = far", "symbol", "is global"],
  [".weak a; .comm «a», 1", "symbol", "weak and common"],
  ["a: .size a, «far»", "expression", "must be a constant"],
  [".type a, «@thing»", "directive", "unknown symbol type"],
  ["«.»: .byte 1", "symbol", "is not a symbol"],
])("%s", expectError);
