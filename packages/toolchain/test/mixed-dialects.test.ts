import { expect, it } from "vitest";
import { link } from "../src/index.ts";

const compiled = {
  name: "compiled.s",
  contents: ".dialect linxv5\n.globl main\nmain: call f\nret",
};
const linkWith = (body) =>
  link({
    files: [
      { name: "hand.s", contents: `.globl f\nf: ${body}\nret` },
      compiled,
    ],
  });
const calling = (request) =>
  `BSTART.SYS\naddi zero, 93, ->a7\nacrc ${request}\nBSTOP`;

it.each(["call puts", calling(0)])("links manual with linxv5: %s", (body) => {
  expect(linkWith(body).diagnostics).toEqual([]);
});

it("refuses a system call whose number is in the wrong register", () => {
  expect(linkWith(calling(1)).diagnostics).toMatchObject([
    {
      code: "dialect",
      message: expect.stringMatching(/^hand\.s .* a7, but compiled\.s .* x1$/),
      help: expect.stringContaining(".dialect linxv5"),
      labels: [{ location: { file: "hand.s", line: 4 } }],
    },
  ]);
});
