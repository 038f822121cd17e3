/** The worker's half that reads source, asked as the page asks it. */
import { allRules, exampleText } from "@linx/isa";
import { link } from "@linx/toolchain";
import { describe, expect, it } from "vitest";
import { layOut } from "../src/page/panels/graph-layout.ts";
import { examples } from "../src/page/state/examples.ts";
import { createAnalyst } from "../src/worker/analyst.ts";

const analyst = createAnalyst();
const example = (name) => examples.find(({ id }) => id === name).original;
const dot = example("dot-product.s");

describe.each(examples)("$id", ({ id, original }) => {
  it("has no problem but the one it is there to show, and no marks for the tests", () => {
    const codes = analyst.annotate(original).problems.map(({ code }) => code);
    expect(codes).toEqual(id === "illegal-block.s" ? ["A14"] : []);
    expect(original).not.toMatch(/# (stdout|exit|legal|error|sanitizer):/);
  });

  it("has fields that join up to each instruction's bytes", () => {
    for (const { rows, bytes } of analyst.bytes(original, 1).content) {
      const digits = rows
        .flat()
        .map((field) => field.digits)
        .join("");
      expect(BigInt(`0b${digits}`)).toBe(
        BigInt(`0x${bytes.split(" ").reverse().join("")}`),
      );
    }
  });

  it("shows the bytes of the linked program", () => {
    const files = [{ name: "program.s", contents: original }];
    const { executable } = link({ files, fold: false, check: false });
    const { content } = analyst.bytes(original, 1);
    const blocks = content
      .map(
        ({ bytes, isFirst }) =>
          (isFirst ? "|" : "") + bytes.replaceAll(" ", ""),
      )
      .join("")
      .split("|");

    const whole = Buffer.from(executable).toString("hex");
    expect(blocks.filter((block) => !whole.includes(block))).toEqual([]);
  });

  it("has a graph in which no box covers another", () => {
    const { boxes } = layOut(analyst.graph(original, 1).content, 600);
    const corners = new Set(boxes.map(({ left, top }) => `${left} ${top}`));
    expect(corners.size).toBe(boxes.length);
    expect(
      Math.max(...boxes.map(({ left, width }) => left + width)),
    ).toBeLessThan(600);
  });
});

it("names the data that an instruction refers to, in its help too", () => {
  const source = example("layer-norm.s");
  const { paragraphs } = analyst.help(source, source.indexOf("lwu.pcr"));
  expect(paragraphs[0].text).toContain("lwu.pcr [epsilon]");
});

it("leaves an address empty where the source does not link, and says why", () => {
  const source = dot.replace("COND, .Lfill", "COND, lop");
  const { content } = analyst.bytes(source, 1);

  expect(content.find(({ text }) => text.startsWith("B.TEXT"))).toMatchObject({
    bytes: "03 00 00 00",
    isIncomplete: true,
  });
  expect(analyst.annotate(source).problems).toMatchObject([
    { code: "undefined-symbol" },
  ]);
});

describe("advice", () => {
  const helpOf = (source) => analyst.annotate(source).problems[0].help;

  it("leaves out a flag, or gives the directive that does its work", () => {
    expect(helpOf("")).toBe("a program starts at `main`");
    expect(helpOf('.include "absent.s"') ?? "").not.toContain("-I");
    expect(
      helpOf(".globl main\nmain: MPAR b, <LB0:1>, ->T<128B>\nret\nb: BSTOP"),
    ).toContain("`.allow tile-size` lifts");
  });

  it("names no flag for any rule, in its wrong example or its help", () => {
    const texts = Object.entries(allRules()).map(([code, { wrong = [] }]) =>
      JSON.stringify([
        analyst
          .annotate(exampleText(wrong))
          .problems.map(({ help, notes }) => [help, notes]),
        analyst.help(`.allow ${code}`, 7),
      ]),
    );
    // The rule about `--call` has to name it.
    const flagged = texts.filter((text) => /`linx |`--(?!call)/.test(text));
    expect(flagged).toEqual([]);
  });
});

it("follows the cursor into repetitions and macros", () => {
  const source = `.macro clear register
addi zero, 0, ->\\register
.endm
.rept 2
BSTART.STD
clear a0
.endr`;
  const header = { line: 5, lines: [5, 4] };
  const cleared = { line: 6, lines: [2, 6, 4] };
  const block = { firstLine: 5, lastLine: 6, otherLines: [4, 2] };

  expect(analyst.bytes(source, 1).content.slice(0, 4)).toMatchObject([
    header,
    cleared,
    header,
    cleared,
  ]);
  expect(analyst.graph(source, 1).content.blocks).toMatchObject([block, block]);
  expect(
    analyst.annotate(source.replace("a0", "a9")).problems[0].remarks[0].where,
  ).toBe("line 6");
});

it("names the fields of an instruction", () => {
  const [, { rows }] = analyst.bytes("BSTART.STD\naddi a1, 5, ->a0", 1).content;
  const fields = rows.flat().filter(({ name }) => name);
  expect(
    fields.map(({ name, digits }) => [name, Number.parseInt(digits, 2)]),
  ).toEqual([
    ["imm", 5],
    ["SrcL", 3],
    ["RegDst", 2],
  ]);
});

it("joins blocks to their successors, and a header to its body", () => {
  const { blocks, bodies, edges } = analyst.graph(dot, 1).content;
  const nameOf = (id) =>
    bodies.find((body) => body.id === id)?.label ??
    blocks.findIndex((block) => block.id === id);

  expect(
    edges
      .map(({ from, kind, to }) => `${nameOf(from)} ${kind} ${nameOf(to)}`)
      .join(", "),
  ).toBe(
    "0 fall 1, 1 fall 2, 2 fall 3, 2 branch 2, 3 fall 4, 3 body dot, 4 return 5, 5 fall 6",
  );
  expect(blocks[2].label).toBe(".Lfill");
});

it("shows the part of a long source that has the cursor", () => {
  const source = "BSTART.STD\n".repeat(1000);
  expect(analyst.bytes(source, 450).lines).toEqual({ first: 301, last: 600 });
  expect(analyst.graph(source, 450).lines).toEqual({ first: 401, last: 600 });
});

it("has nothing to show of an empty source", () => {
  expect(analyst.bytes("", 1).content).toEqual([]);
  expect(analyst.graph("", 1).content.blocks).toEqual([]);
});

it("leads from a named value to its producer", () => {
  const offset = dot.indexOf("%x.sw");
  const { line } = analyst.define(dot, offset);

  expect(dot.split("\n")[line - 1]).toContain("[xs.ud");
  expect(analyst.help(dot, offset).paragraphs).toMatchObject([
    { isCode: false },
    { isCode: true, text: expect.stringMatching(/^\d+: dot: v\.lwi \[xs/) },
  ]);
});
