/**
 * Strided views, as in NumPy: a base address, and for each axis the distance between elements.
 * A view describes a matrix in a tile and one in guest memory alike. FP32 in rows of 8 has a row
 * stride of 256 bits and a column stride of 32. Swapping the two transposes it, and a stride of 0
 * broadcasts. In a fractal layout an axis has two strides: within a fractal, and between fractals.
 *
 * Views are built once for a plan, but its tiles lie elsewhere at each run. So a base is relocatable:
 * above its low 32 bits is the number of the operand from whose start it counts. Number 0 stands
 * for the whole WebAssembly memory.
 */
import {
  type Axes,
  type Axis,
  accumulatorFractal,
  axesOf,
  type DataType,
  type Matrix,
  memoize,
  offsetOn,
  type Shape,
} from "@linx/isa";
import { readBits, writeBits } from "../../state/memory.ts";

/** Element (i, j) starts `offsetOn(row, i) + offsetOn(column, j)` bits after byte `base`. */
export interface View {
  readonly base: number;
  readonly bits: number;
  readonly row: Axis;
  readonly column: Axis;
}

/** Where each operand starts in the WebAssembly memory, in one run. */
export type Bases = Uint32Array;

const operandSpan = 2 ** 32;

export function startOfOperand(operand: number): number {
  return operand * operandSpan;
}

export function operandOfBase(base: number): number {
  return Math.floor(base / operandSpan);
}

export function relocate(base: number, bases: Bases): number {
  return (bases[operandOfBase(base)] as number) + (base % operandSpan);
}

export function relocated(view: View, bases: Bases): View {
  const { base, bits, row, column } = view;
  return { base: relocate(base, bases), bits, row, column };
}

/** An axis with one stride, of `step` bits. A stride of 0 repeats one element. */
export function stepping(step: number): Axis {
  return { run: 1, inner: 0, outer: step };
}

export function viewOf(matrix: Matrix, base: number): View {
  const { row, column } = axesInBits(matrix);
  return { base, bits: matrix.type.bits, row, column };
}

/** Memoised, since a block in a loop asks for the same matrices again and again. */
const axesInBits = memoize((matrix: Matrix): Axes => {
  const { bits } = matrix.type;
  const { row, column } = axesOf(matrix);
  const inBits = ({ run, inner, outer }: Axis): Axis => ({
    run,
    inner: inner * bits,
    outer: outer * bits,
  });

  return { row: inBits(row), column: inBits(column) };
});

/** Row-major, with no gaps. */
export function denseView(
  { bits }: DataType,
  { columns }: Shape,
  base: number,
): View {
  return { base, bits, row: stepping(columns * bits), column: stepping(bits) };
}

export const panelWidth = accumulatorFractal.columns;

/** The layout of ACC: vertical panels of `panelWidth` columns, one after another, each of them row-major. */
export function panelView(
  { bits }: DataType,
  { rows }: Shape,
  base: number,
): View {
  const line = panelWidth * bits;
  const column = { run: panelWidth, inner: bits, outer: rows * line };
  return { base, bits, row: stepping(line), column };
}

/** Broadcasts the first column to all columns, or the first row to all rows. */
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

/**
 * The submatrix whose first element is (i, j), which must start a byte. If that is in the middle of
 * a fractal, the view is valid only up to the end of that fractal.
 */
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

/** The bits of element (i, j), zero-extended. */
export function readElement(
  memory: DataView,
  view: View,
  i: number,
  j: number,
): bigint {
  const [offset, shift] = placeOf(view, i, j);
  if (view.bits >= 8) return readBits(memory, offset, view.bits / 8);
  return BigInt.asUintN(view.bits, BigInt(memory.getUint8(offset) >> shift));
}

export function writeElement(
  memory: DataView,
  view: View,
  i: number,
  j: number,
  value: bigint,
): void {
  const [offset, shift] = placeOf(view, i, j);
  if (view.bits >= 8) {
    writeBits(memory, offset, view.bits / 8, value);
    return;
  }

  const bits = Number(BigInt.asUintN(view.bits, value));
  const others = memory.getUint8(offset) & ~(((1 << view.bits) - 1) << shift);
  memory.setUint8(offset, others | (bits << shift));
}

/** The byte in which an element starts, and the bit within that byte. */
function placeOf(view: View, i: number, j: number): [number, number] {
  const bit = 8 * view.base + bitOf(view, i, j);
  return [Math.floor(bit / 8), bit % 8];
}
