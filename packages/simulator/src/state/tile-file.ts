/**
 * The tile register file: ACC, and four hands, each a queue whose newest tile is #1.
 *
 * Tiles come from a pool allocator with a free list. Every slot is as large as the largest tile, so
 * nothing fragments: a tile of 512 B takes a whole slot, and gives it back when it is released.
 * Only its own 512 B count towards the limit on live tiles.
 */
import type { Mark } from "@linx/blocks";
import { groupBy, sizeText } from "@linx/diagnostics";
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
  /** Where those start. */
  readonly offset: number;
  /** The address of the block that released it. */
  releasedBy?: number;
  readonly isScratch?: boolean;
  /** The source of its bytes, if a tile block copied them without a type. The sanitizer reads it. */
  origin?: Tile | "memory";
}

/** The block that produces a tile. */
interface Maker {
  readonly address: number;
  /** Whether it may exceed the limits on live tiles and on scratch. */
  readonly isUnlimited: boolean;
}

/** Field by field, since a spread would take longer than a small tile operation does. */
function tileOf(
  contents: TileContents,
  maker: Maker,
  bytes: Uint8Array,
  offset: number,
): Tile {
  const { size, holds, storedBits } = contents;
  // biome-ignore format: a line
  return { size, producer: maker.address, holds, storedBits, bytes, offset, releasedBy: undefined, origin: undefined };
}

const { depth } = tileLimits;
/** The depth is a power of two. */
const ringMask = depth - 1;

/** Enough for four full hands, and for the outputs of the running block. */
const slotCount = tileHands.length * depth + mostParts;

/** With a little to spare, since small tiles that are a power of two apart would evict each other from the host's cache. */
const slotBytes = tileLimits.largest + 17 * 64;

/** The worst case is a product of two largest tiles of 4-bit elements, each 8 times larger in 32 bits, with their scales. */
const workspaceBytes = (2 * 8 + 2) * tileLimits.largest;

/** The arena holds the scratch, ACC, the workspace and then the slots. */
const accumulatorOffset = tileLimits.scratch;
const workspaceOffset = accumulatorOffset + tileLimits.largest;

function requireSlot(size: number): void {
  if (size > tileLimits.largest)
    throw Trap.of(violations.largeTile(sizeText(size)));
}

export class TileFile {
  /** The size of the arena. Pages that no tile touches take no memory of the host. */
  static readonly bytes =
    workspaceOffset + workspaceBytes + slotCount * slotBytes;

  /** ACC, as the last product left it. It may have been freed since. */
  accumulator: Tile | undefined;
  readonly accumulatorBytes: Uint8Array;
  /** The offset of the space for a tile operation's temporary matrices. */
  readonly workspace: number;

  readonly #buffer: ArrayBuffer;
  readonly #arena: number;
  readonly #freeSlots: number[];
  /** Views of the slots and the scratch, for each power of two as a size, since making one is slow. */
  readonly #views = Array<Uint8Array | undefined>(
    32 * Math.ceil(TileFile.bytes / slotBytes),
  ).fill(undefined);
  /** Each is a ring, whose newest tile is at `#newest`. A released tile keeps its place. */
  readonly #hands = tileHands.map(() =>
    Array<Tile | undefined>(depth).fill(undefined),
  );
  readonly #newest = tileHands.map(() => 0);
  #liveBytes = 0;

  constructor(buffer: ArrayBuffer, arena: number) {
    const last = arena + TileFile.bytes - slotBytes;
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
      (_, at) => last - at * slotBytes,
    );
  }

  /** The total size of the live tiles in the hands and of the running block's outputs. */
  get liveBytes(): number {
    return this.#liveBytes;
  }

  find({ hand, distance }: TileInput): Tile | undefined {
    const newest = this.#newest[hand] as number;
    return this.#hands[hand]?.[(newest + distance - 1) & ringMask];
  }

  /** A tile that is in no hand yet. It holds zeros, unless its maker will overwrite every byte. */
  allocate(contents: TileContents, maker: Maker, isOverwritten = false): Tile {
    const { size } = contents;
    const total = this.#liveBytes + size;
    requireSlot(size);
    if (total > tileLimits.live && !maker.isUnlimited)
      throw Trap.of(
        violations.noRoom(sizeText(size), sizeText(this.#liveBytes)),
        this.#greatestProducer(),
      );

    const slot = this.#freeSlots.pop();
    if (slot === undefined)
      throw new Trap("tile-size", `at most ${slotCount} tiles can be live`);
    this.#liveBytes = total;
    const bytes = this.#viewOf(slot, size);
    if (!isOverwritten) bytes.fill(0);
    return tileOf(contents, maker, bytes, slot);
  }

  /** A new ACC. It shares the bytes of the old one, so that a product can accumulate in place. */
  nextAccumulator(contents: TileContents, maker: Maker): Tile {
    requireSlot(contents.size);
    const offset = this.#arena + accumulatorOffset;
    return tileOf(contents, maker, this.accumulatorBytes, offset);
  }

  /** A block's scratch tile. The limit counts one for each group, but groups run one at a time here, and share it. */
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
      bytes: this.#viewOf(this.#arena, size),
      offset: this.#arena,
      size,
      producer,
      isScratch: true,
    };
  }

  /** Pushing onto a full hand releases its oldest tile, which can no longer be named. */
  push(hand: number, tile: Tile): void {
    const tiles = this.#hands[hand] as (Tile | undefined)[];
    const at = ((this.#newest[hand] as number) - 1) & ringMask;
    const oldest = tiles[at];
    tiles[at] = tile;
    this.#newest[hand] = at;
    if (oldest) this.release(oldest, tile.producer);
  }

  release(tile: Tile, by: number): void {
    if (tile.releasedBy !== undefined) return;
    tile.releasedBy = by;
    this.#liveBytes -= tile.size;
    this.#freeSlots.push(tile.offset);
  }

  #viewOf(offset: number, size: number): Uint8Array {
    const slot = ((offset - this.#arena) / slotBytes) | 0;
    const at = 32 * slot + (Math.clz32(size) & 31);
    let bytes = this.#views[at];
    if (bytes?.length !== size) {
      bytes = new Uint8Array(this.#buffer, offset, size);
      this.#views[at] = bytes;
    }
    return bytes;
  }

  /** The block whose live tiles take the most room, if it has made several. Most likely nothing releases them. */
  #greatestProducer(): Mark | undefined {
    const live = this.#hands
      .flat()
      .filter((tile) => tile !== undefined)
      .filter((tile) => tile.releasedBy === undefined);
    const [most] = Array.from(
      groupBy(live, (tile) => tile.producer),
      ([producer, tiles]) => ({
        producer,
        count: tiles.length,
        bytes: tiles.reduce((sum, { size }) => sum + size, 0),
      }),
    ).sort((a, b) => b.bytes - a.bytes);
    if (!most || most.count === 1) return undefined;

    return [
      most.producer,
      `${most.count} tiles from this block are still live, with ${sizeText(most.bytes)}`,
    ];
  }
}
