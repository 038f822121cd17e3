/**
 * The work of a tile block in physical quantities: requests, bytes and multiply-adds. `--stats`
 * adds them up, and the timing model turns them into cycles.
 */
import { alignUp } from "@linx/elf";
import {
  accumulatorFractal,
  bytesOf,
  fractalOf,
  type Matrix,
  memoize,
  minimalMatrix,
  type ProductWork,
  type Shape,
  type SourceRole,
  tileLimits,
} from "@linx/isa";
import { rolesOf } from "@linx/tile-model";
import type { MemoryRegion } from "../../execute/tiles/regions.ts";
import type { Task } from "../../execute/tiles/task.ts";
import type { Traffic } from "./traffic.ts";

/** Between memory and tiles. */
export interface Transfer {
  readonly kind: "load" | "store";
  /** Absent in a gather or a scatter. */
  readonly region?: MemoryRegion;
  readonly requests: number;
  /** Those in memory, and those in the tiles, with their padding or their offsets. */
  readonly bytes: number;
  readonly tileBytes: number;
  /** What `tileBytes` would be in the smallest tiles that hold the data. */
  readonly fittedTileBytes: number;
}

export type ProductShape = readonly [m: number, n: number, k: number];

export interface Product {
  readonly kind: "product";
  /** In whole fractals. */
  readonly shape: ProductShape;
  /** What is left without the padding of the factors. */
  readonly useful: ProductShape;
  /** How much of K a fractal of the left factor holds. */
  readonly depthUnit: number;
  readonly isScaled: boolean;
}

/** A pass over the elements of tiles. `drain` is ACCCVT, and `move` changes a layout. */
export interface Sweep {
  readonly kind: "drain" | "move" | "elements";
  readonly elements: number;
  readonly sources: number;
  /** Of its largest tile. */
  readonly bytes: number;
}

/** A copy of a whole tile moves no data: it only gives the tile another name. */
export type TileWork = Transfer | Product | Sweep | { readonly kind: "rename" };

/** `traffic` has been shown the block's accesses. */
export function tileWorkOf(task: Task, traffic: Traffic): TileWork {
  const { work } = task.plan.operation;
  // biome-ignore format: a table
  switch (work.kind) {
    case "load": case "store": return strided(task, work.kind, traffic);
    case "gather":             return indexed(task, "load", traffic);
    case "scatter":            return indexed(task, "store", traffic);
    case "product":            return productOf(task);
    case "copy":               return { kind: "rename" };
    case "drain":              return sweep(task, "drain");
    case "move": case "save": case "restore":
      return sweep(task, "move");
    case "elements": case "reduce": case "transpose": case "reshape":
    case "gatherRows": case "scatterRows": case "histogram":
      return sweep(task, "elements");
  }
}

export function multiplyAddsOf([m, n, k]: ProductShape): number {
  return m * n * k;
}

/** A product's shape in whole fractals. */
export function paddedShape(
  [m, n, k]: ProductShape,
  depthUnit: number,
): ProductShape {
  const { rows, columns } = accumulatorFractal;
  return [alignUp(m, rows), alignUp(n, columns), alignUp(k, depthUnit)];
}

/** A load writes all of its tiles. A store reads only their valid rows. */
function strided(
  { plan }: Task,
  kind: Transfer["kind"],
  { region, lines, bytes }: Traffic,
): Transfer {
  const isLoad = kind === "load";
  let [tileBytes, fittedTileBytes] = [0, 0];
  for (const matrix of isLoad ? plan.outputs : plan.sources) {
    if (!matrix) continue;
    const size = isLoad ? bytesOf(matrix) : bytesOfValidRows(matrix);
    tileBytes += size;
    fittedTileBytes += Math.min(size, smallestTileFor(matrix));
  }
  return { kind, region, requests: lines, bytes, tileBytes, fittedTileBytes };
}

function indexed(
  task: Task,
  kind: Transfer["kind"],
  { coalescedLines: requests, bytes }: Traffic,
): Transfer {
  const tileBytes = largestOf(task, bytesOfValidRows);
  return { kind, requests, bytes, tileBytes, fittedTileBytes: tileBytes };
}

/** A tile holds whole fractals, and its size is a power of two. */
function smallestTileFor({ type, layout, valid, fractal }: Matrix): number {
  const bytes = bytesOf(minimalMatrix(type, layout, valid, fractal));
  return Math.max(2 ** Math.ceil(Math.log2(bytes)), tileLimits.smallest);
}

export const productOf = memoize((task: Task): Product => {
  const { isScaled } = task.plan.operation.work as ProductWork;
  const roles = rolesOf(task.plan);
  /** The part of a factor that its maker filled, which the product may read beyond. */
  const filled = (role: SourceRole): Shape => {
    const index = roles.indexOf(role);
    return (task.contents[index]?.holds ?? task.source(index)).valid;
  };

  const [left, right] = [filled("left matrix"), filled("right matrix")];
  const { type, valid } = task.source(roles.indexOf("left matrix"));
  const { rows, columns } = task.output().valid;
  const depthUnit = fractalOf("NZ", type).columns;
  return {
    kind: "product",
    shape: paddedShape([rows, columns, valid.columns], depthUnit),
    useful: [
      Math.min(rows, left.rows),
      Math.min(columns, right.columns),
      Math.min(valid.columns, left.columns, right.rows),
    ],
    depthUnit,
    isScaled,
  };
});

function sweep(task: Task, kind: Sweep["kind"]): Sweep {
  return {
    kind,
    elements: largestOf(task, ({ valid }) => valid.rows * valid.columns),
    sources: task.plan.sources.length,
    bytes: largestOf(task, bytesOf),
  };
}

function largestOf({ plan }: Task, sizeOf: (matrix: Matrix) => number): number {
  const matrices = [plan.accumulator, ...plan.sources, ...plan.outputs];
  return Math.max(...matrices.map((matrix) => (matrix ? sizeOf(matrix) : 0)));
}

function bytesOfValidRows(matrix: Matrix | undefined): number {
  if (!matrix) return 0;
  return (matrix.valid.rows * matrix.extent.columns * matrix.type.bits) / 8;
}
