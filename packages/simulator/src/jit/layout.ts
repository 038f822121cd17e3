/**
 * The start of the WebAssembly memory, where translated code and its host meet:
 * the registers, a few words of exchange, room for a group's vectors and for the
 * tiles, and the table of entry points.
 */
import type { Image } from "@linx/blocks";
import { alignUp, pageSize } from "@linx/elf";
import { queueDepth } from "@linx/isa";
import type { AddressRange } from "../state/memory.ts";
import { slots } from "../state/registers.ts";
import { TileFile } from "../state/tile-file.ts";

/** The 64-bit slots after the registers. */
export const exchange = {
  /** The next block, or `bailedOut`. */
  pc: slots.end,
  /** The block that was committed last. */
  previous: slots.end + 1,
  /** Blocks still allowed in the low half, and instructions run in the high. */
  counter: slots.end + 2,
  /** Zero while CSTATE has the default rounding mode, and its inexact flag is set. */
  needsExactFloats: slots.end + 3,
  /** After a bail-out: its number, BARG as far as the block had set it, and the pushes that are still to be made. */
  bailOut: slots.end + 4,
  argument: slots.end + 5,
  pushed: { t: slots.end + 6, u: slots.end + 6 + queueDepth },
  end: slots.end + 6 + 2 * queueDepth,
} as const;

export const bailedOut = -1n;

/** Where a tile kernel finds its arguments. There is room up to the lane area. */
export const kernelArguments = 8 * exchange.end;

/** What a translated body has to itself. */
export const laneArea = { start: 0x400, end: 0x80000 } as const;

/** Where a body on trial logs its accesses, and finds which pages are saved. */
export const trialArea = { start: laneArea.end, end: 0xd0000 } as const;

export const tileArena = trialArea.end;

/**
 * For each halfword of code, 16 bits: the index in the function table of the
 * region that starts there, or zero. So the offset of an entry is the offset of
 * its code.
 */
export const entryTable = tileArena + TileFile.bytes;

export function codeRange({ sections }: Image): AddressRange {
  const start = sections[0]?.address ?? 0;
  return { start: start - (start % 2), end: sections.at(-1)?.end ?? 0 };
}

export function headerSize(image: Image): number {
  const { start, end } = codeRange(image);
  return alignUp(entryTable + end - start + 2, pageSize);
}
