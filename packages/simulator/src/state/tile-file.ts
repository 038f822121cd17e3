/**
 * The tile register file: ACC, and four hands, each a queue whose newest tile is #1.
 *
 * Tiles come from a pool allocator with a free list. Every slot is as large as the largest tile, so
 * nothing fragments: a tile of 512 B takes a whole slot, and gives it back when it is released.
 * Only its own 512 B count towards the limit on live tiles.
 *
 * The state is in a table that translated code changes too. A `Tile` is the host's view of an entry,
 * and is brought up to date whenever it is looked up.
 */
import type { Mark } from "@linx/blocks";
import { groupBy, sizeText } from "@linx/diagnostics";
import { type TileInput, tileLimits, violations } from "@linx/isa";
import type { TileContents, TileFacts } from "@linx/tile-model";
import {
  accumulatorPlace,
  entryAt,
  field,
  formOf,
  live,
  notesOf,
  ringMask,
  slotCount,
  type TileNotes,
  TileTable,
  table,
} from "./tile-table.ts";
import { Trap } from "./traps.ts";

export interface Tile extends TileFacts, TileNotes {
  /** A view of the WebAssembly memory, where translated code reaches it too. */
  readonly bytes: Uint8Array;
  /** Where those start. */
  readonly offset: number;
  /** The address of the block that released it. */
  releasedBy?: number;
  /** That of its entry in the table, once it has one. */
  place?: number;
  readonly isScratch?: boolean;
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
  contents: TileContents & TileNotes,
  producer: number,
  bytes: Uint8Array,
  offset: number,
): Tile {
  const { size, holds, storedBits, written, filledWith } = contents;
  // biome-ignore format: a line
  return { size, producer, holds, storedBits, bytes, offset, releasedBy: undefined, place: undefined, origin: undefined, written, filledWith };
}

/** With a little to spare, since small tiles that are a power of two apart would evict each other from the host's cache. */
const slotBytes = tileLimits.largest + 17 * 64;

/** The worst case is a product of two largest tiles of 4-bit elements, each 8 times larger in 32 bits, with their scales. */
const workspaceBytes = (2 * 8 + 2) * tileLimits.largest;

/** The arena holds the scratch, ACC, the workspace, the table and then the slots. */
const accumulatorOffset = tileLimits.scratch;
const workspaceOffset = accumulatorOffset + tileLimits.largest;

const tableOffset = workspaceOffset + workspaceBytes;
const firstSlot = tableOffset + slotBytes;

function requireSlot(size: number): void {
  if (size > tileLimits.largest)
    throw Trap.of(violations.largeTile(sizeText(size)));
}

function placeIn(hand: number, position: number): number {
  return hand * tileLimits.depth + (position & ringMask);
}

export class TileFile {
  /** The size of the arena. Pages that no tile touches take no memory of the host. */
  static readonly bytes = firstSlot + slotCount * slotBytes;

  readonly table: TileTable;
  readonly accumulatorBytes: Uint8Array;
  /** The offset of the space for a tile operation's temporary matrices. */
  readonly workspace: number;

