import { readFileSync } from "node:fs";
import { join } from "node:path";
import { SourceFile } from "@linx/diagnostics";
import { caseCount } from "@linx/test-support/sizes";
import fc from "fast-check";
import { expect, it } from "vitest";
import * as ask from "../src/analysis/index.ts";

const examples = ["softmax", "gemm"].map((name) =>
  readFileSync(
    join(import.meta.dirname, `../../../fixtures/examples/${name}.s`),
    "utf8",
  ),
);
const slips = [
  "",
  "\\",
  '"',
  "/*",
  "\n.macro m\n",
  "\n.if 1\n",
  ":",
  "中",
  "\n.byte 1\n",
];

it("answers everything, within the text, wherever a part is lost or a slip is typed", () => {
  const edit = fc.tuple(
    fc.constantFrom(...examples),
    fc.nat(),
    fc.nat(40),
    fc.constantFrom(...slips),
  );
  const holds = ([whole, place, lost, slip]) => {
    const offset = place % whole.length;
    const text = whole.slice(0, offset) + slip + whole.slice(offset + lost);
    const analysis = new ask.Analysis(new SourceFile("a.s", text));

    ask.definitionsAt(analysis, offset);
    ask.renamingAt(analysis, offset, "other");
    ask.hintsIn(analysis, { start: 0, end: text.length });
    const spans = [
      ask.completionAt(analysis, offset).span,
      ...[ask.hoverAt(analysis, offset)?.span ?? []].flat(),
      ...ask.coloursOf(analysis),
    ];
    const isSound = ({ start, end }) => start <= end && end <= text.length;
    expect(spans.filter((span) => !isSound(span))).toEqual([]);

    // Editors refuse a heading whose name lies outside it.
    for (const { span, extent } of ask.outlineOf(analysis))
      expect(extent.start <= span.start && span.end <= extent.end).toBe(true);
  };
  const numRuns = caseCount(6, 30);
  fc.assert(fc.property(edit, holds), { seed: 8, numRuns });
});
