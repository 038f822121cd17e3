import { caseCount } from "@linx/test-support/sizes";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { expectError, hexOf, run } from "./assembled.ts";

function printed(text) {
  const lines = [];
  const { diagnostics } = run(text, { onPrint: (line) => lines.push(line) });
  expect(diagnostics).toEqual([]);
  return lines.join(" ");
}

test.each([
  ["1 2 3", "1|2|3"],
  ["1 + 2, 3", "1+2|3|"],
  ["(1 2) 3", "(1 2)|3|"],
  [",2", "D|2|"],
  ['"a, b" "" c', "a, b||c"],
  ["1, c=4", "1||4"],
  ["c = 4 a=2", "2||4"],
  ["t#1 [a0 8] ->t", "t#1|[a0 8]|->t"],
  ["1 /* and */ 2 # 3", "1|2|"],
])("the arguments %s", (list, values) => {
  const macro = '.macro m a=D b, c\n.print "\\a|\\b|\\c"\n.endm\n';
  expect(printed(`${macro}M ${list}`)).toBe(values);
});

// biome-ignore format: a table
test.each([
  ["the rest keeps its commas and quotes", '.macro m a, r:vararg; .ascii \\r; .endm; m 0, "a", "b"', "6162"],
  ["`\\@` counts calls", ".macro m; .L\\@: .byte \\@; .endm; m; m; m", "000102"],
  ["`\\()` ends a name", ".macro m n; .byte \\n\\()0; .endm; m 1", "0a"],
  ["a macro may call itself", ".macro m n; .if \\n; m \\n-1; .byte \\n; .endif; .endm; m 3", "010203"],
  ["a macro may define one", ".macro def name, v; .macro \\name; .byte \\v; .endm; .endm; def one, 1; one", "01"],
  ["a name is free after `.purgem`", ".macro m; .byte 1; .endm; m; .purgem m; .macro m; .byte 2; .endm; m", "0102"],
  ["a macro hides an instruction", ".macro ret; .byte 7; .endm; ret", "07"],
  ["a label may share a macro's name", ".macro m; .byte 7; .endm; m: m", "07"],
  ["`.exitm` leaves open conditionals", ".macro m; .byte 1; .if 1; .exitm; .endif; .byte 2; .endm; m; .byte 3", "0103"],
  ["`.exitm` ends a repetition", "i = 0; .rept 1 << 40; .byte i; .if i; .exitm; .endif; i = 1; .endr", "0001"],
  ["repetitions nest", ".irp a, 1, 2; .irpc b, 34; .byte \\a\\b; .endr; .endr", "0d0e1718"],
  ["a label may precede a closer", ".rept 2; .byte 1f - .; 1: .endr", "0101"],
  ["what is skipped need not parse", ".if 0; ? [; .if ?; .else; .endif; .elseif 1; .byte 1; .else; ?; .endif", "01"],
  ["labels can be compared", "a: C.BSTOP; b: .if b - a == 2 && b > a && a <> b; .byte 1; .endif", "000001"],
  ["`.end` ends the source", ".byte 1; .end; ?", "01"],
  ["`.org` and `.` move on", ".byte 1; .org 3, 9; . = . + 1; .byte 2", "0109090002"],
  ["16-bit floats", ".float16 1, -2, 65504, 0x1p-24; .bfloat16 1, 1.00390626", "003c00c0ff7b0100803f813f"],
])("%s", (_, text, bytes) => {
  expect(hexOf(text)).toBe(bytes);
});

test("a parameter may stand in a queue's name", () => {
  expect(hexOf(".irp n, 2\nadd t#\\n, a0, ->t\n.endr")).toBe(
    hexOf("add t#2, a0, ->t"),
  );
});

test("`.org` gives way to an instruction that grows", () => {
  expect(hexOf("C.BSTART DIRECT, far; .org 8; .byte 1")).toMatch(
    /^.{12}000001$/,
  );
});

