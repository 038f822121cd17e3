/**
 * Before a run, a dimension in a register may be unknown. It is then NaN, which
 * spreads to exactly the rows, columns and sizes that depend on it, and of which
 * no `<` or `>` holds. So one planner serves the validator and the simulator, as
 * long as each of its tests asks whether something is wrong, never whether it is
 * right. These are the tests for which that is easy to miss.
 */
import { bytesOf, type Matrix } from "@linx/isa";

export const unknownCount = Number.NaN;

export function mayEqual(a: number, b: number): boolean {
  return !(a < b || a > b);
}

export function mayBeMultiple(count: number, unit: number): boolean {
  return mayEqual(count % unit, 0);
}

export function hasUnknowns({ valid, extent }: Matrix): boolean {
  return Number.isNaN(
    valid.rows + valid.columns + extent.rows + extent.columns,
  );
}

export function knownOr(count: number, standIn: number): number {
  return Number.isNaN(count) ? standIn : count;
}

/** The bytes that a matrix needs, unless an unknown dimension is zero. */
export function leastBytesOf(matrix: Matrix): number {
  const { extent, fractal } = matrix;
  const rows = knownOr(extent.rows, fractal.rows);
  const columns = knownOr(extent.columns, fractal.columns);
  return bytesOf({ ...matrix, extent: { rows, columns } });
}

export function countText(count: number): string {
  return Number.isNaN(count) ? "?" : `${count}`;
}
