/** The assembly in the docs, and the diagnostics that they show for it. */
import { describe, expect, it } from "vitest";
import { assemble, check, formatDiagnostic, run } from "../../dist/index.js";
import { listing, listings, read } from "./pages.ts";

const fileOf = (contents, name = "listing.s") => ({ name, contents });
const assembled = (text) => assemble({ file: fileOf(text), check: false });

const isSyntaxRule = (text) => text.startsWith(".section name[");
const sources = listings.filter(
  ({ language, text }) => language === "asm" && !isSyntaxRule(text),
);

it.each(sources)("listing %# assembles: $page", ({ text }) => {
  expect(assembled(text.replace(/^ +\.\.\.$/m, "")).diagnostics).toEqual([]);
});

it.each(sources.filter(({ text }) => /^main:/m.test(text)))(
  "program %# ends as it says: $page",
  ({ text }) => {
    const [, status = 0] = text.match(/^# exit: (\d+)$/m) ?? [];
    expect(run({ files: [fileOf(text)] })).toMatchObject({
      diagnostics: [],
      status: Number(status),
    });
  },
);

it.each([
  ["docs/reference/assembly.md", "greet"],
  ["docs/reference/runtime.md", "main"],
])("%s says hello", (page, call) => {
  const files = [fileOf(listing(page, "hello"))];
  expect(run({ files, call }).stdout).toBe("hello\n");
});

it.each([
  ["docs/reference/macros.md", ".macro"],
  ["docs/reference/tiles.md", "TMATMUL"],
])("the blocks of %s are legal", (page, words) => {
  const files = [fileOf(`${listing(page, words)} ret`)];
  expect(check({ files }).diagnostics).toEqual([]);
});

it.each([
  ["MPAR body,", "BSTART.MPAR VS8"],
  ["TLOAD.ND2NZ <LB0:30", "BSTART.TLOAD FP16"],
])("the one line `%s` is what its header is", (short, long) => {
  const [line] = listing("docs/reference/assembly.md", short).split("\n");
  const { object } = assembled(line);

  expect(object).toBeDefined();
  expect(assembled(listing("docs/reference/assembly.md", long)).object).toEqual(
    object,
  );
});

it("the README's kernel is that of its example", () => {
  const wordsOf = (text) => text.replace(/#\s.*/g, "").match(/\S+/g).join(" ");
  expect(wordsOf(read("fixtures/examples/dot-product.s"))).toContain(
    wordsOf(listing("README.md", "v.rdadd")),
  );
});

describe("a report that the docs show is the one that is given", () => {
  /** The lines that a report quotes, among `others` by their numbers. */
  function fileAround(report, others) {
    const quoted = [...report.matchAll(/^ ?(\d+) \| (.*)/gm)];
    const lines = [];
    for (const [number, text] of Object.entries(others)) lines[number] = text;
    for (const [, number, text] of quoted) lines[number] = text;
    return fileOf(lines.slice(1).join("\n"), report.match(/--> ([^:]+)/)[1]);
  }

  const reportsOf = ({ diagnostics }) => diagnostics.map(formatDiagnostic);

  it("of an illegal block", () => {
    const report = listing("README.md", "error[A14]");
    const files = [fileAround(report, { 1: "loop:", 4: "ret" })];
    expect(reportsOf(check({ files }))).toEqual([report]);
  });

  it("of a mistake on one path", () => {
    const report = listing("docs/internals/flow.md", "warning[A9.6]");
    const others = {
      1: ".globl gemm; gemm: TLOAD.ND2NZ <LB0:16, LB1:16, FP16>, [a0], ->T<512B>",
      2: "TLOAD.ND2ZN <LB0:16, LB1:16, FP16>, [a1], ->T<512B>",
      3: "TMATMUL <M:16, N:16, K:16, FP16>, T#2, T#1, ->ACC<1KB>",
      13: "setc.ne a2, zero",
      16: "ret",
    };
    const files = [fileAround(report, others)];
    expect(reportsOf(check({ files }))).toEqual([report]);
  });

  it("of the tutorial's race", () => {
    const files = [
      fileOf(listing("docs/guides/kernels.md", "# exit: 2"), "count.s"),
    ];
    expect(reportsOf(run({ files, sanitize: true }))).toContain(
      listing("docs/guides/kernels.md", "error[A8.12]"),
    );
  });

  it("as JSON", () => {
    const shown = JSON.parse(
      listing("docs/reference/commands.md", '"severity"'),
    );
    const contents = "f:\n  BSTART.STD RET\n";
    expect(check({ files: [fileOf(contents, "f.s")] }).diagnostics).toEqual([
      shown,
    ]);
  });
});
