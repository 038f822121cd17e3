/** What the specification says of one tile operation. */
import type { Expression } from "../meaning.ts";
import type { Attribute, DataAttributes } from "./attributes.ts";
import type { DataType } from "./data-types.ts";
import type { Elements } from "./elements.ts";

export interface TileOperation {
  readonly name: string;
  readonly summary: string;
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
  /** Its source tiles, in order. TSTORE and ERCOV may repeat their one. */
  readonly sources: readonly SourceRole[];
  readonly outputs: { readonly least: number; readonly most: number };
  /** What its B.IOR gives, in order. */
  readonly registers: readonly RegisterRole[];
  readonly work: TileWork;
}

// biome-ignore format: a line per sort
export type Bound =
  | "valid columns" | "valid rows" | "columns" | "rows"
  | "M" | "N" | "K";

/** A `column` or a `row` is repeated across the matrix. */
// biome-ignore format: a line per engine
export type SourceRole =
  | "matrix" | "offsets" | "mask"
  | "left matrix" | "left scales" | "right matrix" | "right scales" | "bias"
  | "column" | "row" | "indices" | "filter" | "state";

export type RegisterRole = "base" | "stride" | "scalar" | "scale";

export const optionalRegisters: readonly RegisterRole[] = ["stride", "scale"];

/** How many tiles TLOAD splits a matrix into, and TSTORE joins, at most. */
export const mostParts = 8;

/** How many tiles ESAVE and ERCOV name at most: one for registers, and one for each output tile. */
export const mostSavedTiles = 5;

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

export interface ElementWork {
  readonly kind: "elements";
  readonly meaning: ElementMeaning;
  /** The result has the sources' type unless this says otherwise. */
  readonly gives?: "mask" | "second type";
}

/** Folds each row into one column, or each column into one row, from its start. */
export interface ReductionWork {
  readonly kind: "reduce";
  readonly gives: "column" | "row";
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

/** What no expression suits. The validator and the simulator have a case for each. */
// biome-ignore format: a line per engine
export type TileIntrinsic =
  | "load" | "store" | "move" | "copy" | "gather" | "scatter"
  | "drain"
  | "gatherRows" | "scatterRows" | "transpose" | "reshape" | "histogram"
  | "save" | "restore";

export type TileWork =
  ElementWork | ReductionWork | ProductWork | { readonly kind: TileIntrinsic };

/** Whether it reads ACC, which no descriptor says. */
export function readsAccumulator({ work }: TileOperation): boolean {
  return (
    work.kind === "drain" ||
    (work.kind === "product" && work.start === "accumulator")
  );
}
