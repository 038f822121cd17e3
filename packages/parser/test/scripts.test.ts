import { SourceFile } from "@linx/diagnostics";
import { caseCount } from "@linx/test-support/sizes";
import fc from "fast-check";
import { expect, test } from "vitest";
import { parseScript } from "../src/index.ts";
import { ScriptGrammar } from "../src/script/grammar.ts";
import { makeTokens } from "../src/script/tokens.ts";

const parse = (text) => parseScript(new SourceFile("a.ld", text));

/** The commands without their places, and with each word as its text. */
function outline(text) {
  const { commands, problem } = parse(text);
  expect(problem).toBeUndefined();
  const plain = JSON.stringify(commands, (key, value) => {
    if (key === "place") return undefined;
    return typeof value === "bigint" ? Number(value) : (value?.text ?? value);
  });
  return JSON.parse(plain);
}

const inSection = (text) => `SECTIONS { .a : { ${text} } }`;

const sample = `/* 板级脚本 */
ENTRY(go)
MEMORY { ROM (RX !w) : org = 010, l = 4K }
SECTIONS {
\t.note.GNU-stack 0x100 (NOLOAD) : ALIGN(8) {
\t\tKEEP(*crt[0-9].o(SORT(.a.*) .b_?))
\t\t内核.o
\t\t. += 2*4;
\t\tPROVIDE(end = .)
\t} > ROM
}
`;

test("the grammar is free of ambiguity", () => {
  expect(() => new ScriptGrammar(makeTokens(), true)).not.toThrow();
});

test("patterns are glued together, and expressions are not", () => {
  const [entry, memory, { commands }] = outline(sample);
  expect(entry).toEqual({ kind: "directive", name: "ENTRY", words: ["go"] });
  expect(memory.regions).toMatchObject([
    { attributes: "rx!w", origin: { value: 8 }, length: { value: 4096 } },
  ]);
  expect(commands).toMatchObject([
    {
      name: ".note.GNU-stack",
      address: { value: 256 },
      type: "NOLOAD",
      alignment: { value: 8 },
      region: "ROM",
      contents: [
        {
          file: "*crt[0-9].o",
          patterns: [{ glob: ".a.*", orders: ["name"] }, { glob: ".b_?" }],
          isKept: true,
        },
        { file: "内核.o", patterns: [{ glob: "*" }] },
        {
          target: ".",
          value: { operands: [{ name: "." }, { operator: "*" }] },
        },
        { target: "end", isProvided: true },
      ],
    },
  ]);
});

test("CRLF, a byte-order mark and no last newline change nothing", () => {
  const saved = `\ufeff${sample.trimEnd().replaceAll("\n", "\r\n")}`;
  expect(outline(saved)).toEqual(outline(sample));
});

test.each([
  ["PHDRS { text PT_INTERP; }", "PT_INTERP"],
  ["PHDRS { text PT_LOAD AT(0); }", "AT"],
  ["INCLUDE other.ld", "INCLUDE"],
  ["FROBNICATE(x)", "FROBNICATE"],
  ["x = FLOOR(1);", "FLOOR"],
  ["SECTIONS { OVERLAY : { } }", "OVERLAY"],
  ["SECTIONS { .a (DSECT) : { } }", "DSECT"],
  ["SECTIONS { .a : { } =0x90 }", "="],
  [inSection("FILL(1)"), "FILL"],
])("`%s` is refused by name, with its place", (text, culprit) => {
  const { code, message, labels } = parse(text).problem;
  const { column, length } = labels[0].location;
  expect([code, text.substr(column - 1, length)]).toEqual([
    "unsupported",
    culprit,
  ]);
  expect(message).toMatch(/^\w*[ \w]*`.+`.* is not supported/);
});

test.each([
  ["x = 1", "script", "expected `;`, and the script ends"],
  ["x = 1；", "script", "full-width or special form of `;`"],
  ["x = 09;", "script", "`09` is not a number"],
  ["x = 0x10000000000000000;", "script", "more than 64 bits"],
  ["x = MAX(1);", "script", "takes two values"],
  ["SECTIONS { .a : AT(0) { } AT> R }", "script", "both a load address and"],
  [inSection(`*(${"SORT(".repeat(9999)}`), "script", "expected a pattern"],
  ["/* open", "script", "no closing `*/`"],
  ["#include <a.h>", "script", "no `#` lines"],
  ["x\0 \0=\0", "script", "UTF-16"],
  ["MEMORY { A (q) : o = 0, l = 1 }", "script", "attributes"],
  ["MEMORY { A : LENGTH = 1 }", "script", "expected `ORIGIN`"],
  [".text : { }", "script", "expected `=`"],
  [`x = ${"(".repeat(9999)}`, "limit", "256 terms"],
  [`x = ${"1 ? 1 : ".repeat(9999)}`, "limit", "256 terms"],
  [";".repeat(2 ** 20 + 1), "limit", "characters"],
])("mistake %# is named", (text, code, cause) => {
  expect(parse(text).problem).toMatchObject({
    code,
    message: expect.stringContaining(cause),
  });
});

test("a damaged script gives commands or a diagnostic", () => {
  const place = fc.nat(sample.length);
  fc.assert(
    fc.property(place, place, fc.string({ maxLength: 3 }), (a, b, text) => {
      const result = parse(sample.slice(0, a) + text + sample.slice(b));
      expect(result.commands ?? result.problem.labels[0]).toBeDefined();
    }),
    { seed: 233, numRuns: caseCount(100, 500) },
  );
});
