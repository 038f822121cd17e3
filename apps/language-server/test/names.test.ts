import { SourceFile } from "@linx/diagnostics";
import { expect, it } from "vitest";
import * as ask from "../src/analysis/index.ts";

const text = `xs .req ri0
MPAR body, <LB0:8 %N>, [a1]; ret
N = 5
body: v.lwi [xs.ud, lc0<<2, 0], ->%x.w
1: v.fmul %x.fs, %x.fs, ->%y.w
v.fadd %y.fs, %x.fs, ->%x.w
b.nz 1b
BSTOP
`;
const analysisOf = (source) => new ask.Analysis(new SourceFile("a.s", source));
const analysis = analysisOf(text);
const linesDefining = (word) =>
  ask.definitionsAt(analysis, text.indexOf(word)).map(({ line }) => line);

it("hints at what each name became", () => {
  expect(
    ask
      .hintsIn(analysis, { start: 0, end: text.length })
      .map(({ text }) => text),
  ).toEqual([
    "= ri0 = a1",
    ...["vt", "vt#1.reuse", "vt#1.reuse", "vt", "vt#1", "vt#2", "vt"].map(
      (word) => `= ${word}`,
    ),
  ]);
});

it("leads from a name to the assignments that reach it, and from an alias to its .req", () => {
  expect(["%x.fs", "%y.fs", "xs.ud", "N>"].map(linesDefining)).toEqual([
    [4, 6],
    [5],
    [1],
    [3],
  ]);
});

it("shows the register of a name, and where its value comes from", () => {
  const { markdown } = ask.hoverAt(analysis, text.indexOf("%y.fs"));
  expect(markdown).toContain("`%y` is `vt#1` here");
  expect(markdown).toContain("5: 1: v.fmul %x.fs, %x.fs, ->%y.w");
});

it("gives one error for a misspelt name", () => {
  expect(analysisOf(text.replace("%y.fs", "%yy.fs")).diagnostics).toMatchObject(
    [{ code: "named-value", help: "did you mean `%y`?" }],
  );
});
