/** What is known of the four hands of tiles, and of ACC. */
import { type TileInput, tileHands, tileLimits } from "@linx/isa";
import { holdAlike, type TileFacts } from "@linx/tile-model";
import { joinAll } from "./join.ts";

export interface LiveTile {
  readonly isLive: true;
  readonly size: number;
  /** Undefined where they depend on something unknown. */
  readonly facts: TileFacts | undefined;
}

export interface MissingTile {
  readonly isLive: false;
  /** Undefined where no block has made it. */
  readonly releasedBy: number | undefined;
}

/** A place in a hand, or ACC. It is undefined where nothing is known of it. */
export type Slot = LiveTile | MissingTile | undefined;

export interface Tiles {
  /** Hand after hand, each with its newest tile first. */
  readonly slots: readonly Slot[];
  readonly accumulator: Slot;
  /** At least this many bytes are live. ACC does not count. */
  readonly liveBytes: number;
}

const { depth } = tileLimits;

function everywhere(slot: Slot): Tiles {
  const slots = Array.from({ length: tileHands.length * depth }, () => slot);
  return { slots, accumulator: slot, liveBytes: 0 };
}

export const noTiles = everywhere({ isLive: false, releasedBy: undefined });
export const unknownTiles = everywhere(undefined);

function liveBytesIn(slot: Slot): number {
  return slot?.isLive ? slot.size : 0;
}

/** A block's own copy of the tiles, which it changes in place. */
export class TileDraft {
  readonly #slots: Slot[];
  #liveBytes: number;
  accumulator: Slot;

  constructor({ slots, accumulator, liveBytes }: Tiles) {
    this.#slots = slots.slice();
    this.#liveBytes = liveBytes;
    this.accumulator = accumulator;
  }

  get liveBytes(): number {
    return this.#liveBytes;
  }

  read({ hand, distance }: TileInput): Slot {
    return this.#slots[hand * depth + distance - 1];
  }

  write({ hand, distance }: TileInput, slot: Slot): void {
    this.#replace(hand * depth + distance - 1, slot);
  }

  forgetHand(hand: number): void {
    for (let at = 0; at < depth; at++)
      this.#replace(hand * depth + at, undefined);
  }

  /** The oldest tile of the hand can no longer be named, and is released. */
  push(hand: number, tile: LiveTile): void {
    const slots = this.#slots;
    const newest = hand * depth;
    const oldest = newest + depth - 1;

    this.#liveBytes += tile.size - liveBytesIn(slots[oldest]);
    for (let at = oldest; at > newest; at--) slots[at] = slots[at - 1];
    slots[newest] = tile;
  }

  /** It shares the draft's slots, so those must not change after this. */
  finish(): Tiles {
    const { accumulator, liveBytes } = this;
    return { slots: this.#slots, accumulator, liveBytes };
  }

  #replace(at: number, slot: Slot): void {
    this.#liveBytes += liveBytesIn(slot) - liveBytesIn(this.#slots[at]);
    this.#slots[at] = slot;
  }
}

/** Gives `a` itself if it covers `b`. */
export function joinTiles(a: Tiles, b: Tiles): Tiles {
  const slots = joinAll(a.slots, b.slots, joinSlots);
  const accumulator = joinSlots(a.accumulator, b.accumulator);
  if (slots === a.slots && accumulator === a.accumulator) return a;

  let liveBytes = 0;
  for (const slot of slots) liveBytes += liveBytesIn(slot);
  return { slots, accumulator, liveBytes };
}

/** Whether every block would fare the same with both. */
export function areAlike(a: Tiles, b: Tiles): boolean {
  return a === b || (joinTiles(a, b) === a && joinTiles(b, a) === b);
}

/** Which block made or released a tile matters only to a message, and either will do. */
function joinSlots(a: Slot, b: Slot): Slot {
  if (a === b || !a || !b) return b && a;
  if (!a.isLive || !b.isLive) return a.isLive === b.isLive ? a : undefined;
  if (a.size !== b.size) return undefined;

  const keepsFacts = !a.facts || (b.facts && holdAlike(a.facts, b.facts));
  return keepsFacts ? a : { isLive: true, size: a.size, facts: undefined };
}
