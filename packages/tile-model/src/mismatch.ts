/**
 * Whether a block reads a tile as what it holds. The test compares addresses, not the
 * names of layouts: each element that is read must lie where the block looks for it.
 * A 16 x 16 FP16 tile is one fractal, so it passes as ND and as Nz. A 16 x 32 one does not.
 */
import {
  type Axis,
  axesOf,
  type DataType,
  isInteger,
  isUnsigned,
  type Match,
  type Matrix,
  maskType,
  offsetOn,
  type Shape,
} from "@linx/isa";
import type { StoredMatrix } from "./facts.ts";
import { hasUnknowns, knownOr, mayEqual } from "./unknowns.ts";

export type Mismatch =
  | "type"
  | "layout"
  | "shape"
  /** Another layout, though some values of an unknown dimension would make the two agree. */
  | "unproven"
  /** The bytes of fractals are taken for numbers by rows. */
  | "fractals"
  /** A tile with an element for each bit is read as a mask. */
  | "mask"
  /** Elements outside the valid area are read. */
  | "padding";

/** The mismatches that are errors. The others are warnings. */
export const illegalMismatches: readonly Mismatch[] = [
  "type",
  "layout",
  "shape",
  "fractals",
  "mask",
];

export function mismatchOf(
  wanted: Matrix,
  held: StoredMatrix,
  match: Match,
): Mismatch | undefined {
  if (wanted.valid.rows === 0 || wanted.valid.columns === 0) return undefined;
  if (takesBytes(wanted, held, match)) return warningForBytes(wanted, held);
  if (!suits(wanted.type, held.type, match)) return "type";
  if (match !== "vector" && isFlattening(wanted, held)) return undefined;

  const isSameSort =
    wanted.layout === held.layout &&
    wanted.fractal.columns === held.fractal.columns;
  if (!liesAlike(wanted, held)) return isSameSort ? "shape" : "layout";
  if (!isSameSort && !usuallyLiesAlike(wanted, held)) return "unproven";
  if (match === "vector" && !isVector(held.valid)) return "shape";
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

function takesBytes(wanted: Matrix, held: StoredMatrix, match: Match): boolean {
  if (wanted.type === maskType)
    return held.type !== maskType && isInteger(held.type);
  if (held.type === maskType) return isUnsigned(wanted.type);
  if (match !== "bytes") return false;

  return wanted.type.bits === held.type.bits
    ? held.layout !== "ND"
    : [wanted.type, held.type].some(isUnsigned);
}

function warningForBytes(
  wanted: Matrix,
  held: StoredMatrix,
): Mismatch | undefined {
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

function suits(wanted: DataType, held: DataType, match: Match): boolean {
  if (wanted.bits !== held.bits) return false;
  if (wanted === held || match === "bytes" || match === "bits") return true;

  // TF32 and HF32 are the top bits of an FP32.
  const areSingles =
    wanted.bits === 32 && !isInteger(wanted) && !isInteger(held);
  return areSingles || isUnsigned(held);
}

/** Whether a dense matrix is read as one row or column, or the reverse. Any other change of shape is a mistake. */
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
    // Each axis is periodic, so the first period decides.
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

/** A count of rows or columns that makes whole fractals in every type. */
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
