/** Explanations as text for a terminal. */
import { either } from "@linx/isa";
import { type BitRange, mainWordAt } from "./bits.ts";
import type { Explanation } from "./explain.ts";
import type { FormExplanation } from "./instructions.ts";
import type { Meaning } from "./meanings.ts";
import type { OperandNote } from "./notation.ts";
import type { Placement } from "./places.ts";
import { kindTexts, type RuleExplanation } from "./rules.ts";
import type { TileExplanation } from "./tile-operations.ts";

const columns = 80;

/** Lines that stand together. A blank line comes between two. */
type Paragraph = readonly string[];

export function explanationText(explanation: Explanation): string {
  const paragraphs = paragraphsOf(explanation)
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join("\n"));
  return `${paragraphs.join("\n\n")}\n`;
}

function paragraphsOf(explanation: Explanation): Paragraph[] {
  switch (explanation.kind) {
    case "rule":
      return ruleParagraphs(explanation);
    case "code":
      return [
        wrap(`${explanation.name}: ${explanation.summary}`),
        wrap(explanation.help),
      ];
    case "instruction":
      return [
        ...explanation.forms.flatMap((form) => formParagraphs(form)),
        explanation.notes.flatMap((note) => wrap(note)),
      ];
    case "tile operation":
      return tileParagraphs(explanation);
  }
}

function ruleParagraphs(rule: RuleExplanation): Paragraph[] {
  const { name, summary, reason, kinds, sameAs, wrong, right } = rule;
  const notes = [
    sameAs.length > 0 && `A breach is reported as ${either(sameAs)}.`,
    rule.isTolerated &&
      "In this dialect a breach is a warning, as its compiler breaks the rule.",
  ];
  const example = (title: string, source: string | undefined): Paragraph =>
    source ? [title, ...indent(source.trimEnd().split("\n"))] : [];

  return [
    wrap(`${name}: ${summary}`),
    ["Why:", ...wrap(reason, "  ")],
    [
      "Kind:",
      ...table(kinds.map((kind) => ({ name: kind, takes: kindTexts[kind] }))),
    ],
    notes.flatMap((note) => (note ? wrap(note) : [])),
    example("Wrong:", wrong),
    example("Right:", right),
  ];
}

function formParagraphs(form: FormExplanation): Paragraph[] {
  return [
    [
      ...form.syntax,
      ...wrap(`${form.summary}.`, "  "),
      ...placesLines(form.places),
    ],
    table(form.operands),
    ...figures(form.bits, form.size),
    ...meaningParagraphs(form.meaning),
  ];
}

function tileParagraphs(tile: TileExplanation): Paragraph[] {
  const { syntax, summary, block, operands, bits, meaning } = tile;
  const places = placesLines({ relation: "begins", blocks: [block] });
  const hasAttributes = tile.attributes.length > 0;
  return [
    [syntax, ...wrap(`${summary}.`, "  "), ...places],
    table(operands),
    hasAttributes
      ? wrap("The attributes in { } may follow the type.", "  ")
      : [],
    ...(bits ? figures(bits, 4) : []),
    ...meaningParagraphs(meaning),
  ];
}

function meaningParagraphs({ code, notes }: Meaning): Paragraph[] {
  return [indent(indent(code)), notes.flatMap((note) => wrap(note, "  "))];
}

function placesLines({ relation, blocks, branches }: Placement): Paragraph {
  const only = branches ? `, if the branch is ${either(branches)}` : "";
  return wrap(`Blocks that it ${relation}: ${blocks.join(" ")}${only}`, "  ");
}

/** One for the main word, and one for its prefix. */
function figures(bits: readonly BitRange[], size: number): Paragraph[] {
  const main = bits.filter(({ low }) => low >= mainWordAt(size));
  const prefix = bits.filter(({ low }) => low < mainWordAt(size));
  return [main, prefix].filter((word) => word.length > 0).map(figure);
}

function figure(ranges: readonly BitRange[]): Paragraph {
  const cells = ranges.map(({ high, low, label }) => {
    const ends = high === low ? [`${high}`, ""] : [`${high}`, ` ${low}`];
    const width = Math.max(label.length, ends.join("").length);
    const [left = "", right = ""] = ends;
    return {
      numbers: left + right.padStart(width - left.length),
      label: label.padStart((width + label.length) >> 1).padEnd(width),
      rule: "-".repeat(width),
    };
  });

  const rule = `+${cells.map(({ rule }) => rule).join("+")}+`;
  return indent([
    ` ${cells.map(({ numbers }) => numbers).join(" ")}`.trimEnd(),
    rule,
    `|${cells.map(({ label }) => label).join("|")}|`,
    rule,
  ]);
}

function table(rows: readonly OperandNote[]): Paragraph {
  const width = Math.max(...rows.map(({ name }) => name.length)) + 4;
  return rows.flatMap(({ name, takes }) => {
    const [first = "", ...rest] = wrap(takes, " ".repeat(width));
    return [`  ${name}`.padEnd(width) + first.trimStart(), ...rest];
  });
}

function indent(lines: Paragraph): Paragraph {
  return lines.map((line) => `  ${line}`);
}

function wrap(text: string, margin = ""): Paragraph {
  const line = new RegExp(
    `\\S.{0,${columns - margin.length - 1}}(?= |$)|\\S+`,
    "g",
  );
  return (text.match(line) ?? []).map((part) => margin + part);
}
