import { renderText, SourceFile } from "@linx/diagnostics";
import { expect, test } from "vitest";
import { assemble } from "../src/index.ts";
import { hexOf, objectOf, run } from "./assembled.ts";

const from = (files) => ({
  include: (name) => files[name] && { name, contents: files[name] },
});

const placesOf = ({ labels: [{ location }] }) =>
  [location, ...(location.chain ?? []).map((link) => link.location)].map(
    ({ file, line, column }) => `${file}:${line}:${column}`,
  );

test("an error shows the line as written, and the chain that led there", () => {
  const options = from({
    "a.inc": '.macro put n\n .byte 1, \\n\n.endm\n.include "b.inc"',
    "b.inc": ".irp v, 1, 300\n  put \\v\n.endr",
  });
  const [error, ...more] = run('\n.include "a.inc"', options).diagnostics;

  expect(more).toEqual([]);
  expect(placesOf(error)).toEqual([
    "a.inc:2:11",
    "b.inc:2:3",
    "b.inc:1:1",
    "a.inc:4:1",
    "test.s:2:1",
  ]);
  expect(renderText(error)).toContain("in the round where `v` is `300`");
});

test("a long chain is shown by its ends", () => {
  const [error] = run(".macro m\nm\n.endm\nm").diagnostics;
  expect(renderText(error)).toContain("::: 248 more steps");
});

test("`.incbin` takes a part of a file", () => {
  const text = '.incbin "x"; .incbin "x", 2; .incbin "x", 1, 1';
  const options = from({ x: Uint8Array.of(1, 0xff, 3) });
  expect(hexOf(text, ".text", options)).toBe("01ff0303ff");
  expect(run('.incbin "x", 2, 2', options).diagnostics).toMatchObject([
    { code: "range" },
  ]);
});

test("a missing file is the only error, and a file that includes itself meets the limit", () => {
  expect(run('.include "gone"; its_macro', from({})).diagnostics).toMatchObject(
    [{ code: "file" }],
  );
  expect(
    run('.include "x"', from({ x: '.include "x"' })).diagnostics,
  ).toMatchObject([{ code: "limit" }]);
});

test("the way that an included file is saved changes nothing", () => {
  const clean =
    '.macro put n\n .section .x, "aG", @progbits, g, comdat\n .byte \\n, 1f - .\n1: .endm\n';
  const saved =
    '\ufeff.MACRO PUT n # 宏\r\n\t.SECTION .x, "aG", @PROGBITS, g, COMDAT\r\n\t.BYTE\t\\n, 1F - . // 字节\r\n1: .ENDM';
  const objectWith = (contents) =>
    objectOf(
      '.include "目录/宏.inc"\nput 5',
      from({ "目录/宏.inc": Buffer.from(contents) }),
    );
  expect(objectWith(saved)).toEqual(objectWith(clean));
});

test.each([
  ["with a mark", Buffer.from("\ufeff# 注释\n.byte 1", "utf16le")],
  ["with none", Buffer.from(".byte 1", "utf16le")],
  ["big-endian", Buffer.from(".byte 1", "utf16le").swap16()],
])("UTF-16 is named: %s", (_, x) => {
  expect(run('.include "x"', from({ x })).diagnostics).toMatchObject([
    { message: "this file is UTF-16" },
  ]);
});

