/** What separated blocks and tile blocks do alike: find their bounds and input tiles, and commit their tiles. */
import { type TileInput, tileHands, tileName } from "@linx/isa";
import type { Machine } from "../../state/machine.ts";
import type { LoadedBlock } from "../../state/program.ts";
import type { Tile } from "../../state/tile-file.ts";
import { Trap } from "../../state/traps.ts";
import { describeAddress } from "../../system/trapped.ts";

/** LB0 to LB2. One that the header does not set is a gap. */
export function boundsOf(
  { registers }: Machine,
  { bindings }: LoadedBlock,
): (number | undefined)[] {
  const bounds: (number | undefined)[] = [];
  for (const { dimension, register, offset } of bindings.dimensions) {
    bounds[dimension] = (registers.lowWord(register) + offset) & 0xffff;
  }
  return bounds;
}

export function findTile(machine: Machine, input: TileInput): Tile {
  const tile = machine.tiles.find(input);
  if (!tile)
    throw new Trap("B7", `no block has made the tile ${tileName(input)}`);
  if (tile.releasedBy === undefined) return tile;

  const reader = describeAddress(machine, tile.releasedBy);
  throw new Trap(
    "B7",
    `the tile ${tileName(input)} was released by the block at ${reader}, which read it without \`.reuse\``,
    [tile.releasedBy, "released by this block"],
  );
}

export function findAccumulator({ tiles: { accumulator } }: Machine): Tile {
  if (!accumulator)
    throw new Trap(
      "A9.6",
      "this block reads ACC, which no product has written",
    );
  if (accumulator.releasedBy === undefined) return accumulator;

  throw new Trap("A9.6", "this block reads ACC, which ACCCVT has freed", [
    accumulator.releasedBy,
    "freed by this block",
  ]);
}

/** The outputs of a block that has trapped. A handler may go on, and needs their room. */
export function discardTiles(
  { tiles }: Machine,
  { address }: LoadedBlock,
  outputs: readonly (Tile | undefined)[],
): void {
  for (const tile of outputs) {
    const hasSlot =
      tile && !tile.isScratch && tile.bytes !== tiles.accumulatorBytes;
    if (hasSlot) tiles.release(tile, address);
  }
}

export function commitTiles(
  { tiles, observer }: Machine,
  { bindings, address }: LoadedBlock,
  inputs: readonly (Tile | undefined)[],
  outputs: readonly (Tile | undefined)[],
): void {
  observer?.commitTiles(outputs);
  bindings.inputTiles.forEach(({ reuse }, at) => {
    const tile = inputs[at];
    if (tile && !reuse) tiles.release(tile, address);
  });
  bindings.outputTiles.forEach((output, at) => {
    const tile = outputs[at];
    const hand = (tileHands as readonly unknown[]).indexOf(output?.to);
    if (tile && hand >= 0) tiles.push(hand, tile);
    else if (tile?.holds) tiles.accumulator = tile;
  });
}
