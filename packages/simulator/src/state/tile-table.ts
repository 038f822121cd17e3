/**
 * The bookkeeping of the tile registers. It lies in the WebAssembly memory, as 64-bit slots, so that
 * translated code can find, allocate and release tiles as the host does.
 */
import {
  type DataType,
  memoize,
  mostParts,
  tileHands,
  tileLimits,
} from "@linx/isa";
import type { TileContents } from "@linx/tile-model";
import { numberOfWords } from "./numbers.ts";

/** Each hand is a ring of entries, and its depth a power of two. ACC follows them. */
export const ringMask = tileLimits.depth - 1;
export const accumulatorPlace = tileHands.length * tileLimits.depth;

/** Enough for four full hands, and for the outputs of the running block. */
export const slotCount = accumulatorPlace + mostParts;

export const field = {
  /** Where the tile starts in the WebAssembly memory. */
  offset: 0,
  size: 1,
  /** As `formOf` gives it. */
  form: 2,
  producer: 3,
  /** The address of a block, plus one, or `live`. */
  releasedBy: 4,
  /** If translated code has made the tile and the host has not seen it yet: a number from `TileFile.describe`. */
  description: 5,
  /** As `notesOf` gives them. */
  written: 6,
  filledWith: 7,
  end: 8,
} as const;

/** An entry that has never had a tile is all zeros, and so not live. */
export const live = -1;

const firstFree = 2 + tileHands.length;
const firstEntry = firstFree + slotCount + 1;

export const table = {
  liveBytes: 0,
  freeCount: 1,
  /** For each hand, where in its ring the newest tile is. */
  newest: 2,
  /** A stack of the offsets at which a tile may go. */
  free: firstFree,
  entries: firstEntry,
  end: firstEntry + (accumulatorPlace + 1) * field.end,
} as const;

/** The last number given out. Those up to 64 are kept for `storedBits`. */
let forms = 64;
const numberFor = memoize((_: object) => ++forms);

/** A number for what a tile holds: its matrix, or else the width of the stores that filled it. Tiles of one size and form get one plan. */
export function formOf({ holds, storedBits = 0 }: TileContents): number {
  return holds ? numberFor(holds) : storedBits;
}

export interface ByteSet {
  add(start: number, end: number): void;
  has(start: number, end: number): boolean;
}

/** What the sanitizer knows of a tile. */
export interface TileNotes {
  /** The bytes that have been written. */
  written?: ByteSet;
  /** The type with which a body has filled it. */
  filledWith?: DataType;
  /** The source of its bytes, if a tile block copied them without a type. */
  origin?: object | "memory";
}

export const copied = -1;

/** Tiles that hold alike are alike to the sanitizer too if they have the same numbers, and neither is `copied`. */
export function notesOf({
  holds,
  origin,
  written,
  filledWith,
}: TileContents & TileNotes): { written: number; filledWith: number } {
  return {
    written: origin ? copied : written && !holds ? numberFor(written) : 0,
    filledWith: filledWith ? numberFor(filledWith) : 0,
  };
}

export class TileTable {
  /** Where it starts in the WebAssembly memory. */
  readonly offset: number;
  readonly #words: Int32Array;

  constructor(buffer: ArrayBuffer, offset: number) {
    this.offset = offset;
    this.#words = new Int32Array(buffer, offset, 2 * table.end);
  }

  /** Only the address of a block needs a slot's high word. */
  get(slot: number): number {
    return this.#words[2 * slot] as number;
  }

  set(slot: number, value: number): void {
    this.#words[2 * slot] = value;
  }

  getAddress(slot: number): number {
    return numberOfWords(this.get(slot), this.#words[2 * slot + 1] as number);
  }

  setAddress(slot: number, address: number): void {
    this.#words[2 * slot] = address;
    this.#words[2 * slot + 1] = Math.floor(address / 2 ** 32);
  }
}

/** The first slot of the entry at a place. */
export function entryAt(place: number): number {
  return table.entries + place * field.end;
}