  readonly #buffer: ArrayBuffer;
  readonly #arena: number;
  /** Views of the slots and the scratch, for each power of two as a size, since making one is slow. */
  readonly #views = Array<Uint8Array | undefined>(
    32 * Math.ceil(TileFile.bytes / slotBytes),
  ).fill(undefined);
  /** By place. A released tile keeps its own. */
  readonly #tiles = Array<Tile | undefined>(accumulatorPlace + 1).fill(
    undefined,
  );
  readonly #descriptions: TileContents[] = [];

  constructor(buffer: ArrayBuffer, arena: number) {
    this.table = new TileTable(buffer, arena + tableOffset);
    this.accumulatorBytes = new Uint8Array(
      buffer,
      arena + accumulatorOffset,
      tileLimits.largest,
    );
    this.workspace = arena + workspaceOffset;
    this.#buffer = buffer;
    this.#arena = arena;
    for (let at = slotCount - 1; at >= 0; at--)
      this.#free(arena + firstSlot + at * slotBytes);
  }

  /** The total size of the live tiles in the hands and of the running block's outputs. */
  get liveBytes(): number {
    return this.table.get(table.liveBytes);
  }

  /** ACC, as the last product left it. It may have been freed since. */
  get accumulator(): Tile | undefined {
    return this.#tileAt(accumulatorPlace);
  }

  set accumulator(tile: Tile) {
    this.#enter(accumulatorPlace, tile);
  }

  find({ hand, distance }: TileInput): Tile | undefined {
    const newest = this.table.get(table.newest + hand);
    return this.#tileAt(placeIn(hand, newest + distance - 1));
  }

  /** The number by which translated code tells the host what a new tile holds. */
  describe(contents: TileContents): number {
    return this.#descriptions.push(contents);
  }

  /** A tile that is in no hand yet. It holds zeros, unless its maker will overwrite every byte. */
  allocate(contents: TileContents, maker: Maker, isOverwritten = false): Tile {
    const { size } = contents;
    const { liveBytes } = this;
    const total = liveBytes + size;
    requireSlot(size);
    if (total > tileLimits.live && !maker.isUnlimited)
      throw Trap.of(
        violations.noRoom(sizeText(size), sizeText(liveBytes)),
        this.#greatestProducer(),
      );

    const count = this.table.get(table.freeCount);
    if (count === 0)
      throw new Trap("tile-size", `at most ${slotCount} tiles can be live`);
    const slot = this.table.get(table.free + count - 1);
    this.table.set(table.freeCount, count - 1);
    this.table.set(table.liveBytes, total);
    const bytes = this.#viewOf(slot, size);
    if (!isOverwritten) bytes.fill(0);
    return tileOf(contents, maker.address, bytes, slot);
  }

  /** A new ACC. It shares the bytes of the old one, so that a product can accumulate in place. */
  nextAccumulator(contents: TileContents, maker: Maker): Tile {
    requireSlot(contents.size);
    const offset = this.#arena + accumulatorOffset;
    return tileOf(contents, maker.address, this.accumulatorBytes, offset);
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
    const newest = (this.table.get(table.newest + hand) - 1) & ringMask;
    const place = placeIn(hand, newest);
    const oldest = this.#tileAt(place);
    if (oldest) this.release(oldest, tile.producer);
    this.table.set(table.newest + hand, newest);
    this.#enter(place, tile);
  }

  /** It takes ACC too, which has no slot. */
  release(tile: Tile, by: number): void {
    if (tile.releasedBy !== undefined) return;
    tile.releasedBy = by;
    if (tile.place !== undefined)
      this.table.setAddress(entryAt(tile.place) + field.releasedBy, by + 1);
    if (tile.bytes === this.accumulatorBytes) return;

    this.table.set(table.liveBytes, this.liveBytes - tile.size);
    this.#free(tile.offset);
  }

  #free(slot: number): void {
    const count = this.table.get(table.freeCount);
    this.table.set(table.free + count, slot);
    this.table.set(table.freeCount, count + 1);
  }

  #enter(place: number, tile: Tile): void {
    const { offset, size, producer, releasedBy } = tile;
    const entry = entryAt(place);
    this.table.set(entry + field.offset, offset);
    this.table.set(entry + field.size, size);
    this.table.set(entry + field.form, formOf(tile));
    const { written, filledWith } = notesOf(tile);
    this.table.set(entry + field.written, written);
    this.table.set(entry + field.filledWith, filledWith);
    this.table.setAddress(entry + field.producer, producer);
    this.table.setAddress(
      entry + field.releasedBy,
      releasedBy === undefined ? live : releasedBy + 1,
    );
    this.#attach(place, tile);
  }

  #attach(place: number, tile: Tile): void {
    this.table.set(entryAt(place) + field.description, 0);
    this.#tiles[place] = tile;
    tile.place = place;
  }

  #tileAt(place: number): Tile | undefined {
    const entry = entryAt(place);
    const description = this.table.get(entry + field.description);
    const tile =
      description > 0 ? this.#adopt(place, description) : this.#tiles[place];
    const releasedBy = this.table.getAddress(entry + field.releasedBy);
    if (tile && releasedBy !== live) tile.releasedBy = releasedBy - 1;
    return tile;
  }

  /** Makes the view of a tile that translated code has made. */
  #adopt(place: number, description: number): Tile {
    const entry = entryAt(place);
    const contents = this.#descriptions[description - 1] as TileContents;
    const offset = this.table.get(entry + field.offset);
    const producer = this.table.getAddress(entry + field.producer);
    const bytes =
      place === accumulatorPlace
        ? this.accumulatorBytes
        : this.#viewOf(offset, contents.size);
    const tile = tileOf(contents, producer, bytes, offset);
    this.#attach(place, tile);
    return tile;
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
    const held = Array.from({ length: accumulatorPlace }, (_, place) =>
      this.#tileAt(place),
    )
      .filter((tile) => tile !== undefined)
      .filter((tile) => tile.releasedBy === undefined);
    const [most] = Array.from(
      groupBy(held, (tile) => tile.producer),
      ([producer, tiles]) => ({
        producer,
        count: tiles.length,
        bytes: tiles.reduce((sum, { size }) => sum + size, 0),
      }),
    ).sort((a, b) => b.bytes - a.bytes || a.producer - b.producer);
    if (!most || most.count === 1) return undefined;

    return [
      most.producer,
      `${most.count} tiles from this block are still live, with ${sizeText(most.bytes)}`,
    ];
  }
}
