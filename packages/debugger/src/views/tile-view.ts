/** A tile, or ACC, as plain values. */
import { axesOf, type Matrix, offsetOn } from "@linx/isa";
import type { Tile } from "@linx/simulator";
import { elementsIn } from "./elements.ts";
import type { Storage } from "./places.ts";

export interface TileView {
  /** `t#1`, `ACC`, or a formal such as `ta`. */
  readonly name: string;
  readonly size: number;
  /** The addresses of the block that made it, and of the one that released it. */
  readonly producer: number;
  readonly releasedBy?: number;
  /** Absent where a body made it. The body's stores may then have one width. */
  readonly matrix?: Matrix;
  readonly storedBits?: number;
  /** Absent once the tile is released. */
  readonly bytes?: Uint8Array;
  readonly storage: Storage;
  /** Where an element of the matrix lies, counted in elements, and its bits. */
  readonly indexOf?: (row: number, column: number) => number;
  readonly elementAt?: (row: number, column: number) => bigint;
}

export function viewOfTile(
  name: string,
  tile: Tile,
  storage: Storage,
): TileView {
  const { size, producer, releasedBy, holds: matrix, storedBits } = tile;
  const facts = {
    name,
    size,
    producer,
    releasedBy,
    matrix,
    storedBits,
    storage,
  };
  if (releasedBy !== undefined) return facts;

  const bytes = tile.bytes.slice(0, size);
  if (!matrix) return { ...facts, bytes };

  const axes = axesOf(matrix);
  const element = elementsIn(bytes, matrix.type);
  const indexOf = (row: number, column: number): number =>
    offsetOn(axes.row, row) + offsetOn(axes.column, column);
  const elementAt = (row: number, column: number): bigint =>
    element(indexOf(row, column));
  return { ...facts, bytes, indexOf, elementAt };
}
