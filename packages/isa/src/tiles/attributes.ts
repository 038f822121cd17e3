/** What B.DATR and B.ARG say of a tile block's data. */
import type { Rounding } from "../meaning/meaning.ts";
import type { DataType } from "./data-types.ts";
import type { LayoutChange } from "./layouts.ts";

/** By code, as the next two are. */
export const paddings = ["Zero", "Max", "Min", "Null"] as const;
export const comparisons = ["EQ", "NE", "LT", "GT", "LE", "GE"] as const;

// biome-ignore format: a table
export const roundings: readonly (readonly [words: string, mode: Rounding])[] = [
  ["NONE|RNONE", "nearestEven"],
  ["RNE",        "nearestEven"],
  ["RTZ",        "towardZero"],
  ["RDN",        "down"],
  ["RUP",        "up"],
  ["RNA",        "nearestAway"],
  ["RTO",        "toOdd"],
  ["RHB",        "nearestUp"],
];

export type Padding = (typeof paddings)[number];
export type TileComparison = (typeof comparisons)[number];

/** Each is absent while it has its default: NORM, no type, Null, EQ, NONE, and off. */
export interface DataAttributes {
  readonly layout?: LayoutChange;
  readonly canon?: true;
  /** Of the result, or of a product's right matrix. */
  readonly type?: DataType;
  readonly padding?: Exclude<Padding, "Null">;
  readonly comparison?: TileComparison;
  readonly rounding?: Rounding;
  readonly saturate?: true;
}

export type Attribute = keyof DataAttributes;

/** What an error calls each. */
export const attributeNames: Readonly<Record<Attribute, string>> = {
  layout: "layout change",
  canon: "`.canon`",
  type: "second type",
  padding: "padding",
  comparison: "comparison",
  rounding: "rounding mode",
  saturate: "saturation",
};

/** THISTOGRAM's byte number shares the bits of the padding. */
export function histogramByteOf({ padding }: DataAttributes): number {
  return paddings.indexOf(padding ?? "Null");
}
