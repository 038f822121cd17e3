/** Small sources that ask for much work or much output. */
import { expect, it } from "vitest";
import { check, formatDiagnostic, run } from "../src/index.ts";

const diagnosticsOf = (contents) =>
  check({ files: [{ name: "k.s", contents }] }).diagnostics;

it.each([".p2align 24", ".space 16 << 20, 0x55", ".fill 1 << 21, 4, 0x15"])(
  "checks a block that holds `%s`, and the blocks after it",
  (filler) => {
    const found = diagnosticsOf(`k: BSTART\n${filler}\nBSTART RET`);
    expect(found).toMatchObject([
      { code: "A17", labels: [{ location: { line: 3 } }] },
    ]);
  },
);

it("checks the instructions that follow long padding in a block", () => {
  expect(diagnosticsOf("k: BSTART RET\n.p2align 16\nsetc.tgt ra")).toEqual([]);
});

const runOf = (filler) => {
  const contents = `.globl main\nmain: BSTART RET\nli 3, ->a0\n${filler}\naddi a0, 4, ->a0\nsetc.tgt ra`;
  return run({ files: [{ name: "k.s", contents }] });
};

it("runs the instructions on both sides of long padding", () => {
  expect(runOf(".p2align 24")).toMatchObject({ status: 7, diagnostics: [] });
});

it("does not pass over long data that would run", () => {
  expect(runOf(".fill 1 << 21, 4, 0x15").diagnostics).toMatchObject([
    { message: expect.stringContaining("data can run only within") },
  ]);
});

it("refuses a body that padding makes too long", () => {
  const found = diagnosticsOf(`k: MPAR b, <LB0:1>, [a0]\nret
    .section .text.body\nb: v.swi lc0.uh, [ri0.ud, lc0<<2, 0]\n.p2align 24\nBSTOP`);
  expect(found).toMatchObject([
    { message: expect.stringContaining("at most 250000 instructions") },
  ]);
});

it("quotes only a part of a very long line", () => {
  const line = `k: BSTART${";BSTART RET".repeat(500)}`;
  const found = diagnosticsOf(line);
  expect(found).toHaveLength(500);

  for (const { labels } of found) {
    const { excerpt, excerptColumn, column, length } = labels[0].location;
    expect(excerpt.length).toBeLessThanOrEqual(320);
    expect(line.startsWith(excerpt, excerptColumn - 1)).toBe(true);
    expect(line.substr(column - 1, length)).toBe("BSTART RET");
  }

  const [, text, carets] = formatDiagnostic(found[250]).match(
    /(1 \| .*)\n(.*)/,
  );
  expect(text.slice(carets.indexOf("^"), carets.lastIndexOf("^") + 1)).toBe(
    "BSTART RET",
  );
});

it("counts the findings past the limit on places", () => {
  const found = diagnosticsOf(String.raw`.macro m n
    .if \n; m \n-1; .else; .rept 1000; BSTART RET; .endr; .endif
    .endm
    k: m 247`);
  // Each names its line, a repetition and 248 calls, so 800 make 200,000 places.
  expect(found).toMatchObject([
    { code: "A17" },
    {
      severity: "error",
      code: "limit",
      message: "200 more findings are not shown",
    },
  ]);
});