// biome-ignore format: a table
test.each([
  [".macro m a:req; .endm; «m»", "macro", "needs a value for `a`"],
  [".macro m a; .endm; m 1 «2»", "macro", "takes 1 argument"],
  [".macro m a b; .endm; m b=1 «2»", "macro", "needs a name too"],
  [".macro m a; .endm; m 1, «a»=2", "macro", "already has a value"],
  [".macro m «a»:vararg, b; ?; .endm", "macro", "must be the last"],
  [".macro m a, «a»; .endm", "macro", "already a parameter"],
  [".macro m a«，»b; .endm", "syntax", "full-width"],
  [".macro m; .endm; .macro «M»; .endm", "macro", "already defined"],
  [".macro «.byte»; .endm", "macro", "is a directive"],
  [".macro m a; .byte «\\a.b»; .endm; m 1", "syntax", "names no parameter"],
  [".purgem «m»", "macro", "no macro"],
  ["«.exitm»", "macro", "no macro to leave"],
  ["«.macro» m; .byte 1", "directive", "has no `.endm`"],
  [".macro m; «.if» 1; .endm; m", "directive", "has no `.endif`"],
  ["«.endr»", "directive", "has no `.rept`"],
  ["«.else»", "directive", "has no `.if`"],
  [".if 1; .else; «.else»; .endif", "directive", "cannot follow `.else`"],
  [".if «x»; ?; .else; ?; .endif; x = 1", "expression", "known by this line"],
  [".if 1 + «]»; ?; .endif", "syntax", "expected an expression"],
  [".rept «-1»; ?; .endr", "range", "at least 0"],
  [".rept 900; .byte «256»; .endr", "range", "does not fit"],
  ['«.error "stop"»', "user", "stop"],
  [".byte 1, 2; .org «1»", "range", "cannot go back"],
  [".float16 «65520»", "range", "too large for 16 bits"],
])("%s", expectError);

test("any mixture of macro syntax gives an object, or errors inside the file", () => {
  const words =
    String.raw`.macro|.macro m a, b=1|.macro n r:vararg|.endm|.rept 2|.irp a, 1, 2|.irpc a|.endr|.if 1
    |.if 0|.ifc|.ifb|.elseif|.else|.endif|.exitm|.purgem m|m|n|\a|\r|\@|\()|\|.byte|a:|a=|,|"|(|/*|*/|.org|li|1`.split(
      "|",
    );
  const piece = fc.tuple(
    fc.constantFrom(...words),
    fc.constantFrom("\n", "\n", ";", " ", ""),
  );
  const property = fc.property(
    fc.array(piece, { maxLength: 14, size: "max" }),
    (pieces) => {
      const text = pieces.flat().join("");
      const { object, diagnostics } = run(text, { listing: true });

      expect(diagnostics.length === 0).toBe(object !== undefined);
      for (const { labels } of diagnostics)
        expect(text.split("\n")[labels[0].location.line - 1]).toBe(
          labels[0].location.excerpt,
        );
    },
  );
  fc.assert(property, {
    seed: 1,
    numRuns: caseCount(100, 1000),
  });
});

describe("limits", () => {
  test.each([
    [".macro m; «m»; m; .endm; m", "256 deep"],
    [".macro m a; «m \\a\\a»; .endm; m x", "16 MiB"],
    ["«.rept 1 << 40»; .endr", "1000000 expansions"],
    [".rept 5000; x = «x + y»; .endr", "1000 steps"],
  ])("%s", (marked, message) => expectError(marked, "limit", message));
});

test.each([
  ["xroi a0, 1, ->t", "`xori`"],
  ["fad.fd a0, a1, ->t", "`fadd.fd`"],
  [".wrod 1", "`.word`"],
  ["addi zeor, 1, ->t", "`zero`"],
  [".macro prologue; .endm; prolog", "`prologue`"],
  [".macro m count; .endm; m cuont=1", "`count`"],
  [".Lloop: C.BSTART DIRECT, .Llop", "`.Lloop`"],
  ["SIZE = 1; .space SIEZ", "`SIZE`"],
])("%s gets a suggestion", (text, name) => {
  expect(run(text).diagnostics.map(({ help }) => help)).toEqual([
    `did you mean ${name}?`,
  ]);
});

describe("macros that each call the one before twice", () => {
  const doubling = (count, first = ".byte 1") =>
    Array.from(
      { length: count },
      (_, at) => `.macro m${at + 1}; m${at}; m${at}; .endm`,
    )
      .join("\n")
      .concat(`\n.macro m0; ${first}; .endm\n`);

  test("are refused at the first call, if they must pass the limit", () => {
    expectError(`${doubling(40)}«m40»`, "limit", "expansions");
  });

  test("work below it, and where the source ends early", () => {
    expect(hexOf(`${doubling(3)}m3`)).toBe("01".repeat(8));
    expect(hexOf(`${doubling(40, ".byte 1; .end")}m40`)).toBe("01");
  });
});
