/** What the specification says of one tile operation. */
import type { Expression } from "../meaning/meaning.ts";
import type { Attribute, DataAttributes } from "./attributes.ts";
import type { DataType } from "./data-types.ts";
import type { Elements } from "./elements.ts";
import type { Shape } from "./layouts.ts";
import type { Match, ResultRole, SourceRole } from "./operands.ts";

export interface TileOperation {
  readonly name: string;
  readonly summary: string;
  /** The kind of its block. */
  readonly engine: "TMA" | "CUBE" | "TEPL";
  /** By a dialect's `selectorColumn`, the Function of its BSTART plus 32 times its Mode. */
  readonly selectors: { readonly manual?: number; readonly catalog?: number };
  /** What BSTART may name. */
  readonly types: readonly DataType[];
  /** What B.DATR may name, given what BSTART does. */
  readonly secondTypes?: (first: DataType) => readonly DataType[];
  readonly attributes: readonly Attribute[];
  /** The names of the layout changes that it takes, if it takes any. */
  readonly layouts?: readonly string[];
  /** What LB0, LB1 and LB2 are to it. */
  readonly bounds: readonly Bound[];
  /** Set where they count pairs of a 4-bit type, if the dialect's `packedBounds` agrees. */
  readonly countsBytes?: true;
  /** Its source tiles, in order. */
  readonly sources: readonly SourceRole[];
  /** How many tiles may stand for its one source. */
  readonly repeats?: number;
  /** `numbers` unless given. */
  readonly match?: Match;
  /** `matrix` unless given. */
  readonly result?: ResultRole;
  readonly outputs: Outputs;
  /** What its B.IOR gives, in order. */
  readonly registers: readonly RegisterRole[];
  readonly work: TileWork;
}

interface Outputs {
  readonly least: number;
  readonly most: number;
  /** Set where the one output is ACC. Others go to T, U, M or N. */
  readonly isAccumulator?: true;
  /** Set where they are equal parts of one matrix. */
  readonly areParts?: true;
  /** Set where one too many is only ignored. */
  readonly areIgnored?: true;
}

// biome-ignore format: a line per sort
export type Bound =
  | "valid columns" | "valid rows" | "columns" | "rows"
  | "M" | "N" | "K";

export type RegisterRole = "base" | "stride" | "scalar" | "scale";

export const optionalRegisters: readonly RegisterRole[] = ["stride", "scale"];

/** LB0 to LB2, with a default for each that is not given, and the valid area that they describe. */
export function dimensionsOf(
  { bounds: roles }: TileOperation,
  given: readonly (number | undefined)[],
): { readonly bounds: [number, number, number]; readonly valid: Shape } {
  const [first = 1, second = 1, third] = given.slice(0, roles.length);
  const hasRowsFirst = roles[0] === "M" || roles[0] === "rows";
  const [rows, columns] = hasRowsFirst ? [first, second] : [second, first];
  return {
    bounds: [first, second, third ?? (roles[2] === "K" ? 1 : first)],
    valid: { rows, columns },
  };
}

export interface ElementContext extends Elements {
  readonly type: DataType;
  readonly attributes: DataAttributes;
}

/** One element of the result, from those of the sources, and then the scalar. */
export type ElementMeaning = (
  context: ElementContext,
  a: Expression,
  b: Expression,
  c: Expression,
) => Expression;

/** `reduce` folds each row into one column, or each column into one row, from its start. */
export interface ElementWork {
  readonly kind: "elements" | "reduce";
  readonly meaning: ElementMeaning;
}

export interface ProductWork {
  readonly kind: "product";
  /** Whether only the first row of the left matrix counts. */
  readonly isVector: boolean;
  readonly isScaled: boolean;
  /** What each sum starts from. A bias that it does not start from is added last. */
  readonly start: "zero" | "bias" | "accumulator";
}

/** What no expression suits. The simulator has a case for each. */
// biome-ignore format: a line per engine
export type TileIntrinsic =
  | "load" | "store" | "move" | "copy" | "gather" | "scatter"
  | "drain"
  | "gatherRows" | "scatterRows" | "transpose" | "reshape" | "histogram"
  | "save" | "restore";

export type TileWork =
  ElementWork | ProductWork | { readonly kind: TileIntrinsic };

/** Whether it reads ACC, which no descriptor says. */
export function readsAccumulator({ work }: TileOperation): boolean {
  return (
    work.kind === "drain" ||
    (work.kind === "product" && work.start === "accumulator")
  );
}
