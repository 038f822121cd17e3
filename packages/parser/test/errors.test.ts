import { caseCount } from "@linx/test-support/sizes";
import fc from "fast-check";
import { expect, test } from "vitest";
import { Parser } from "../src/index.ts";
import { read, statements } from "./outline.ts";

// The culprit stands between « and ».
test.each([
  ["lw [a0, 8«» # c", "expected `]` after `8`"],
  ["addi a0,«»", "expected an operand after `,`"],
  ["addi a0,«,» 1", "expected an operand, found `,`"],
  ["addi 1 + «]»", "expected an expression, found `]`"],
  ["addi ->«3»", "expected a name, found `3`"],
  ["MPAR b <LB0:64 «[»a0]", "expected `>`, found `[`"],
  ["MPAR b <LB0:«>»", "expected an expression, found `>`"],
  ["MPAR b <«0»:64>", "expected a name before `:`"],
  ["MPAR b ->T<1KB>, S<1KB«»", "expected `>` after `1KB`"],
  ["addi «3»!", "expected a name before `!`"],
  ["«)» x", "expected a label, an instruction or a directive, found `)`"],
  [".word 1 «2»", "expected `,` or the end of the statement, found `2`"],
  [".word «12ab»", "`12ab` is not an integer"],
  [".word «09»", "`09` is not an integer: a leading 0 means octal"],
  [
    ".quad «0x10000000000000000»",
    "`0x10000000000000000` does not fit in 64 bits",
  ],
  [".byte «'é'»", "a character constant must be one byte"],
  ['.ascii "a«\\q»"', "unknown escape `\\q`"],
  ['.ascii "«\\400»"', "the escape `\\400` does not fit in a byte"],
  ['.ascii «"a; b»', 'this string has no closing `"`'],
  ["«0x1»:", "a label is a name or up to nine digits, not `0x1`"],
  ["add «?»", "unexpected character `?`"],
  ["add a0«，» a1", "`，` is a full-width character (U+FF0C); write `,`"],
  ["lw «【»a0]", "`【` is a full-width character (U+3010); write `[`"],
  [
    "add«\u3000»a0",
    "this is a full-width space (U+3000); write an ordinary one",
  ],
  ["add «\\reg», 1", "`\\reg` names no parameter of a macro or `.irp` here"],
  ["add «😀»", "unexpected character U+1F600"],
])("%s", (marked, message) => {
  const span = { start: marked.indexOf("«"), end: marked.indexOf("»") - 1 };
  const [{ problem }] = statements(marked.replace(/[«»]/g, ""));
  expect(problem).toEqual({ code: "syntax", message, span });
});

test("each bad statement is one error, and its neighbours are read", () => {
  expect(read("a: x [; y\n) ) )\n.word 09, 08\nz 1,\nw")).toBe(
    "a:; !syntax; y{}; !syntax; !syntax; !syntax; w{}",
  );
});

test("a comment that never closes is reported where it opens", () => {
  const [, last, ...more] = statements(`x\n/*${"y\n".repeat(9000)}`);
  expect(last.problem.message).toBe("this comment has no closing `*/`");
  expect([last.problem.span.start, more]).toEqual([2, []]);
});

test.each(["(", "-", "1+", "%f("])("endless `%s` meets a limit", (piece) => {
  expect(read(`.word ${piece.repeat(100_000)}1\nx`)).toBe("!limit; x{}");
});

test("any text gives statements whose spans lie in it, in order", () => {
  const piece = fc.oneof(
    fc.constantFrom(..."()[]<>,:;=!~@%#'\"\\\n -+.1a"),
    fc.constantFrom("->", "/*", "*/", "t#1", "1f", ".section ", "%f(", "x "),
    fc.string({ unit: "binary", maxLength: 1 }),
  );
  const property = fc.property(
    fc.string({ unit: piece, maxLength: 30 }),
    (text) => {
      let previous = 0;
      for (const { start, end, problem } of statements(text)) {
        expect(start).toBeGreaterThanOrEqual(previous);
        expect(end).toBeGreaterThan(start);
        expect(problem?.span.start ?? start).toBeLessThanOrEqual(text.length);
        previous = end;
      }
    },
  );
  fc.assert(property, { seed: 1, numRuns: caseCount(300, 3000) });
});

test("a listener that pauses gets the rest later, and may take it unparsed", () => {
  const parser = new Parser("a 1; b ??; c: d 2", 100);
  const steps = [];
  while (!parser.isAtEnd) {
    steps.push([]);
    parser.advance({
      wantsVerbatim: (word) => word === "b",
      visit: ({ kind, start }) => steps.at(-1).push(`${kind} ${start}`),
      get isPaused() {
        return steps.at(-1).length > 0;
      },
    });
  }
  expect(steps).toEqual([
    ["instruction 100"],
    ["verbatim 105"],
    ["label 111"],
    ["instruction 114"],
  ]);
});
