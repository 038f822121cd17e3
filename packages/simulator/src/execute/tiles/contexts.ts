/** ESAVE and ERCOV as tile operations: the registers go in one tile, and each saved tile in another. */
import { sizeText } from "@linx/diagnostics";
import { tileHands } from "@linx/isa";
import { Trap } from "../../state/traps.ts";
import { savedBlockFrom, savedParts } from "../../system/contexts.ts";
import { findInputs } from "./binding.ts";
import type { Task } from "./task.ts";

export function saveToTiles({ machine, plan, block }: Task): void {
  const outputs = plan.bindings.outputTiles.filter((output) => !!output);
  const parts = savedParts(machine);
  for (const [at, { length }] of parts.entries())
    requireTile(at, length, outputs[at]?.bytes);

  for (const [at, { bytes: size, to }] of outputs.entries()) {
    const tile = machine.tiles.allocate({ size }, block);
    tile.bytes.set(parts[at] ?? []);
    machine.tiles.push((tileHands as readonly string[]).indexOf(to), tile);
  }
}

export function restoreFromTiles({ machine, block }: Task): void {
  const sources = findInputs(machine, block).map(({ bytes }) => bytes);
  machine.system.interrupted = savedBlockFrom((size, part) => {
    requireTile(part, size, sources[part]?.length);
    return (sources[part] as Uint8Array).subarray(0, size);
  });
}

function requireTile(part: number, needs: number, has?: number): void {
  if (has !== undefined && has >= needs) return;

  const subject = part === 0 ? "the registers" : `output tile ${part}`;
  const given = has === undefined ? "no tile" : `a tile of ${sizeText(has)}`;
  throw new Trap(
    "context",
    `this block names ${given} for ${subject} of the interrupted block, where ${sizeText(needs)} are needed`,
  );
}
