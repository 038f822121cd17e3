/**
 * The manual writes a whole header on one line, as in
 * `MPAR body, <LB0:64, VS8>, T#1, [a0], ->T<512B>`. These are its words, and
 * the instructions that it stands for.
 */
import { blockKinds } from "../blocks/block-kinds.ts";
import { literal, type Objection } from "../encoding/spelling.ts";
import { layouts } from "../families/descriptors/attributes.ts";
import {
  tileInput,
  tileOutput,
  tileSizes,
} from "../families/descriptors/bindings.ts";
import { queueModes } from "../families/headers.ts";
import { typeSpelling } from "../operands/data-types.ts";
import { ggprSpelling } from "../operands/scalar.ts";

/** The descriptors that a one-line header is made of. */
export const headerParts = {
  control: "B.CATR",
  data: "B.DATR",
  argument: "B.ARG",
  bound: "B.DIM",
  registerBound: "C.B.DIM",
  constantBound: "C.B.DIMI",
  tiles: "B.IOT",
  registers: "B.IOR",
  dependencies: "B.IOD",
  body: "B.TEXT",
} as const;

/** A choice that a word between the angle brackets makes. */
export interface HeaderSetting {
  /** What an error calls it. A header makes one choice for each subject. */
  readonly subject: string;
  readonly words: readonly string[];
  /** What an error lists, where the words are too many. */
  readonly choices?: readonly string[];
  /** The instruction that takes the word as an operand. */
  readonly goesTo: "start" | (typeof headerParts)[keyof typeof headerParts];
  /** Words that state the default, and that no instruction takes. */
  readonly silent?: readonly string[];
  /** Whether it may also be the mnemonic's suffix, or the first operand. */
  readonly mayLead?: boolean;
}

export interface OneLineHeader {
  /** The mnemonic of its BSTART. */
  readonly start: string;
  /** By dimension, the labels that a bound may have. */
  readonly boundLabels: readonly (readonly string[])[];
  /** The label of a later bound, which gives LB0 instead if nothing else does. */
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
      goesTo: headerParts.control,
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
  layout: layouts,
  type: typeSpelling,
} as const;

/** How many inputs each descriptor holds. Each has room for one output. */
export const descriptorInputs = { tiles: 2, registers: 3 } as const;

/**
 * A descriptor's inputs and its output stand far apart in a one-line header.
 * These of its bytes lead back to each in the source, and the first to both.
 * In a tile operation, both sides of BSTART are its type. The inputs of B.DATR
 * and B.ARG are the layout, and the output is the second type.
 */
export const sideBytes = { inputs: 1, output: 2 } as const;

export type Side = keyof typeof sideBytes;
