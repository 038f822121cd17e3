/** What is known of the four hands of tiles, and of ACC. */
import { type TileInput, tileHands, tileLimits } from "@linx/isa";
import { matrixText, type TileFacts } from "../tiles/facts.ts";
import { joinAll } from "./join.ts";

export interface LiveTile {
  readonly isLive: true;
  readonly size: number;
  /** Absent where they depend on something unknown. */
  readonly facts?: TileFacts;
}

export interface MissingTile {
  readonly isLive: false;
  /** Absent where no block has made it. */
  readonly releasedBy?: number;
}

/** A place in a hand, or ACC. It is undefined where nothing is known of it. */
export type Slot = LiveTile | MissingTile | undefined;

export interface Tiles {
  /** Newest first. */
  readonly hands: readonly (readonly Slot[])[];
  readonly accumulator: Slot;
}

function everywhere(slot: Slot): Tiles {
  const hand = Array<Slot>(tileLimits.depth).fill(slot);
  return { hands: tileHands.map(() => hand), accumulator: slot };
}

export const noTiles = everywhere({ isLive: false });
export const unknownTiles = everywhere(undefined);

export function slotOf({ hands }: Tiles, input: TileInput): Slot {
  return hands[input.hand]?.[input.distance - 1];
}

function withHand(
  tiles: Tiles,
  hand: number,
  change: (slots: readonly Slot[]) => readonly Slot[],
): Tiles {
  const hands = tiles.hands.map((slots, at) =>
    at === hand ? change(slots) : slots,
  );
  return { ...tiles, hands };
}

export function withSlot(tiles: Tiles, input: TileInput, slot: Slot): Tiles {
  return withHand(tiles, input.hand, (slots) =>
    slots.with(input.distance - 1, slot),
  );
}

export function withUnknownHand(tiles: Tiles, hand: number): Tiles {
  return withHand(tiles, hand, (slots) => slots.map(() => undefined));
}

/** The oldest tile of the hand can no longer be named, and is released. */
export function pushed(tiles: Tiles, hand: number, tile: LiveTile): Tiles {
  return withHand(tiles, hand, (slots) => [tile, ...slots.slice(0, -1)]);
}

/** At least this many bytes are live. ACC does not count. */
export function liveBytesOf({ hands }: Tiles): number {
  let total = 0;
  for (const slots of hands) {
    for (const slot of slots) total += slot?.isLive ? slot.size : 0;
  }
  return total;
}

/** Gives `a` itself if it covers `b`. */
export function joinTiles(a: Tiles, b: Tiles): Tiles {
  const hands = joinAll(a.hands, b.hands, (x, y) => joinAll(x, y, joinSlots));
  const accumulator = joinSlots(a.accumulator, b.accumulator);
  return hands === a.hands && accumulator === a.accumulator
    ? a
    : { hands, accumulator };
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
  return keepsFacts ? a : { isLive: true, size: a.size };
}

function holdAlike(a: TileFacts, b: TileFacts): boolean {
  if (!a.holds || !b.holds)
    return a.holds === b.holds && a.storedBits === b.storedBits;
  return (
    a.holds === b.holds ||
    (a.holds.isPadded === b.holds.isPadded &&
      matrixText(a.holds) === matrixText(b.holds))
  );
}
