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
export type TileSlot = LiveTile | MissingTile | undefined;

const { depth } = tileLimits;

function liveBytesIn(slot: TileSlot): number {
  return slot?.isLive ? slot.size : 0;
}

/** States are shared, so a transfer function changes only its own `copy()`. */
export class TileState {
  /** Hand after hand, each with its newest tile first. */
  readonly #slots: TileSlot[];
  accumulator: TileSlot;
  /** At least this many bytes are live. ACC does not count. */
  liveBytes: number;

  constructor(slots: TileSlot[], accumulator: TileSlot, liveBytes: number) {
    this.#slots = slots;
    this.accumulator = accumulator;
    this.liveBytes = liveBytes;
  }

  copy(): TileState {
    return new TileState(this.#slots.slice(), this.accumulator, this.liveBytes);
  }

  read({ hand, distance }: TileInput): TileSlot {
    return this.#slots[hand * depth + distance - 1];
  }

  write({ hand, distance }: TileInput, slot: TileSlot): void {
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

    this.liveBytes += tile.size - liveBytesIn(slots[oldest]);
    for (let at = oldest; at > newest; at--) slots[at] = slots[at - 1];
    slots[newest] = tile;
  }

  join(other: TileState): TileState {
    const slots = joinAll(this.#slots, other.#slots, joinSlots);
    const accumulator = joinSlots(this.accumulator, other.accumulator);
    if (slots === this.#slots && accumulator === this.accumulator) return this;

    let liveBytes = 0;
    for (const slot of slots) liveBytes += liveBytesIn(slot);
    return new TileState(slots, accumulator, liveBytes);
  }

  /** Whether each covers the other. */
  equals(other: TileState): boolean {
    return this.join(other) === this && other.join(this) === other;
  }

  #replace(at: number, slot: TileSlot): void {
    this.liveBytes += liveBytesIn(slot) - liveBytesIn(this.#slots[at]);
    this.#slots[at] = slot;
  }
}

function everywhere(slot: TileSlot): TileState {
  const slots = Array.from({ length: tileHands.length * depth }, () => slot);
  return new TileState(slots, slot, 0);
}

export const noTiles = everywhere({ isLive: false, releasedBy: undefined });
export const unknownTiles = everywhere(undefined);

/** Which block made or released a tile matters only to a message, and either will do. */
function joinSlots(a: TileSlot, b: TileSlot): TileSlot {
  if (a === b || !a || !b) return b && a;
  if (!a.isLive || !b.isLive) return a.isLive === b.isLive ? a : undefined;
  if (a.size !== b.size) return undefined;

  const keepsFacts = !a.facts || (b.facts && holdAlike(a.facts, b.facts));
  return keepsFacts ? a : { isLive: true, size: a.size, facts: undefined };
}
