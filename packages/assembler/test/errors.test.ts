import { writeElf } from "@linx/elf";
import { caseCount } from "@linx/test-support/sizes";
import fc from "fast-check";
import { expect, test } from "vitest";
import { expectError, objectOf, run } from "./assembled.ts";

test("the errors of all passes are reported together, in the order of the source", () => {
  const { diagnostics } = run(".word .Lgone\nlw [a0\n.byte 256\n.bogus");
  expect(
    diagnostics.map(({ code, labels }) => `${labels[0].location.line} ${code}`),
  ).toEqual(["1 symbol", "2 syntax", "3 range", "4 directive"]);
});

test("a flood of errors is cut short", () => {
  const { diagnostics } = run(".bogus\n".repeat(5000));
  expect([diagnostics.length, diagnostics.at(-1).code]).toEqual([
    1001,
    "limit",
  ]);
});

test.each(["«.octa» 1", "«.subsection» 1 2"])(
  "what is not supported yet is one error: %j",
  (marked) => {
    expectError(marked, "unsupported", "is not supported yet");
  },
);

test("line endings, tabs and a byte order mark change nothing", () => {
  const lines = [
    "f: C.BSTART COND, f # again",
    ' .ascii "a "',
    " setc.ne a0, zero",
  ];
  const saved = `\ufeff${lines.join("\r\n").replaceAll("\n ", "\n\t")}`;
  expect(objectOf(saved)).toEqual(objectOf(`${lines.join("\n")}\n`));
});

test("any program gives diagnostics or an object that can be written", () => {
  const { expression } = fc.letrec((tie) => ({
    expression: fc.oneof(
      { maxDepth: 2 },
      fc.constantFrom(
        ..."a b .Lc . 1f 1b 0 1 2 -1 62 4096 1<<40 1<<63 a@got b@plt".split(
          " ",
        ),
      ),
      fc
        .tuple(
          tie("expression"),
          fc.constantFrom("+", "-", "-", "/", "<<"),
          tie("expression"),
        )
        .map((parts) => `(${parts.join("")})`),
      tie("expression").map((inner) => `%tpcrel_lo(${inner})`),
    ),
  }));
  const templates = `a:|b:|.Lc:|1:|a = ?|b = ?|.Lc = ?|.weak a|.globl b|.local a|.size a, ?
    |.comm a, ?|.lcomm b, ?, ?|.byte ?|.word ?|.quad ?|.space ?, ?|.fill ?, ?, ?|.p2align ?,,?
    |.balign ?, ?|.text|.data|.bss|.previous|.pushsection .x, "axT"|.popsection|.ident "i"
    |.section .bss, "ax", @nobits|.section .y, "aG", @note, a, comdat|.float ?|C.BSTOP
    |C.BSTART CALL, ?|BSTART CALL, ?, ra=?|c.setret ?|addi a0, ?, ->t|addtpc ?, ->t|ld.pcr [?], ->t`;
  const statement = fc
    .tuple(
      fc.constantFrom(...templates.split("|")),
      fc.array(expression, { minLength: 3, maxLength: 3 }),
    )
    .map(([template, [...values]]) =>
      template.replaceAll("?", () => values.pop()),
    );

  const property = fc.property(
    fc.array(statement, { maxLength: 8 }),
    (lines) => {
      const { object, diagnostics } = run(lines.join("\n"));
      expect(diagnostics.length === 0).toBe(object !== undefined);
      if (object) expect(writeElf(object).length).toBeGreaterThan(64);
    },
  );
  fc.assert(property, { seed: 1, numRuns: caseCount(400, 4000) });
});

test("bytes that were not UTF-8 are refused in a string, and harmless in a comment", () => {
  expectError('.ascii "a«\ufffd»" # \ufffd', "syntax", "not UTF-8");
});
