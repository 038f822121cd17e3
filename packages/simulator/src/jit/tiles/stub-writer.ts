/** Writes the straight-line code of a stub: guards, calls, and the operations of the tile file on its table. */
import {
  builders,
  type ExpressionLike,
  type TileInput,
  tileLimits,
} from "@linx/isa";
import type { TileContents } from "@linx/tile-model";
import type { LoadedBlock } from "../../state/program.ts";
import type { Tile, TileFile } from "../../state/tile-file.ts";
import {
  accumulatorPlace,
  copied,
  field,
  formOf,
  live,
  notesOf,
  ringMask,
  type TileNotes,
  table,
} from "../../state/tile-table.ts";
import type { JitContext, Translated } from "../host.ts";
import { Emitter } from "../ir/emit.ts";
import { type Value, Values, Variable } from "../ir/values.ts";
import { exchange } from "../layout.ts";
import { FunctionWriter, type Label, op } from "../wasm.ts";

const { add, and, eq, ltU, maxU, mul, ne, sub } = builders;

const missed: Label = {};

/** A tile of the running block. An input has the address of its entry in the table. */
export interface StubTile {
  readonly offset: ExpressionLike;
  readonly entry?: ExpressionLike;
}

export class StubWriter {
  readonly #code = new FunctionWriter();
  readonly #values = new Values();
  readonly #emitter: Emitter;
  readonly #context: JitContext;
  readonly #tiles: TileFile;
  readonly #block: LoadedBlock;
  readonly #callees: Translated[] = [];

  constructor(context: JitContext, block: LoadedBlock) {
    this.#emitter = new Emitter(this.#code, context.host.addHelper);
    this.#context = context;
    this.#tiles = context.machine.tiles;
    this.#block = block;
  }

