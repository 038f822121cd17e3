/**
 * The manual writes a whole header on one line, as in
 * `MPAR body, <LB0:64, VS8>, T#1, [a0], ->T<512B>`. These are its words, and
 * the instructions that it stands for.
 */
import { blockKinds } from "./block-kinds.ts";
import {
  tileInput,
  tileOutput,
  tileSizes,
} from "./families/descriptors/bindings.ts";
import { queueModes } from "./families/headers.ts";
import type { InstructionSet } from "./instruction-set.ts";
import { ggprSpelling } from "./operands/scalar.ts";
import type { Syntax } from "./syntax.ts";

/** A choice that a word between the angle brackets makes. */
export interface HeaderSetting {
  /** What an error calls it. */
  readonly subject: string;
  readonly words: readonly string[];
  /** The instruction that takes the word as an operand. */
  readonly goesTo: "start" | "B.CATR";
  /** A word that states the default, and that no instruction takes. */
  readonly silent?: string;
}

export interface OneLineHeader {
  /** The mnemonic of its BSTART. */
  readonly start: string;
  /** By dimension, the labels that a bound may have. */
  readonly boundLabels: readonly (readonly string[])[];
  readonly settings: readonly HeaderSetting[];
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
      goesTo: "B.CATR",
      silent: "MR",
    },
  ],
};

/** By mnemonic, in lower case. */
export const oneLineHeaders: ReadonlyMap<string, OneLineHeader> = new Map(
  Object.values(blockKinds)
    .filter(({ model }) => model === "lanes")
    .map(({ name }) => [
      name.toLowerCase(),
      { ...laneHeader, start: `BSTART.${name}` },
    ]),
);

/** The words of B.IOT and B.IOR, which a one-line header shares. */
export const bindingWords = {
  register: ggprSpelling("RegSrc0"),
  inputTile: tileInput(0),
  outputTile: tileOutput,
  size: tileSizes,
} as const;

/** How many inputs each descriptor holds. Each has room for one output. */
export const descriptorInputs = { "B.IOT": 2, "B.IOR": 3 } as const;

/** B17, and the most that C.B.DIMI holds. */
export const boundLimits = { largest: 0xffff, compressed: 0xff } as const;

/**
 * A descriptor's inputs and its output stand far apart in a one-line header.
 * These of its bytes lead back to each in the source, and the first to both.
 */
export const sideBytes = { inputs: 1, output: 2 } as const;

export type Side = keyof typeof sideBytes;

/** Whether a mnemonic names a tile operation, with or without a suffix: `TLOAD.ND2ZN`. */
export function isTileOperation(
  { forms }: InstructionSet,
  mnemonic: string,
): boolean {
  const [stem = ""] = mnemonic.split(".");
  const namesIt = (syntax: Syntax): boolean =>
    syntax.kind === "word"
      ? syntax.spelling.read(stem)?.Function !== undefined
      : "items" in syntax && syntax.items.some(namesIt);
  return forms.some(
    ({ role, syntax }) => role.kind === "header" && namesIt(syntax),
  );
}
