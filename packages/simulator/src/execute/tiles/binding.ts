/** What separated blocks and tile blocks do alike: find their bounds and input tiles, and commit their tiles. */

import type { Finding, Mark } from "@linx/blocks";
import {
  boundLimits,
  ggpr,
  type TileInput,
  tileName,
  violations,
} from "@linx/isa";
import { checkBound } from "@linx/tile-model";
import type { Machine } from "../../state/machine.ts";
import { numberOf } from "../../state/numbers.ts";
import type { LoadedBlock } from "../../state/program.ts";
import type { Tile } from "../../state/tile-file.ts";
import { Trap } from "../../state/traps.ts";
import { Trapped } from "../../system/trapped.ts";
import type { RunContext } from "../engine.ts";

/** The values of LB0 to LB2, with undefined for one that the header does not set. */
export function boundsOf(
  { registers }: Machine,
  { bindings }: LoadedBlock,
): (number | undefined)[] {
  const bounds: (number | undefined)[] = [];
  for (const { dimension, register, offset } of bindings.dimensions) {
    bounds[dimension] =
      (registers.lowWord(register) + offset) & boundLimits.largest;
  }
  return bounds;
}

/** As `boundsOf`, but traps on a bound that would lose bits. */
export function checkedBoundsOf(
  context: RunContext,
  block: LoadedBlock,
): (number | undefined)[] {
  const { machine } = context;
  for (const descriptor of block.bindings.dimensions) {
    const { register, offset } = descriptor;
    if (register === ggpr.zero) continue;

    const given = machine.registers.ggpr(register);
    const bound = numberOf(given) + offset;
    if (bound >= 0 && bound <= boundLimits.largest) continue;

    const value = given + BigInt(offset);
    trapOnError(context, block, checkBound(descriptor, value));
  }
  return boundsOf(machine, block);
}

/** Traps with the first of these that is neither advice nor allowed. */
export function trapOnError(
  { machine, program }: RunContext,
  block: LoadedBlock,
  findings: readonly Finding[],
): void {
  if (findings.length === 0) return;

  const error = program.firstError(
    findings.filter(({ isAdvice }) => !isAdvice),
  );
  if (error) throw Trapped.illegal(machine, block, error);
}

export function findInputs({ tiles }: Machine, block: LoadedBlock): Tile[] {
  const { inputTiles } = block.bindings;
  const found = new Array<Tile>(inputTiles.length);
  for (let at = 0; at < found.length; at++) {
    const input = inputTiles[at] as TileInput;
    const tile = tiles.find(input);
    if (!tile || tile.releasedBy !== undefined) throw unavailable(input, tile);
    found[at] = tile;
  }
  return found;
}

function unavailable(input: TileInput, tile: Tile | undefined): Trap {
  if (tile?.releasedBy === undefined)
    return Trap.of(violations.missingTile(tileName(input)));

  const cause: Mark = [tile.releasedBy, "released by this block"];
  return Trap.of(violations.releasedTile(tileName(input)), cause);
}

export function findAccumulator({ tiles: { accumulator } }: Machine): Tile {
  if (!accumulator) throw Trap.of(violations.missingAccumulator());
  if (accumulator.releasedBy === undefined) return accumulator;

  const cause: Mark = [accumulator.releasedBy, "freed by this block"];
  throw Trap.of(violations.freedAccumulator(), cause);
}

/** Frees the outputs of a block that has trapped, since a handler may go on running and need their space. */
export function discardTiles(
  { tiles }: Machine,
  { address }: LoadedBlock,
  outputs: readonly (Tile | undefined)[],
): void {
  for (const tile of outputs) {
    if (tile && !tile.isScratch) tiles.release(tile, address);
  }
}

/** Releases the inputs that have no `.reuse`, and pushes each output onto its hand or makes it ACC. */
export function commitTiles(
  { machine: { tiles }, observers }: RunContext,
  block: LoadedBlock,
  inputs: readonly Tile[],
  outputs: readonly (Tile | undefined)[],
): void {
  const { bindings, newTiles, address } = block;
  observers.notify?.commitTiles(outputs, inputs, block);
  for (let at = 0; at < inputs.length; at++) {
    const { reuse } = bindings.inputTiles[at] as TileInput;
    if (!reuse) tiles.release(inputs[at] as Tile, address);
  }
  for (let at = 0; at < outputs.length; at++) {
    const tile = outputs[at];
    const output = newTiles[at];
    if (!tile || !output) continue;
    if (output.hand >= 0) tiles.push(output.hand, tile);
    else if (tile.holds) tiles.accumulator = tile;
  }
}
