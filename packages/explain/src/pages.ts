/** The generated pages of `docs/reference`, as Markdown. */
import {
  classOf,
  type DialectName,
  defaultDialect,
  dialects,
  type Form,
  instructionSet,
  tileOperations,
} from "@linx/isa";
import { toolCodes } from "./codes.ts";
import { notationOf } from "./notation.ts";
import { explainRule, kindTexts, ruleCodes } from "./rules.ts";
import { explainTileOperation } from "./tile-operations.ts";

/** By file name. */
export function referencePages(): Map<string, string> {
  return new Map([
    ["rules.md", rulesPage()],
    ["instructions.md", instructionsPage()],
    ["tile-operations.md", tilesPage()],
  ]);
}

function page(title: string, ...parts: string[]): string {
  const origin =
    "<!-- Generated from the specification by `npm run docs`. Do not edit. -->";
  return `${[origin, `# ${title}`, ...parts].join("\n\n")}\n`;
}

function table(heads: readonly string[], rows: readonly string[][]): string {
  const line = (cells: readonly string[]): string =>
    `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  return [
    line(heads),
    `|${"---|".repeat(heads.length)}`,
    ...rows.map(line),
  ].join("\n");
}

const code = (text: string): string => `\`${text}\``;

function rulesPage(): string {
  const rows = ruleCodes().map((name) => {
    const rule = explainRule(name, dialects[defaultDialect]);
    const kinds =
      rule.sameAs.length > 0
        ? `as ${rule.sameAs.join(", ")}`
        : rule.kinds.join(", ");
    return [code(name), rule.summary, kinds];
  });

  const repeating =
    "it repeats that rule, and a breach is reported under that code";
  const kinds = Object.entries({ ...kindTexts, "as CODE": repeating });
  return page(
    "Rule reference",
    "`linx explain CODE` adds a rule's reason, and a wrong and a right example. [The validator](validator.md) says how they are checked.",
    table(["Kind", "Means that"], kinds),
    "## Rules",
    table(["Code", "Rule", "Kind"], rows),
    "## Other diagnostic codes",
    table(
      ["Code", "Cause"],
      toolCodes().map(({ name, summary }) => [code(name), summary]),
    ),
  );
}

const sections = {
  header: "Headers",
  descriptor: "Descriptors",
  template: "Templates",
  common: "Scalar instructions",
  float: "Floating point",
  system: "System instructions",
  branch: "Branches in a body",
  lane: "Lane instructions",
} as const;

function sectionOf(form: Form): keyof typeof sections {
  const { kind } = form.role;
  const isStructural = kind === "descriptor" || kind === "template";
  return isStructural ? kind : (classOf(form) ?? "header");
}

/** An `l.*` name has the row of its `v.*` form. */
function listedForms(dialect: DialectName): Form[] {
  return instructionSet(dialect).forms.filter(
    (form) => !(form.encodeOnly && classOf(form) === "lane"),
  );
}

function instructionsPage(): string {
  const forms = listedForms(defaultDialect);
  const tables = Object.entries(sections).flatMap(([section, title]) => [
    `## ${title}`,
    formTable(forms.filter((form) => sectionOf(form) === section)),
  ]);

  const listed = new Set(forms.map(({ mnemonic }) => mnemonic));
  const others = Object.values(dialects).flatMap(({ name }) => {
    const own = listedForms(name).filter(
      ({ mnemonic }) => !listed.has(mnemonic),
    );
    return own.length > 0
      ? [`## Only in the ${name} dialect`, formTable(own)]
      : [];
  });

  return page(
    "Instruction reference",
    `These are the forms of the ${code(defaultDialect)} [dialect](instruction-set.md#dialects). \`linx explain MNEMONIC\` adds a form's operands, bits, blocks and meaning, in any dialect. \`{ }\` holds what may be left out, and \`( | )\` a choice. Most \`v.*\` instructions are also written \`l.*\`, for their use on scalars.`,
    ...tables,
    ...others,
  );
}

function formTable(forms: readonly Form[]): string {
  const rows = forms.map((form) => [
    notationOf(form).syntax.map(code).join("<br>"),
    `${8 * form.layout.size}`,
    form.summary,
  ]);
  return table(["Syntax", "Bits", "Does"], rows);
}

const usualShape = "LB0:valid-columns, LB1:valid-rows, LB2:columns";

function tilesPage(): string {
  const isa = instructionSet(defaultDialect);
  const rows = [...tileOperations.keys()]
    .flatMap((name) => explainTileOperation(isa, name) ?? [])
    .map(({ syntax, block, summary, attributes, bits }) => [
      code(syntax.replace(usualShape, "shape")),
      bits ? block : `${block}, not in ${code(defaultDialect)}`,
      summary,
      attributes.join(", "),
    ]);

  return page(
    "Tile operation reference",
    `\`linx explain NAME\` adds an operation's types, bits and meaning. [Tile blocks](tiles.md) has the shapes and layouts. Below, \`shape\` stands for ${code(usualShape)}, and \`{ }\` holds what may be left out. Attributes follow the type, inside the \`< >\`.`,
    table(["Syntax", "Block", "Does", "Attributes"], rows),
  );
}
