/** Copies of the tiles that a program can name. A restored tile may lie in another slot, which it cannot tell. */
import { tileHands, tileLimits } from "@linx/isa";
import type { Tile, TileFile } from "../state/tile-file.ts";

export interface SavedTiles {
  /** Oldest first. */
  readonly hands: readonly (readonly Tile[])[];
  readonly accumulator: Tile | undefined;
}

export function copyTiles(file: TileFile): SavedTiles {
  const hands = handsOf(file).map((tiles) => tiles.map(copyOf));
  return { hands, accumulator: file.accumulator && copyOf(file.accumulator) };
}

export function restoreTiles(file: TileFile, saved: SavedTiles): void {
  // Constructors may have left some.
  for (const tile of handsOf(file).flat()) file.release(tile, tile.producer);

  for (const [hand, tiles] of saved.hands.entries()) {
    for (const copy of tiles) {
      const maker = { address: copy.producer, isUnlimited: true };
      const tile = file.allocate(copy, maker);
      tile.bytes.set(copy.bytes);
      file.push(hand, tile);
      if (copy.releasedBy !== undefined) file.release(tile, copy.releasedBy);
    }
  }

  const { accumulator } = saved;
  if (!accumulator) return;
  file.accumulatorBytes.set(accumulator.bytes);
  file.accumulator = { ...accumulator, bytes: file.accumulatorBytes };
}

function handsOf(file: TileFile): Tile[][] {
  return tileHands.map((_, hand) =>
    Array.from({ length: tileLimits.depth }, (_, at) =>
      file.find({ hand, distance: tileLimits.depth - at, reuse: true }),
    ).filter((tile) => tile !== undefined),
  );
}

function copyOf(tile: Tile): Tile {
  return {
    ...tile,
    bytes: tile.bytes.slice(0, tile.size),
    origin: undefined,
    written: undefined,
  };
}