test.each([
  ["#define N 1", "error", "warning"],
  ['  #include "x.h"', "error", "error"],
  ["# include <x.h> // sizes", "error", "error"],
  ["#include the tail", "error", "warning"],
  ["#define N 1\n.long N", "error", "error"],
  ["# define N 1\n.long N", "error", "error"],
  ["#define N 1\n.ifndef N\nN = 2\n.endif", "error", "error"],
  ["# define N 1\n.equ N, 1\n.long N", "error", undefined],
  ['# define N 1\n.ascii "N" # N', "error", undefined],
  ["#if 0\n.byte 1\n#endif", "error", "error"],
  ["\ufeff#ifdef X\r\n#else\r\n#endif\r\n", "error", "error"],
  ["#if it is set, stop", "error", undefined],
  ["/*\n#if 0\n#endif\n*/", "error", undefined],
  ["# if (a0 < 0)\n# endif", undefined, undefined],
  ["# if x[i] > 0\n# endif", undefined, undefined],
  ["# define N 1", "error", undefined],
  ["# if N\n# endif", "error", "error"],
  ["# if the count is zero, stop\n# else go on", undefined, undefined],
  ["# define the whole loop", undefined, undefined],
  [
    "# if the value is zero, skip\n# include the tail\n# define the table",
    undefined,
    undefined,
  ],
  [
    "# define N as the count\n# define constants\n# ifdef X",
    undefined,
    undefined,
  ],
  ["# if a0 is zero\n# endif", undefined, undefined],
  ["# define count a0", "error", undefined],
  [".long __linx__", "error", undefined],
  ['.ascii "__linx__" # __linx__', undefined, undefined],
  ["C.BSTOP #else", undefined, undefined],
])("%j in a .S file and in a .s file", (text, ...severities) => {
  const found = ["a.S", "a.s"].map(
    (name) => assemble(new SourceFile(name, text)).diagnostics[0]?.severity,
  );
  expect(found).toEqual(severities);
});

test.each([
  [".ifdef N\n.endif", "preprocessor"],
  [".if 0\n.elseif N > 1\n.endif", "preprocessor"],
  [".macro m x\n.ifndef \\x\n.endif\n.endm\nm N", "preprocessor"],
  ['.ifdef NN # N\n.endif\n.ifeqs "N", "M"\n.endif', undefined],
  ["N = 1\n.if N\n.endif", undefined],
])("%j with -DN", (text, code) => {
  const { diagnostics } = run(text, { preprocessorNames: ["N"] });
  expect(diagnostics[0]?.code).toBe(code);
});

test.each([
  [".equ N, 4\n.byte N", "symbol"],
  [".ifndef N\n.equ N, 4\n.endif", undefined],
  [".equ N, 6", undefined],
  ["N = N + 1", undefined],
  [".byte N\nN = 4", undefined],
])("%j with --defsym N=6", (text, code) => {
  const { diagnostics } = run(text, { symbols: new Map([["N", 6n]]) });
  expect(diagnostics[0]?.code).toBe(code);
});

test("a host that gives bare text for an include is told so", () => {
  const { diagnostics } = run('.include "x"', { include: () => ".byte 1" });
  expect(diagnostics).toMatchObject([{ code: "option" }]);
});

test("an included file may have no line for the preprocessor", () => {
  const options = from({ "x.h": "#if 0\n.byte 1\n#endif" });
  expect(run('.include "x.h"', options).diagnostics).toMatchObject([
    { severity: "error", code: "preprocessor" },
  ]);
});

test("a comment that looks like a line marker moves nothing", () => {
  const { diagnostics } = run('.data\n# 12 "apples"\n.byte 300');
  expect(diagnostics.map(placesOf)).toEqual([["test.s:3:7"]]);
});

test("line markers lead back to the preprocessor's input", () => {
  const output =
    '# 1 "a.S"\n\n# 1 "\\344\\270\\255.h" 1\n\n.byte 1, 256\n# 3 "a.S" 2\n.bogus';
  const options = from({ "中.h": "/**/\n  .byte   ONE,  256" });
  expect(run(output, options).diagnostics.map(placesOf)).toEqual([
    ["中.h:2:17", "a.S:2:1"],
    ["a.S:3:1"],
  ]);
});

test("a listing has each line beside its bytes", () => {
  const text = '# data\n.irp v, 1, 2\n.byte \\v\n.endr\n.ascii "abcdefghi"';
  expect(
    run(text, { listing: true }).listing.replace(/ +/g, " ").split("\n"),
  ).toEqual([
    " # test.s",
    " 1 # data",
    " 2 .irp v, 1, 2",
    " 3 .byte \\v",
    " 4 .endr",
    " > 00000000 01 .byte 1",
    " > 00000001 02 .byte 2",
    ' 5 00000002 6162636465666768 .ascii "abcdefghi"',
    " 0000000a 69",
    "",
  ]);
});