  /** The stub does what `write` says, and calls `next` if a guard fails. */
  finish(write: () => void, next: Translated): Translated {
    const code = this.#code;
    code.within(op.block, missed, () => {
      write();
      this.writeSlot(exchange.isServed, 1);
      code.emit(op.return);
    });
    this.call(next);

    const initial = this.#callees.length;
    const callees = new WebAssembly.Table({ element: "anyfunc", initial });
    for (const [at, callee] of this.#callees.entries()) callees.set(at, callee);
    return this.#context.host.instantiate(code.codeSection(), callees);
  }

  /** A guard: if a condition holds, the stub *misses*, and leaves the block to the next in its chain. */
  missIf(...conditions: ExpressionLike[]): void {
    for (const condition of conditions)
      this.#emitter.pushCondition(this.#of(condition)).branch(missed, op.brIf);
  }

  call(callee: Translated): void {
    const index = this.#callees.push(callee) - 1;
    this.#code.get(0).i32(index).emit(op.callIndirect, 0, 0);
  }

  callService(number: number): void {
    this.#code.i32(number).callService().emit(op.drop);
  }

  readSlot(slot: number): Value {
    return this.#load(8 * slot);
  }

  writeSlot(slot: number, value: ExpressionLike): void {
    this.store(8 * slot, value);
  }

  addToSlot(slot: number, amount: ExpressionLike): void {
    this.writeSlot(slot, add(this.readSlot(slot), amount));
  }

  store(address: ExpressionLike, value: ExpressionLike, size = 8): void {
    this.#emitter.pushLow(this.#of(address));
    this.#emitter.push(this.#of(value)).store(size);
  }

  read({ entry }: Pick<StubTile, "entry">, name: keyof typeof field): Value {
    return this.#load(add(entry as ExpressionLike, 8 * field[name]));
  }

  /** It misses unless they are all live. */
  findInputs(): StubTile[] {
    return this.#block.bindings.inputTiles.map(({ hand, distance }) => {
      const newest = this.#load(this.#addressOf(table.newest + hand));
      return this.#find(this.#placeIn(hand, add(newest, distance - 1)));
    });
  }

  /** It misses unless the sanitizer would know the same of each tile as of its counterpart. */
  guardNotes(tiles: readonly StubTile[], counterparts: readonly Tile[]): void {
    counterparts.forEach((known, at) => {
      const tile = tiles[at] as StubTile;
      const { written, filledWith } = notesOf(known);
      this.missIf(
        +(written === copied),
        ne(this.read(tile, "size"), known.size),
        ne(this.read(tile, "form"), formOf(known)),
        ne(this.read(tile, "written"), written),
        ne(this.read(tile, "filledWith"), filledWith),
      );
    });
  }

  findAccumulator(): StubTile {
    return this.#find(accumulatorPlace);
  }

  /** Where these will lie. Until `commit`, they take nothing from the tile file. It misses if they do not fit. */
  reserve(outputs: readonly TileContents[]): StubTile[] {
    const liveBytes = this.#load(this.#addressOf(table.liveBytes));
    const count = this.#load(this.#addressOf(table.freeCount));
    if (outputs.length > 0 && !this.#block.isUnlimited)
      this.missIf(ltU(tileLimits.live, add(liveBytes, sizeOf(outputs))));
    return outputs.map((_, at) => ({
      offset: this.#load(this.#freeAt(sub(count, 1 + at))),
    }));
  }

  clear({ offset }: StubTile, size: number): void {
    this.#emitter.pushLow(this.#of(offset)).i32(0).i32(size).fill();
  }

  /** Takes what has been reserved, and releases the inputs that have no `.reuse`. */
  commit(inputs: readonly StubTile[], reserved: readonly TileContents[]): void {
    if (reserved.length > 0) {
      this.#addTo(table.liveBytes, sizeOf(reserved));
      this.#addTo(table.freeCount, -reserved.length);
    }
    if (this.#context.observers.areCounting) {
      const liveBytes = this.#load(this.#addressOf(table.liveBytes));
      const peak = this.readSlot(exchange.peakTileBytes);
      this.writeSlot(exchange.peakTileBytes, maxU(peak, liveBytes));
    }
    inputs.forEach((tile, at) => {
      const { reuse } = this.#block.bindings.inputTiles[at] as TileInput;
      if (!reuse) this.#release(tile);
    });
  }

  push(hand: number, tile: StubTile, contents: TileContents & TileNotes): void {
    const address = this.#addressOf(table.newest + hand);
    const newest = and(sub(this.#load(address), 1), ringMask);
    const entry = this.#entryAt(this.#placeIn(hand, newest));
    this.store(address, newest);
    this.#release({ offset: this.read({ entry }, "offset"), entry });
    this.#enter(entry, tile, contents);
  }

  setAccumulator(tile: StubTile, contents: TileContents): void {
    this.#enter(this.#entryAt(accumulatorPlace), tile, contents);
  }

  markReleased({ entry }: StubTile): void {
    const address = add(entry as ExpressionLike, 8 * field.releasedBy);
    this.store(address, this.#block.address + 1);
  }

  #release(tile: StubTile): void {
    const isLive = eq(this.read(tile, "releasedBy"), live);
    this.#emitter.when(this.#of(isLive), () => {
      const count = this.#load(this.#addressOf(table.freeCount));
      this.store(this.#freeAt(count), tile.offset);
      this.store(this.#addressOf(table.freeCount), add(count, 1));
      this.#addTo(table.liveBytes, sub(0, this.read(tile, "size")));
      this.markReleased(tile);
    });
  }

  #enter(entry: ExpressionLike, tile: StubTile, contents: TileContents): void {
    const set = (name: keyof typeof field, value: ExpressionLike): void =>
      this.store(add(entry, 8 * field[name]), value);
    set("offset", tile.offset);
    set("size", contents.size);
    set("form", formOf(contents));
    const { written, filledWith } = notesOf(contents);
    set("written", written);
    set("filledWith", filledWith);
    set("producer", this.#block.address);
    set("releasedBy", live);
    set("description", this.#tiles.describe(contents));
  }

  #find(place: ExpressionLike): StubTile {
    const entry = this.#entryAt(place);
    this.missIf(ne(this.read({ entry }, "releasedBy"), live));
    return { entry, offset: this.read({ entry }, "offset") };
  }

  #placeIn(hand: number, position: ExpressionLike): ExpressionLike {
    return add(and(position, ringMask), hand * tileLimits.depth);
  }

  #entryAt(place: ExpressionLike): ExpressionLike {
    return add(mul(place, 8 * field.end), this.#addressOf(table.entries));
  }

  #freeAt(index: ExpressionLike): ExpressionLike {
    return add(mul(index, 8), this.#addressOf(table.free));
  }

  #addTo(slot: number, amount: ExpressionLike): void {
    this.addToSlot(this.#addressOf(slot) / 8, amount);
  }

  #addressOf(slot: number): number {
    return this.#tiles.table.offset + 8 * slot;
  }

  #load(address: ExpressionLike): Value {
    const value = new Variable();
    this.#emitter.pushLow(this.#of(address)).load(8, false);
    this.#emitter.define(value);
    return value;
  }

  #of(expression: ExpressionLike): Value {
    return this.#values.of(expression);
  }
}

function sizeOf(tiles: readonly TileContents[]): number {
  return tiles.reduce((sum, { size }) => sum + size, 0);
}
