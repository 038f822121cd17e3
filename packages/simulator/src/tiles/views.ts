/** Matrices as the kernels see them: places in the WebAssembly memory, whether in a tile or in guest memory. */
import {
  type Axis,
  axesOf,
  type DataType,
  type Matrix,
  offsetOn,
  type Shape,
} from "@linx/isa";

/** Element (i, j) starts `offsetOn(row, i) + offsetOn(column, j)` bits after byte `base`. */
export interface View {
  readonly base: number;
  readonly bits: number;
  readonly row: Axis;
  readonly column: Axis;
}

/** Each position is `step` bits after the one before. A step of 0 repeats one element. */
export function stepping(step: number): Axis {
  return { run: 1, inner: 0, outer: step };
}

export function viewOf(matrix: Matrix, base: number): View {
  const { bits } = matrix.type;
  const { row, column } = axesOf(matrix);
  const inBits = ({ run, inner, outer }: Axis): Axis => ({
    run,
    inner: inner * bits,
    outer: outer * bits,
  });
  return { base, bits, row: inBits(row), column: inBits(column) };
}

/** By rows, with no gaps. */
export function denseView(
  { bits }: DataType,
  { columns }: Shape,
  base: number,
): View {
  return { base, bits, row: stepping(columns * bits), column: stepping(bits) };
}

/** The first column at every j, or the first row at every i. */
export function repeating(view: View, vector: "column" | "row"): View {
  return { ...view, [vector]: stepping(0) };
}

export function transposed(view: View): View {
  return { ...view, row: view.column, column: view.row };
}

/** What lies from (i, j) on, which must start a byte and a fractal. */
export function from(view: View, i: number, j: number): View {
  return { ...view, base: view.base + bitOf(view, i, j) / 8 };
}

export function bitOf({ row, column }: View, i: number, j: number): number {
  return offsetOn(row, i) + offsetOn(column, j);
}
