/** Matrices as the kernels see them: places in the WebAssembly memory, whether in a tile or in guest memory. */
import {
  type Axes,
  type Axis,
  accumulatorFractal,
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

/** A block in a loop asks for the same matrices again and again. */
const knownAxes = new WeakMap<Matrix, Axes>();

export function viewOf(matrix: Matrix, base: number): View {
  const { row, column } = knownAxes.get(matrix) ?? axesInBits(matrix);
  return { base, bits: matrix.type.bits, row, column };
}

function axesInBits(matrix: Matrix): Axes {
  const { bits } = matrix.type;
  const { row, column } = axesOf(matrix);
  const inBits = ({ run, inner, outer }: Axis): Axis => ({
    run,
    inner: inner * bits,
    outer: outer * bits,
  });

  const axes = { row: inBits(row), column: inBits(column) };
  knownAxes.set(matrix, axes);
  return axes;
}

/** By rows, with no gaps. */
export function denseView(
  { bits }: DataType,
  { columns }: Shape,
  base: number,
): View {
  return { base, bits, row: stepping(columns * bits), column: stepping(bits) };
}

export const panelWidth = accumulatorFractal.columns;

/** Cut into panels of columns, which follow each other and are each dense. This is how ACC lies. */
export function panelView(
  { bits }: DataType,
  { rows }: Shape,
  base: number,
): View {
  const line = panelWidth * bits;
  const column = { run: panelWidth, inner: bits, outer: rows * line };
  return { base, bits, row: stepping(line), column };
}

/** The first column at every j, or the first row at every i. */
export function repeating(
  { base, bits, row, column }: View,
  vector: "column" | "row",
): View {
  return vector === "row"
    ? { base, bits, row: stepping(0), column }
    : { base, bits, row, column: stepping(0) };
}

export function transposed({ base, bits, row, column }: View): View {
  return { base, bits, row: column, column: row };
}

/** What lies from (i, j) on, which must start a byte. Unless it starts a fractal too, the view holds only to the end of that one. */
export function from(view: View, i: number, j: number): View {
  const { base, bits, row, column } = view;
  return { base: base + bitOf(view, i, j) / 8, bits, row, column };
}

/** Whether two views differ at most in their base. */
export function isAlike(a: View, b: View): boolean {
  return (
    a.bits === b.bits &&
    isSameAxis(a.row, b.row) &&
    isSameAxis(a.column, b.column)
  );
}

function isSameAxis(a: Axis, b: Axis): boolean {
  return a.run === b.run && a.inner === b.inner && a.outer === b.outer;
}

export function bitOf({ row, column }: View, i: number, j: number): number {
  return offsetOn(row, i) + offsetOn(column, j);
}
