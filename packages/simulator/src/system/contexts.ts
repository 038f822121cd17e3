/** ESAVE and ERCOV, which save and restore the state of an interrupted block, as templates that use memory. */
import { viewOf } from "@linx/elf";
import { contextKinds, savedQueueBytes, savedRegisterBytes } from "@linx/isa";
import type { Machine } from "../state/machine.ts";
import { concatenate } from "../state/memory.ts";
import type { SavedBlock } from "../state/system.ts";
import { Trap } from "../state/traps.ts";
import {
  blankRegisters,
  restoreQueues,
  saveQueues,
  tileSizesOf,
} from "./saved-block.ts";

/**
 * The registers of the interrupted block, and then each of its tiles. If no block is interrupted,
 * only zeroed registers.
 */
export function savedParts({ system }: Machine): Uint8Array[] {
  const { registers = blankRegisters(), tiles = [] } = system.interrupted ?? {};
  return [new Uint8Array(registers.buffer), ...tiles];
}

/** The reverse of `savedParts`. `take` returns the bytes of each part in turn. */
export function savedBlockFrom(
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

  const bytes = concatenate(savedParts(machine));
  room(bytes.length).set(bytes);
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
  else system.interrupted = savedBlockFrom(take);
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
