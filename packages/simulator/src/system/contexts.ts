/** ESAVE and ERCOV: as templates, which use memory, and as tile operations. */
import { sizeText } from "@linx/diagnostics";
import { viewOf } from "@linx/elf";
import { contextKinds, tileHands } from "@linx/isa";
import { findTile } from "../execute/tiles/binding.ts";
import type { Task } from "../execute/tiles/task.ts";
import type { Machine } from "../state/machine.ts";
import { Trap } from "../state/traps.ts";
import {
  blankRegisters,
  restoreQueues,
  type SavedBlock,
  savedQueueBytes,
  savedRegisterBytes,
  saveQueues,
  tileSizesOf,
} from "./saved-block.ts";

const sum = (sizes: readonly number[]): number =>
  sizes.reduce((a, b) => a + b, 0);

/** The registers of the interrupted block, and then each of its tiles. With none, the registers are zeros. */
function partsOf({ system }: Machine): Uint8Array[] {
  const { registers = blankRegisters(), tiles = [] } = system.interrupted ?? {};
  return [new Uint8Array(registers.buffer), ...tiles];
}

/** `take` gives the bytes of each part in turn. */
function assemble(
  take: (size: number, part: number) => Uint8Array,
): SavedBlock {
  const registers = viewOf(take(savedRegisterBytes, 0).slice());
  const tiles = tileSizesOf(registers).map((size, at) =>
    size === 0 ? new Uint8Array() : take(size, 1 + at).slice(),
  );
  const count = tiles.findLastIndex(({ length }) => length > 0) + 1;
  return { registers, tiles: tiles.slice(0, count) };
}

export function saveToMemory(
  machine: Machine,
  base: bigint,
  length: bigint,
  kind: bigint,
): void {
  const { memory, registers } = machine;
  const room = (size: number): Uint8Array =>
    memory.writableBytes(base, fitting(size, length));
  if (isOfQueues(kind)) {
    saveQueues(registers, viewOf(room(savedQueueBytes)));
    return;
  }

  const parts = partsOf(machine);
  const buffer = room(sum(parts.map((part) => part.length)));
  let offset = 0;
  for (const part of parts) {
    buffer.set(part, offset);
    offset += part.length;
  }
}

export function restoreFromMemory(
  machine: Machine,
  base: bigint,
  length: bigint,
  kind: bigint,
): void {
  const { memory, registers, system } = machine;
  let offset = 0;
  const take = (size: number): Uint8Array => {
    const start = base + BigInt(offset);
    offset = fitting(offset + size, length);
    return memory.bytes(start, size);
  };

  if (isOfQueues(kind)) restoreQueues(registers, viewOf(take(savedQueueBytes)));
  else system.interrupted = assemble(take);
}

function isOfQueues(kind: bigint): boolean {
  const { queues, separated } = contextKinds;
  if (Number(kind) === queues || Number(kind) === separated)
    return Number(kind) === queues;
  throw new Trap(
    "context",
    `there is no state of kind ${kind}: ${queues} is T and U, and ${separated} an interrupted separated block`,
  );
}

function fitting(size: number, length: bigint): number {
  if (size <= BigInt.asUintN(64, length)) return size;
  throw new Trap(
    "context",
    `this state takes at least ${size} bytes, and the buffer has ${length}`,
  );
}

export function saveToTiles(
  { machine, plan }: Task,
  isUnlimited: boolean,
): void {
  const { block, bindings } = plan;
  const outputs = bindings.outputTiles.filter((output) => !!output);
  const parts = partsOf(machine);
  for (const [at, { length }] of parts.entries())
    requireTile(at, length, outputs[at]?.bytes);

  for (const [at, { bytes: size, to }] of outputs.entries()) {
    const tile = machine.tiles.allocate(
      { size, producer: block.address },
      isUnlimited,
    );
    tile.bytes.set(parts[at] ?? []);
    machine.tiles.push((tileHands as readonly string[]).indexOf(to), tile);
  }
}

export function restoreFromTiles({ machine, plan }: Task): void {
  const sources = plan.bindings.inputTiles.map(
    (input) => findTile(machine, input).bytes,
  );
  machine.system.interrupted = assemble((size, part) => {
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
