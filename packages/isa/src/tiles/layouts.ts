/**
 * Where the elements of a matrix lie in a tile. ND is by rows and DN by columns.
 * The other four cut the matrix into fractals: the first letter orders the
 * fractals and the second the elements of one, Z by rows and N by columns.
 *
 * In all six, an element's place is the sum of a part that depends on its row
 * and a part that depends on its column. So a layout comes down to two axes.
 */
import { type DataType, dataTypes } from "./data-types.ts";

export type TileLayout = "ND" | "DN" | "ZZ" | "ZN" | "NZ" | "NN";

export interface LayoutChange {
  readonly name: string;
  readonly from: TileLayout;
  readonly to: TileLayout;
}

/** By code. 16 is reserved. */
// biome-ignore format: a line per source layout
export const layoutChanges: readonly (LayoutChange | undefined)[] = [
  "NORM",
  "ND2DN", "ND2ZZ", "ND2ZN", "ND2NZ", "ND2NN",
  "DN2ND", "DN2ZZ", "DN2ZN", "DN2NZ", "DN2NN",
  "ZZ2ND", "ZZ2DN", "ZZ2ZN", "ZZ2NZ", "ZZ2NN", undefined,
  "ZN2ND", "ZN2DN", "ZN2ZZ", "ZN2NZ", "ZN2NN",
  "NN2ND", "NN2DN", "NN2ZZ", "NN2ZN", "NN2NZ",
  "NZ2ND", "NZ2DN", "NZ2ZZ", "NZ2ZN", "NZ2NN",
].map((name) => (name === undefined ? undefined : changeNamed(name)));

/** NORM changes nothing, and counts rows as if both sides were ND. */
function changeNamed(name: string): LayoutChange {
  const [from, to] = name === "NORM" ? ["ND", "ND"] : name.split("2");
  return { name, from: from as TileLayout, to: to as TileLayout };
}

export const noChange = layoutChanges[0] as LayoutChange;

export interface Shape {
  readonly rows: number;
  readonly columns: number;
}

/** A matrix as it lies in a tile. */
export interface Matrix {
  readonly type: DataType;
  readonly layout: TileLayout;
  /** One element, in ND and DN. */
  readonly fractal: Shape;
  /** With the padding. */
  readonly extent: Shape;
  readonly valid: Shape;
}

/** A matrix with no more padding than makes whole fractals. */
export function minimalMatrix(
  type: DataType,
  layout: TileLayout,
  valid: Shape,
  fractal: Shape = fractalOf(layout, type),
): Matrix {
  const extent = {
    rows: Math.ceil(valid.rows / fractal.rows) * fractal.rows,
    columns: Math.ceil(valid.columns / fractal.columns) * fractal.columns,
  };
  return { type, layout, fractal, extent, valid };
}

/** A9.10. */
export const accumulatorFractal: Shape = { rows: 16, columns: 16 };

export function accumulatorMatrix(type: DataType, valid: Shape): Matrix {
  return minimalMatrix(type, "NZ", valid, accumulatorFractal);
}

/** How many elements along K share one scale in an MX product. */
export const scaleBlock = 32;

/** A9.8 and A9.9: 16 lines of 32 bytes. A fractal of MX scales has 16 lines of two. */
export function fractalOf(layout: TileLayout, type: DataType): Shape {
  if (layout === "ND" || layout === "DN") return { rows: 1, columns: 1 };

  const isScale = type === dataTypes.E8M0 && layout[0] === layout[1];
  const line = isScale ? 2 : 256 / type.bits;
  return layout[1] === "Z"
    ? { rows: 16, columns: line }
    : { rows: line, columns: 16 };
}

/** Position n is at `floor(n / run) * outer + (n % run) * inner`. */
export interface Axis {
  readonly run: number;
  readonly inner: number;
  readonly outer: number;
}

export interface Axes {
  readonly row: Axis;
  readonly column: Axis;
}

export function offsetOn({ run, inner, outer }: Axis, n: number): number {
  return Math.floor(n / run) * outer + (n % run) * inner;
}

/** In elements. */
export function axesOf({ layout, fractal, extent }: Matrix): Axes {
  const size = fractal.rows * fractal.columns;
  const fractalsByRows = layout === "ND" || layout[0] === "Z";
  const elementsByRows = layout[1] === "Z";

  return {
    row: {
      run: fractal.rows,
      inner: elementsByRows ? fractal.columns : 1,
      outer: fractalsByRows ? fractal.rows * extent.columns : size,
    },
    column: {
      run: fractal.columns,
      inner: elementsByRows ? 1 : fractal.rows,
      outer: fractalsByRows ? size : fractal.columns * extent.rows,
    },
  };
}

export function bytesOf({ type, extent }: Matrix): number {
  return Math.ceil((extent.rows * extent.columns * type.bits) / 8);
}

/**
 * The index that advances between neighbouring elements. The two elements of a byte
 * differ in it, and TLOAD and TSTORE split a matrix in memory along it.
 */
export function innerAxisOf(layout: TileLayout): keyof Shape {
  return layout === "ND" || layout[1] === "Z" ? "columns" : "rows";
}

/** A matrix of pairs as a matrix of their elements: 16 x 32 pairs in ND are 16 x 64 elements. */
export function unpacked<Packed extends Matrix>(matrix: Packed): Packed {
  const { type, layout, extent, valid } = matrix;
  if (!type.pairOf) return matrix;

  const axis = innerAxisOf(layout);
  const doubled = (shape: Shape): Shape => ({
    ...shape,
    [axis]: 2 * shape[axis],
  });
  return {
    ...matrix,
    type: type.pairOf,
    fractal: fractalOf(layout, type.pairOf),
    extent: doubled(extent),
    valid: doubled(valid),
  };
}
