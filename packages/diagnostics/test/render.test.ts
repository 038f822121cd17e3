import { expect, it } from "vitest";
import { renderText, SourceFile } from "../src/index.ts";

function at(file, text) {
  const start = file.text.indexOf(text);
  return file.locate({ start, end: start + text.length });
}

const render = (labels, rest = {}) =>
  renderText({
    severity: "error",
    code: "A14",
    message: "no condition",
    labels,
    ...rest,
  });

it("marks the culprit and its causes, in the order of their lines", () => {
  const file = new SourceFile(
    "loop.s",
    `${"\n".repeat(8)}  first\r\n\r\n  second\r\n`,
  );
  const labels = [
    { location: at(file, "second"), message: "here" },
    { location: at(file, "first"), message: "since" },
  ];

  expect(render(labels, { notes: ["a fact"], help: "a way out" })).toBe(`\
error[A14]: no condition
  --> loop.s:11:3
   |
 9 |   first
   |   ----- since
...
11 |   second
   |   ^^^^^^ here
   = note: a fact
   = help: a way out
`);
});

it("keeps the caret under its word after tabs and Chinese", () => {
  const file = new SourceFile("a.s", "\t/* 灵犀 */ word");
  expect(render([{ location: at(file, "word") }])).toContain(
    `\n  | ${" ".repeat(4 + 3 + 4 + 4)}^^^^\n`,
  );
});

it("shows a place in a binary by symbol and instruction", () => {
  const location = { file: "a.o", symbol: "main+0x4", excerpt: "BSTOP" };
  expect(
    render([{ location }, { location: { file: "b.o" }, message: "and here" }]),
  ).toBe(`\
error[A14]: no condition
 --> a.o: main+0x4
  | BSTOP
  | ^^^^^
 ::: b.o: and here
`);
});

it("shows control characters as text, and only part of a very long line", () => {
  const file = new SourceFile("a.s", `${"x".repeat(9999)}\u001b[2J word`);
  const text = render([{ location: at(file, "word") }]);
  expect(text).not.toContain("\u001b");
  expect(text.length).toBeLessThan(500);
});
