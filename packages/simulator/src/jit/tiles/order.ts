/**
 * Dependence analysis and loop interchange for a mapping.
 *
 * A mapping is defined row by row, but mostly no element depends on another, and any order will
 * do. A kernel's lanes are columns, so the loops are interchanged where rows make better lanes. In
 * a sum of each row, the columns depend on each other, and the lanes must be rows.
 */
import { type Axis, offsetOn, type Shape } from "@linx/isa";
import type { Mapping } from "../../execute/tiles/kernels.ts";
import {
  isAlike,
  repeating,
  transposed,
  type View,
} from "../../execute/tiles/views.ts";
import { chunk } from "../simd/graph.ts";

/** A kernel counts the bits from a view's base in an i32. */
const farthest = 2 ** 31;
const cacheLineBits = 512;

/**
 * The same work, in one row or transposed if that suits SIMD. Undefined if the target overlaps itself, or a view
 * runs backwards.
 */
export function orientedForSimd(mapping: Mapping): Mapping | undefined {
  const { shape, sources, target } = mapping;
  const isRegular =
    isWritable(target, shape) &&
    sources.every((source) => reachOf(source, shape) < farthest);
  if (!isRegular) return undefined;
  if ([target, ...sources].every((view) => isDense(view, shape)))
    return inOneRow(mapping);
  if (vectorScore(mapping, "column") >= vectorScore(mapping, "row"))
    return mapping;

  return {
    ...mapping,
    shape: { rows: shape.columns, columns: shape.rows },
    sources: sources.map(transposed),
    target: transposed(target),
  };
}

/** Whether each row starts where the one before it ends. */
function isDense({ bits, row, column }: View, { columns }: Shape): boolean {
  return (
    column.run === 1 &&
    column.outer === bits &&
    row.run === 1 &&
    row.outer === columns * bits
  );
}

/** Loop coalescing. It also lets tiles of all widths share a kernel. */
function inOneRow(mapping: Mapping): Mapping {
  const { shape, sources, target } = mapping;
  const firstRow = (view: View): View => repeating(view, "row");
  return {
    ...mapping,
    shape: { rows: 1, columns: shape.rows * shape.columns },
    sources: sources.map(firstRow),
    target: firstRow(target),
  };
}

/**
 * Whether a source overlaps the target without being the same view. Elements must then go in their
 * defined order.
 */
export function sourcesAlias({ shape, sources, target }: Mapping): boolean {
  return sources.some((source) => {
    if (source.base === target.base) return !isAlike(source, target);

    const lower = source.base < target.base ? source : target;
    return reachOf(lower, shape) > 8 * Math.abs(source.base - target.base);
  });
}

export function repeats({ inner, outer }: Axis): boolean {
  return inner === 0 && outer === 0;
}

/** Whether the elements lie side by side, `count` at a time. */
export function isContiguous(axis: Axis, bits: number, count = chunk): boolean {
  const { run, inner, outer } = axis;
  return run === 1 ? outer === bits : run >= count && inner === bits;
}

/** Whether SIMD can reach the elements. Those of less than a byte must lie four to an aligned field. */
export function hasChunks({ bits, row, column }: View): boolean {
  if (bits >= 8) return true;

  const steps = [row.inner, row.outer, column.run > 1 ? column.outer : 0];
  return (
    isContiguous(column, bits) &&
    steps.every((step) => step % (chunk * bits) === 0)
  );
}

/** Whether each element is in a cache line of its own. */
export function isFarApart({ run, inner, outer }: Axis): boolean {
  return (run === 1 ? outer : inner) >= cacheLineBits;
}

/** How well the positions of an axis serve as lanes. A scattered store costs more than a load. */
function vectorScore(
  { shape, sources, target }: Mapping,
  axis: "row" | "column",
): number {
  const count = axis === "row" ? shape.rows : shape.columns;
  if (count < chunk || repeats(target[axis])) return -1 / count;

  let points = isContiguous(target[axis], target.bits) ? 1.5 : 0;
  for (const source of sources)
    if (isContiguous(source[axis], source.bits)) points += 1;
  return points;
}

/** Whether no two elements overlap, apart from those along one repeating axis, as in a reduction. */
function isWritable(view: View, shape: Shape): boolean {
  const { row, column } = view;
  const strides = [
    ...stridesOf(row, repeats(row) ? 1 : shape.rows),
    ...stridesOf(column, repeats(column) && !repeats(row) ? 1 : shape.columns),
  ].filter(({ count }) => count > 1);

  // That holds if each stride steps over all that the shorter ones reach.
  let reach = view.bits;
  for (const { step, count } of strides.sort((a, b) => a.step - b.step)) {
    if (step < reach) return false;
    reach += step * (count - 1);
  }
  return reach < farthest;
}

function stridesOf(
  { run, inner, outer }: Axis,
  count: number,
): { readonly step: number; readonly count: number }[] {
  return [
    { step: inner, count: Math.min(run, count) },
    { step: outer, count: Math.ceil(count / run) },
  ];
}

/** How many bits a view spans from its base, or Infinity if it runs backwards. */
function reachOf({ bits, row, column }: View, shape: Shape): number {
  if (Math.min(row.outer, column.outer) < 0) return Infinity;
  return (
    offsetOn(row, shape.rows - 1) + offsetOn(column, shape.columns - 1) + bits
  );
}
