/**
 * Whether a block reads a tile as what it holds. Names of layouts do not decide
 * that: it does if each element that it reads lies where it looks for it.
 */
import {
  type Axis,
  axesOf,
  type DataType,
  isInteger,
  isUnsigned,
  type Matrix,
  maskType,
  offsetOn,
  type Shape,
} from "@linx/isa";
import type { Holding } from "./facts.ts";
import { hasUnknowns, knownOr, mayEqual } from "./unknowns.ts";

/**
 * The last four are legal, or may be. `unproven` is another layout, where a dimension
 * that is not known may hide the difference. In `fractals` a block takes their bytes
 * for numbers by rows, and in `mask` it takes for bits what seems to have a byte for each.
 */
export type Misreading =
  "type" | "layout" | "shape" | "unproven" | "fractals" | "mask" | "padding";

export function isLegal(fault: Misreading): boolean {
  return fault !== "type" && fault !== "layout" && fault !== "shape";
}

/**
 * What the reader cares about. `bytes` takes any layout, `bits` any type of the
 * width, and `vector` nothing but one row or column.
 */
export type Interest = "bytes" | "bits" | "numbers" | "vector";

export function misreadingOf(
  wanted: Matrix,
  held: Holding,
  interest: Interest,
): Misreading | undefined {
  if (wanted.valid.rows === 0 || wanted.valid.columns === 0) return undefined;
  if (takesBytes(wanted, held, interest)) return doubtOfBytes(wanted, held);
  if (!suits(wanted.type, held.type, interest)) return "type";
  if (interest !== "vector" && isFlattening(wanted, held)) return undefined;

  const isSameSort =
    wanted.layout === held.layout &&
    wanted.fractal.columns === held.fractal.columns;
  if (!liesAlike(wanted, held)) return isSameSort ? "shape" : "layout";
  if (!isSameSort && !usuallyLiesAlike(wanted, held)) return "unproven";
  if (interest === "vector" && !isVector(held.valid)) return "shape";
  if (!covers(held.extent, wanted.valid)) return "shape";
  return held.isPadded || covers(held.valid, wanted.valid)
    ? undefined
    : "padding";
}

const countOf = ({ rows, columns }: Shape): number => rows * columns;
const isVector = ({ rows, columns }: Shape): boolean =>
  !(rows > 1 && columns > 1);
const covers = (outer: Shape, inner: Shape): boolean =>
  !(inner.rows > outer.rows || inner.columns > outer.columns);

function takesBytes(
  wanted: Matrix,
  held: Holding,
  interest: Interest,
): boolean {
  if (wanted.type === maskType)
    return held.type !== maskType && isInteger(held.type);
  if (held.type === maskType) return isUnsigned(wanted.type);
  if (interest !== "bytes") return false;

  return wanted.type.bits === held.type.bits
    ? held.layout !== "ND"
    : [wanted.type, held.type].some(isUnsigned);
}

function doubtOfBytes(wanted: Matrix, held: Holding): Misreading | undefined {
  if (wanted.type === maskType) {
    const isOneEach = countOf(held.valid) === countOf(wanted.valid);
    return isOneEach && countOf(wanted.valid) > 1 ? "mask" : undefined;
  }

  const isScrambled =
    held.fractal.rows > 1 &&
    !isUnsigned(wanted.type) &&
    !usuallyLiesAlike(wanted, held);
  return isScrambled ? "fractals" : undefined;
}

function suits(wanted: DataType, held: DataType, interest: Interest): boolean {
  if (wanted.bits !== held.bits) return false;
  if (wanted === held || interest === "bytes" || interest === "bits")
    return true;

  // TF32 and HF32 are the top bits of an FP32.
  const areSingles =
    wanted.bits === 32 && !isInteger(wanted) && !isInteger(held);
  return areSingles || isUnsigned(held);
}

/** Between two matrices that are no vectors, another shape is most likely LB0 and LB1 exchanged. */
function isFlattening(wanted: Matrix, held: Matrix): boolean {
  const isDense = ({ layout, valid, extent }: Matrix): boolean =>
    layout === "ND" &&
    (mayEqual(valid.rows, 1) || mayEqual(valid.columns, extent.columns));
  if (!isDense(wanted) || !isDense(held)) return false;

  const [needed, there] = [countOf(wanted.valid), countOf(held.valid)];
  return isVector(held.valid)
    ? !(needed > there)
    : isVector(wanted.valid) && mayEqual(needed, there);
}

function liesAlike(wanted: Matrix, held: Matrix): boolean {
  const agree = (a: Axis, b: Axis, count: number): boolean => {
    // Both repeat themselves within this many positions.
    const last = Math.min(count - 1, Math.max(a.run, b.run));
    for (let n = 1; n <= last; n++) {
      if (!mayEqual(offsetOn(a, n), offsetOn(b, n))) return false;
    }
    return true;
  };

  const [a, b] = [axesOf(wanted), axesOf(held)];
  return (
    agree(a.row, b.row, wanted.valid.rows) &&
    agree(a.column, b.column, wanted.valid.columns)
  );
}

/** Whole fractals of every type. */
const usualCount = 64;

/** Takes what is unknown of each matrix to be as large as the other, or else of a usual size. */
function usuallyLiesAlike(wanted: Matrix, held: Matrix): boolean {
  const filledIn = (shape: Shape, from: Shape): Shape => ({
    rows: knownOr(shape.rows, knownOr(from.rows, usualCount)),
    columns: knownOr(shape.columns, knownOr(from.columns, usualCount)),
  });
  const usual = (matrix: Matrix, other: Matrix): Matrix => {
    if (!hasUnknowns(matrix)) return matrix;
    const extent = filledIn(matrix.extent, other.extent);
    return { ...matrix, extent, valid: filledIn(matrix.valid, extent) };
  };
  return liesAlike(usual(wanted, held), usual(held, wanted));
}
