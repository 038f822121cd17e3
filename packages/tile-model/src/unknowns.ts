/**
 * Before a run, a dimension in a register may be unknown. The planner uses NaN for it.
 * Arithmetic spreads NaN to whatever depends on it, and every comparison with NaN is
 * false. So `rows > room` reports nothing for unknown rows, but `!(rows <= room)` would:
 * always test for the fault. These functions do so for equality and divisibility.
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
