/** The tile registers: four hands, each a queue whose newest tile is #1, and ACC. */
import { sizeText } from "@linx/diagnostics";
import {
  mostParts,
  type TileInput,
  tileHands,
  tileLimits,
  violations,
} from "@linx/isa";
import type { TileContents, TileFacts } from "@linx/tile-model";
import { Trap } from "./traps.ts";

export interface Tile extends TileFacts {
  /** A view of the WebAssembly memory, where translated code reaches it too. */
  readonly bytes: Uint8Array;
  /** The address of the block that released it. */
  releasedBy?: number;
  readonly isScratch?: boolean;
  /** Where its bytes come from, if a tile block took them as they were. */
  origin?: Tile | "memory";
}

/** The block that makes a tile. */
interface Maker {
  readonly address: number;
  /** Whether it may exceed the limits on live tiles and on scratch. */
  readonly isUnlimited: boolean;
}

/** Field by field, since a spread would take longer than a small tile operation does. */
function tileOf(contents: TileContents, maker: Maker, bytes: Uint8Array): Tile {
  const { size, holds, storedBits } = contents;
  // biome-ignore format: a line
  return { size, producer: maker.address, holds, storedBits, bytes, releasedBy: undefined, origin: undefined };
}

/** Full hands, and the outputs of the block that is about to push onto them. */
const slotCount = tileHands.length * tileLimits.depth + mostParts;

/** Two largest tiles of 4-bit elements as 32-bit ones, and their scales. */
const workspaceBytes = (2 * 8 + 2) * tileLimits.largest;

/** The arena holds the scratch, ACC, the workspace and then the slots. */
const accumulatorOffset = tileLimits.scratch;
const workspaceOffset = accumulatorOffset + tileLimits.largest;

function requireSlot(size: number): void {
  if (size > tileLimits.largest)
    throw Trap.of(violations.largeTile(sizeText(size)));
}

export class TileFile {
  /** Each tile has a slot that fits the largest. Pages that no tile touches cost nothing. */
  static readonly bytes =
    workspaceOffset + workspaceBytes + slotCount * tileLimits.largest;

  /** The last that a product wrote, which may have been freed. */
  accumulator: Tile | undefined;
  readonly accumulatorBytes: Uint8Array;
  /** Where a tile operation may keep what it needs until it ends. */
  readonly workspace: number;

  readonly #buffer: ArrayBuffer;
  readonly #arena: number;
  readonly #freeSlots: number[];
  /** Newest first. A released tile keeps its place. */
  readonly #hands: Tile[][] = tileHands.map(() => []);
  #liveBytes = 0;

  constructor(buffer: ArrayBuffer, arena: number) {
    const last = arena + TileFile.bytes - tileLimits.largest;
    this.accumulatorBytes = new Uint8Array(
      buffer,
      arena + accumulatorOffset,
      tileLimits.largest,
    );
    this.workspace = arena + workspaceOffset;
    this.#buffer = buffer;
    this.#arena = arena;
    this.#freeSlots = Array.from(
      { length: slotCount },
      (_, at) => last - at * tileLimits.largest,
    );
  }

  /** Of the tiles in the hands, and of the running block's outputs. */
  get liveBytes(): number {
    return this.#liveBytes;
  }

  find({ hand, distance }: TileInput): Tile | undefined {
    return this.#hands[hand]?.[distance - 1];
  }

  /** A tile of zeros, which is in no hand yet. */
  allocate(contents: TileContents, maker: Maker): Tile {
    const { size } = contents;
    const total = this.#liveBytes + size;
    requireSlot(size);
    if (total > tileLimits.live && !maker.isUnlimited)
      throw Trap.of(
        violations.noRoom(sizeText(size), sizeText(this.#liveBytes)),
      );

    const slot = this.#freeSlots.pop();
    if (slot === undefined)
      throw new Trap("tile-size", `at most ${slotCount} tiles can be live`);
    this.#liveBytes = total;
    return tileOf(
      contents,
      maker,
      new Uint8Array(this.#buffer, slot, size).fill(0),
    );
  }

  /** It has the bytes of the present one, so that a product can add to them. */
  nextAccumulator(contents: TileContents, maker: Maker): Tile {
    requireSlot(contents.size);
    return tileOf(contents, maker, this.accumulatorBytes);
  }

  /** Groups run one at a time here, so they all use the same room. */
  scratch(
    size: number,
    groups: number,
    { address: producer, isUnlimited }: Maker,
  ): Tile {
    if (size * Math.max(groups, 1) > tileLimits.scratch && !isUnlimited) {
      const message = `${groups} groups with ${sizeText(size)} of scratch each exceed ${sizeText(tileLimits.scratch)}`;
      throw new Trap("tile-size", message);
    }
    return {
      bytes: new Uint8Array(this.#buffer, this.#arena, size),
      size,
      producer,
      isScratch: true,
    };
  }

  /** The oldest tile of a full hand can no longer be named, and is released. */
  push(hand: number, tile: Tile): void {
    const tiles = this.#hands[hand] as Tile[];
    tiles.unshift(tile);
    for (const oldest of tiles.splice(tileLimits.depth))
      this.release(oldest, tile.producer);
  }

  release(tile: Tile, by: number): void {
    if (tile.releasedBy !== undefined) return;
    tile.releasedBy = by;
    this.#liveBytes -= tile.bytes.length;
    this.#freeSlots.push(tile.bytes.byteOffset);
  }
}
