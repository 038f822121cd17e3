/** What is remembered of a tile beside its bytes, by the simulator and by the validator alike. */
import type { Matrix, Shape } from "@linx/isa";
import { countText } from "./unknowns.ts";

export interface StoredMatrix extends Matrix {
  /** Whether what lies outside the valid area is specified. */
  readonly isPadded: boolean;
}

export interface TileContents {
  /** In bytes. */
  readonly size: number;
  /** Absent in a tile that is only bytes, as one that a separated body made is. */
  readonly holds?: StoredMatrix;
  /** The width of the stores that filled such a tile, if they have one width. */
  readonly storedBits?: number;
}

export interface TileFacts extends TileContents {
  /** The address of the block that made it. */
  readonly producer: number;
}

/** What a tile block finds when it starts. Before a run, any of it may be unknown. */
export interface TileContext {
  /** LB0 to LB2. One that the header does not set, or that is not known, is a gap. */
  readonly bounds: readonly (number | undefined)[];
  readonly sources: readonly (TileFacts | undefined)[];
  readonly accumulator?: TileFacts;
}

export function shapeText({ rows, columns }: Shape): string {
  return `${countText(rows)}x${countText(columns)}`;
}

/** `16x30 FP16 in ND (16x32 in all)`. */
export function matrixText(matrix: Matrix): string {
  const { type, layout, valid, extent, fractal } = matrix;
  const parts = [
    fractal.rows > 1 && `${shapeText(fractal)} fractals`,
    shapeText(extent) !== shapeText(valid) && `${shapeText(extent)} in all`,
  ].filter(Boolean);
  const details = parts.length > 0 ? ` (${parts.join(", ")})` : "";
  return `${shapeText(valid)} ${type.name} in ${layout}${details}`;
}
