/**
 * The manual writes a whole header on one line, as in
 * `MPAR body, <LB0:64, VS8>, T#1, [a0], ->T<512B>`. These are its words, and
 * the instructions that it stands for.
 */

import { blockKinds } from "../blocks/block-kinds.ts";
import type { Dialect } from "../dialects.ts";
import { literal, type Objection } from "../encoding/spelling.ts";
import { layouts } from "../families/descriptors/attributes.ts";
import {
  tileInput,
  tileOutput,
  tileSizes,
  tooManyDependencies,
} from "../families/descriptors/bindings.ts";
import { queueModes } from "../families/headers.ts";
import { typeSpelling } from "../operands/data-types.ts";
import { ggprSpelling } from "../operands/scalar.ts";

/** The descriptors that take words from between the angle brackets. */
export const attributeDescriptors = {
  control: "B.CATR",
  argument: "B.ARG",
  data: "B.DATR",
} as const;

/** A descriptor that sets a bound to the sum of its `terms`. */
export interface BoundForm {
  readonly mnemonic: string;
  readonly terms: readonly ("register" | "offset")[];
  /** If it holds only a number that is known and small. */
  readonly largest?: number;
}

/** A descriptor that is repeated until it has bound all of a list. Each holds one output. */
export interface BindingPart {
  readonly takes: "tiles" | "registers" | "dependencies";
  readonly mnemonic: string;
  /** How many inputs each holds. */
  readonly inputs: (dialect: Dialect) => number;
  /** Whether the outputs go to the last descriptors, and not to the first. */
  readonly outputsLast?: boolean;
  /** The word that marks the last descriptor. */
  readonly lastFlag?: string;
  /** If it may not be repeated, what to say of more inputs. */
  readonly tooMany?: (dialect: Dialect) => string;
}

export type HeaderPart =
  | { readonly takes: "words" | "body"; readonly mnemonic: string }
  | { readonly takes: "bounds"; readonly forms: readonly BoundForm[] }
  | BindingPart;

/** What follows the BSTART, in order. A part is left out if the line gives it nothing. */
// biome-ignore format: a table
export const headerParts: readonly HeaderPart[] = [
  ...Object.values(attributeDescriptors).map((mnemonic) => ({ takes: "words", mnemonic }) as const),
  { takes: "bounds", forms: [
    { mnemonic: "C.B.DIM",  terms: ["register"] },
    { mnemonic: "C.B.DIMI", terms: ["offset"], largest: 0xff },
    { mnemonic: "B.DIM",    terms: ["register", "offset"] },
  ] },
  { takes: "tiles",        mnemonic: "B.IOT", inputs: () => 2, outputsLast: true, lastFlag: "last" },
  { takes: "registers",    mnemonic: "B.IOR", inputs: () => 3 },
  { takes: "dependencies", mnemonic: "B.IOD", inputs: ({ encoding }) => encoding.dependencyCount, tooMany: tooManyDependencies },
  { takes: "body",         mnemonic: "B.TEXT" },
];

/** A choice that a word between the angle brackets makes. */
export interface HeaderSetting {
  /** What an error calls it. A header makes one choice for each subject. */
  readonly subject: string;
  readonly words: readonly string[];
  /** What an error lists, where the words are too many. */
  readonly choices?: readonly string[];
  /** The mnemonic of the descriptor that takes the word as an operand, or "start" for the BSTART. */
  readonly goesTo: string;
  /** Words that state the default, and that no instruction takes. */
  readonly silent?: readonly string[];
  /** Whether it may also be the mnemonic's suffix, or the first operand. */
  readonly mayLead?: boolean;
}

/** In any letter case. */
export function isAmong(text: string, words: readonly string[]): boolean {
  return words.some(
    (word) =>
      word.length === text.length && word.toLowerCase() === text.toLowerCase(),
  );
}

export interface OneLineHeader {
  /** The mnemonic of its BSTART. */
  readonly start: string;
  /** By dimension, the labels that a bound may have. */
  readonly boundLabels: readonly (readonly string[])[];
  /** If the line gives no LB0, the bound with this label is taken for it, as `Col` is for `ValidCol`. */
  readonly standIn?: string;
  readonly settings: readonly HeaderSetting[];
  readonly objection?: Objection;
}

const laneHeader: Omit<OneLineHeader, "start"> = {
  boundLabels: [
    ["LB0", "M"],
    ["LB1", "N"],
    ["LB2", "K"],
  ],
  settings: [
    { subject: "vector size", words: queueModes, goesTo: "start" },
    {
      subject: "grouping",
      words: ["DR", "MR"],
      goesTo: attributeDescriptors.control,
      silent: ["MR"],
    },
  ],
};

/** By mnemonic, in lower case. */
export const laneHeaders: ReadonlyMap<string, OneLineHeader> = new Map(
  Object.values(blockKinds)
    .filter(({ model }) => model === "lanes")
    .map(({ name }) => [
      name.toLowerCase(),
      { ...laneHeader, start: `BSTART.${name}` },
    ]),
);

/** The words that a one-line header shares with its descriptors. */
export const bindingWords = {
  register: ggprSpelling("RegSrc0"),
  inputTile: tileInput(0),
  outputTile: tileOutput,
  size: tileSizes,
  accumulator: literal("ACC"),
  dependency: literal("D"),
  layout: layouts,
  type: typeSpelling,
} as const;

/**
 * A diagnostic marks an address, but in a one-line header the inputs and the output of
 * one descriptor stand far apart. So its byte 1 is traced back to the inputs, its byte 2
 * to the output, and its byte 0 to both. For B.DATR and B.ARG these are the layout and
 * the second type, and for the BSTART of a tile operation both are the type.
 */
export const sideBytes = { inputs: 1, output: 2 } as const;

export type Side = keyof typeof sideBytes;
