/**
 * The loops of a mapping, strip-mined: a row of 19 is four SIMD strips of 4 and then three single
 * elements. A strip in which a guard fails goes one element at a time too, and so does the whole
 * row if SIMD lacks something that the meaning needs.
 *
 * A transposition touches a cache line for each column, and lines that are a power of two apart
 * evict each other before the next row comes back to them. So it is blocked into narrow bands of
 * columns, which is twice as fast.
 */
import { type Expression, memoize, sourcesOf } from "@linx/isa";
import { type Mapping, notOfElements } from "../../execute/tiles/kernels.ts";
import { type AddHelper, Lowering } from "../lower.ts";
import { chunk, GraphWriter, simd, type Vector } from "../simd/graph.ts";
import { constantLanes, type Lanes } from "../simd/integers.ts";
import { operationLanes, splatLanes } from "../simd/operations.ts";
import { FunctionWriter, type Label, op, types } from "../wasm.ts";
import { argument } from "./arguments.ts";
import { Cursor } from "./cursor.ts";
import { hasChunks, isFarApart, repeats } from "./order.ts";

/** A long strip saves working out addresses, which is most of what a copy does. */
const longStrip = 16;

/** How many columns a pass of the SIMD loop takes. With 1, there is no such loop. */
export function stripOf({ shape, sources, target }: Mapping): number {
  if (![target, ...sources].every(hasChunks) || repeats(target.column))
    return 1;
  return shape.columns % longStrip === 0 ? longStrip : chunk;
}

/** Its function takes the arguments rows, columns, the base of the target, those of the sources, and the offset of the scalar. */
export class MapWriter {
  readonly #code = new FunctionWriter();
  readonly #rows = argument(this.#code, 0);
  readonly #columns = argument(this.#code, 1);
  readonly #i = this.#code.local(types.i32);
  readonly #j = this.#code.local(types.i32);
  /** The columns of the band. */
  readonly #first = this.#code.local(types.i32);
  readonly #end = this.#code.local(types.i32);

  readonly #isBanded: boolean;
  readonly #meaning: Expression;
  readonly #strip: number;
  readonly #target: Cursor;
  readonly #sources: readonly Cursor[];
  readonly #values: Lowering;

  constructor(mapping: Mapping, addHelper: AddHelper) {
    const code = this.#code;
    this.#meaning = mapping.meaning;
    this.#strip = stripOf(mapping);
    this.#isBanded = mapping.sources.some(({ column }) => isFarApart(column));
    this.#target = new Cursor(code, mapping.target, argument(code, 2));
    this.#sources = mapping.sources.map(
      (view, at) => new Cursor(code, view, argument(code, 3 + at)),
    );
    const scalar = argument(code, 3 + mapping.sources.length);
    this.#values = new Lowering(
      code,
      {
        read: (source) =>
          source.file === "inputTile"
            ? this.#sources[source.index]?.read()
            : code.get(scalar).load(8, false),
        load: notOfElements,
        fromLane: notOfElements,
        misaligned: notOfElements,
      },
      addHelper,
    );
  }

  codeSection(): Uint8Array<ArrayBuffer> {
    const code = this.#code;
    const strips = this.#strip > 1 ? this.#prepareStrips() : undefined;
    const nextBand: Label = {};

    code.within(op.loop, nextBand, () => {
      this.#pushEndOfBand().set(this.#end);
      this.#band(strips);
      code.get(this.#end).tee(this.#first);
      code.get(this.#columns).emit(op.ltU32).branch(nextBand, op.brIf);
    });
    return code.codeSection();
  }

  #pushEndOfBand(): FunctionWriter {
    const code = this.#code;
    if (!this.#isBanded) return code.get(this.#columns);

    code.get(this.#first).i32(longStrip).emit(op.add32).tee(this.#end);
    code.get(this.#columns);
    return code.get(this.#end).get(this.#columns).emit(op.ltU32, op.select);
  }

  #band(strips: (() => void) | undefined): void {
    const code = this.#code;
    code.i32(0).set(this.#i);
    code.count(this.#i, 1, this.#rows, () => {
      for (const cursor of this.#cursors) cursor.toRow(this.#i);
      code.get(this.#first).set(this.#j);
      code.count(this.#j, 1, this.#end, () => {
        strips?.();
        code.get(this.#j).get(this.#end).emit(op.ltU32);
        code.when(() => this.#element());
      });
    });
  }

  get #cursors(): Cursor[] {
    return [this.#target, ...this.#sources];
  }

  #element(): void {
    for (const cursor of this.#cursors) cursor.toColumn(this.#j);
    this.#target.write(this.#values.local(this.#meaning));
  }

  /** Writes what all strips share, and returns what writes their loop. That runs if a strip starts at j. */
  #prepareStrips(): (() => void) | undefined {
    const code = this.#code;
    const splat = memoize((node: Expression) =>
      splatLanes(node, this.#values.local(node)),
    );
    const chunks: Chunk[] = [];
    for (let ahead = 0; ahead < this.#strip; ahead += chunk) {
      const built = this.#chunkAt(ahead, splat);
      if (!built) return undefined;
      chunks.push(built);
    }

    return () => {
      const guardFailed: Label = {};
      const loop = (): void =>
        void code.count(this.#j, this.#strip, this.#end, () =>
          this.#writeStrip(chunks, guardFailed),
        );
      code.get(this.#j).i32(this.#strip).emit(op.remU32, op.eqz32);
      code.within(op.if, guardFailed, loop);
    };
  }

  /** All guards are tested before any store, since the target may also be a source. */
  #writeStrip(chunks: readonly Chunk[], guardFailed: Label): void {
    const code = this.#code;
    const graphs = new GraphWriter(code);
    for (const cursor of this.#cursors) cursor.toColumn(this.#j);

    const stores = chunks.map(({ ahead, value }) =>
      this.#target.writeLanes(ahead, value, graphs),
    );
    for (const needsExact of chunks.flatMap(
      ({ guardFailures }) => guardFailures,
    ))
      code
        .get(graphs.compute(needsExact))
        .simd(simd.v128.anyTrue)
        .branch(guardFailed, op.brIf);
    for (const store of stores) store();
  }

  /** The meaning as a SIMD graph, or undefined if SIMD lacks something that it needs. */
  #chunkAt(
    ahead: number,
    splat: (node: Expression) => Lanes,
  ): Chunk | undefined {
    const guardFailures: Vector[] = [];
    const lanesOf = memoize((node: Expression): Lanes | undefined => {
      if (node.op === "constant") return constantLanes(node.value);
      if (node.op === "read" && node.source.file === "inputTile")
        return this.#sources[node.source.index]?.readLanes(ahead);
      if (sourcesOf([node]).every(({ file }) => file !== "inputTile"))
        return splat(node);

      return operationLanes(node, lanesOf, (failures) =>
        guardFailures.push(failures),
      );
    });

    const value = lanesOf(this.#meaning);
    return value && { ahead, value, guardFailures };
  }
}

interface Chunk {
  /** Its first column within the strip. */
  readonly ahead: number;
  readonly value: Lanes;
  /** Where one of these is not zero, a guard has failed. */
  readonly guardFailures: readonly Vector[];
}
