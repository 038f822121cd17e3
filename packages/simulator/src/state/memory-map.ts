/**
 * The layout of the one WebAssembly memory that holds a machine. Interpreted and
 * translated code work on the same bytes, so nothing is copied between them.
 *
 *     0             the scalar registers
 *     limitSlots    the limits that move during a run
 *     engineArea    working storage, which an engine divides as it likes
 *     tileArena     the tile registers
 *     codeMap       two bytes for each halfword of the guest's code, also the engine's
 *     blockCounters eight bytes for each halfword of code, since any may start a block
 *     guestOffset   the guest's memory
 */
import type { Image } from "@linx/blocks";
import { alignUp, pageSize } from "@linx/elf";
import type { AddressRange } from "./memory.ts";
import { slots } from "./registers.ts";
import { TileFile } from "./tile-file.ts";

/** The 64-bit slots from which translated code reads `Memory.gap` and `Memory.stackLimit`. */
export const limitSlots = {
  gapStart: slots.end,
  gapEnd: slots.end + 1,
  stack: slots.end + 2,
  end: slots.end + 3,
} as const;

export const engineArea = { start: 8 * limitSlots.end, end: 0x3d0000 } as const;
export const tileArena = engineArea.end;
export const codeMap = tileArena + TileFile.bytes;

/** The guest addresses that `codeMap` covers. */
export function codeRange({ sections }: Image): AddressRange {
  const start = sections[0]?.address ?? 0;
  return { start: start - (start % 2), end: sections.at(-1)?.end ?? 0 };
}

export function blockCounters(image: Image): number {
  return alignUp(codeMap + 2 * halfwordsOf(image), 8);
}

export function guestOffset(image: Image): number {
  return alignUp(blockCounters(image) + 8 * halfwordsOf(image), pageSize);
}

function halfwordsOf(image: Image): number {
  const { start, end } = codeRange(image);
  return Math.ceil((end - start) / 2) + 1;
}
