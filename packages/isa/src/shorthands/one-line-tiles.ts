/**
 * The one-line form of each tile operation, as in
 * `TLOAD.ND2NZ <LB0:32, LB1:16, FP16>, [a0], ->T<1KB>`. Its words follow from
 * the operation's bounds, attributes and layouts.
 */
import type { Dialect } from "../dialects.ts";
import { either } from "../encoding/spelling.ts";
import {
  byteWords,
  canonInArgument,
  missingCanon,
  roundingWords,
} from "../families/descriptors/attributes.ts";
import { missingSelector, operationsByName } from "../families/tile-headers.ts";
import { typeSpelling } from "../operands/data-types.ts";
import {
  type Attribute,
  attributeNames,
  type Bound,
  comparisons,
  layoutChanges,
  noChange,
  paddings,
  type TileOperation,
  tileOperations,
} from "../tiles/index.ts";
import {
  attributeDescriptors,
  type HeaderSetting,
  isAmong,
  type OneLineHeader,
} from "./one-line-headers.ts";

export interface TileHeader extends OneLineHeader {
  readonly operation: TileOperation;
  /** Why the dialect cannot encode it, if it cannot. */
  readonly refusal?: string;
  /** The suffixes that make other operations of it, such as `ACC`. */
  readonly variants: readonly string[];
}

/** The operation that a mnemonic starts with, and what follows the next dot. */
export function tileHeaderOf(
  dialect: Dialect,
  mnemonic: string,
): { readonly header: TileHeader; readonly suffix?: string } | undefined {
  // Every instruction passes here, and few are tile operations.
  const [stem = ""] = mnemonic.split(".", 1);
  const plain = operationsByName.get(stem.toLowerCase());
  if (!plain) return undefined;

  const parts = mnemonic.split(".");
  const variant = operationsByName.get(
    parts.slice(0, 2).join(".").toLowerCase(),
  );
  const rest = parts.slice(variant ? 2 : 1);
  return {
    header: tileHeader(dialect, variant ?? plain),
    suffix: rest.length > 0 ? rest.join(".") : undefined,
  };
}

/** The rows of a tile come from its size, so `Row` can only mean the valid ones. */
const boundLabels: Readonly<Record<Bound, readonly string[]>> = {
  "valid columns": ["ValidCol"],
  "valid rows": ["ValidRow", "Row"],
  columns: ["Col"],
  rows: ["Row"],
  M: ["M"],
  N: ["N"],
  K: ["K"],
};

function tileHeader(dialect: Dialect, operation: TileOperation): TileHeader {
  const { name, bounds, attributes } = operation;
  const settings = attributes.flatMap((each) =>
    settingsOf(each, operation, dialect),
  );
  return {
    operation,
    start: `BSTART.${operation.engine}`,
    refusal: missingSelector(dialect, name),
    variants: [...tileOperations.keys()]
      .filter((other) => other.startsWith(`${name}.`))
      .map((other) => other.slice(name.length + 1)),
    boundLabels: bounds.map((bound, at) => [`LB${at}`, ...boundLabels[bound]]),
    standIn: bounds[0] === "valid columns" ? "Col" : undefined,
    settings: [firstType, ...settings],
    objection: (word) => objectionTo(word, operation, settings, dialect),
  };
}

const goesTo = attributeDescriptors.data;

const firstType: HeaderSetting = {
  subject: "data type",
  words: typeSpelling.entries().map(([text]) => text),
  choices: [typeSpelling.expected],
  goesTo: "start",
};

const secondType = { ...firstType, subject: attributeNames.type, goesTo };

const padding: HeaderSetting = {
  subject: attributeNames.padding,
  words: paddings,
  silent: ["Null"],
  goesTo,
};

const byte: HeaderSetting = {
  subject: "byte number",
  words: byteWords,
  silent: byteWords.slice(-1),
  goesTo,
};

const comparison: HeaderSetting = {
  subject: attributeNames.comparison,
  words: comparisons,
  silent: comparisons.slice(0, 1),
  mayLead: true,
  goesTo,
};

const roundingNames = roundingWords.map((words) => words.split("|"));

const rounding: HeaderSetting = {
  subject: attributeNames.rounding,
  words: roundingNames.flat(),
  choices: roundingNames.flatMap((words) => words.slice(0, 1)),
  silent: roundingNames[0],
  goesTo,
};

const saturation = { subject: attributeNames.saturate, words: ["sat"], goesTo };

function layout(names: readonly string[]): HeaderSetting {
  const spellings = (name: string): string[] => [name, `${name}.normal`];
  return {
    subject: attributeNames.layout,
    words: names.flatMap(spellings),
    choices: names,
    silent: spellings(noChange.name),
    mayLead: true,
    goesTo,
  };
}

function canon(names: readonly string[], dialect: Dialect): HeaderSetting {
  const words = names.map((name) => `${name}.canon`);
  const setting = { ...layout([]), words };
  return missingCanon(dialect)
    ? {
        ...setting,
        words: [canonInArgument],
        goesTo: attributeDescriptors.argument,
      }
    : setting;
}

function settingsOf(
  attribute: Attribute,
  { layouts = [], work }: TileOperation,
  dialect: Dialect,
): HeaderSetting[] {
  switch (attribute) {
    case "layout":
      return [layout(layouts)];
    case "canon":
      return [canon(layouts, dialect)];
    case "type":
      return [secondType];
    case "padding":
      return work.kind === "histogram"
        ? [byte, { ...padding, words: ["Null"] }]
        : [padding];
    case "comparison":
      return [comparison];
    case "rounding":
      return [rounding];
    case "saturate":
      return [saturation];
  }
}

const anyLayout = layout(layoutChanges.flatMap((change) => change?.name ?? []));

// biome-ignore format: a line
const vocabulary = [anyLayout, secondType, padding, byte, comparison, rounding, saturation];

/** Why the operation does not take a word that another might. */
function objectionTo(
  text: string,
  { name, attributes }: TileOperation,
  settings: readonly HeaderSetting[],
  dialect: Dialect,
): string | undefined {
  const word = text.replace(/\.canon$/i, "");
  const has = ({ words }: HeaderSetting) => isAmong(word, words);

  const known = vocabulary.find(has);
  if (!known) return typeSpelling.objection?.(text);

  const own = settings.find(({ subject }) => subject === known.subject);
  if (!own) return `${name} takes no ${known.subject}`;

  if (!has(own)) {
    return known === padding
      ? `${name} pads nothing, as its byte number has the bits of the padding`
      : `${name} takes ${either(own.choices ?? own.words)}, not ${word}`;
  }
  if (word === text || known !== anyLayout) return undefined;

  return attributes.includes("canon")
    ? missingCanon(dialect)
    : `${name} takes no ${attributeNames.canon}`;
}
