/** A kernel's position in one view, and the code that reads and writes elements there. */
import { type Axis, offsetOn } from "@linx/isa";
import type { View } from "../../execute/tiles/views.ts";
import {
  both,
  chunk,
  elementwise,
  type GraphWriter,
  leaf,
  simd,
  type Vector,
  words,
} from "../simd/graph.ts";
import { fromLow, fromWide, type Lanes } from "../simd/integers.ts";
import {
  type Packed,
  pack,
  packField,
  unpack,
  unpackField,
} from "../simd/packing.ts";
import { type FunctionWriter, op, types } from "../wasm.ts";
import { isContiguous, repeats } from "./order.ts";

export class Cursor {
  readonly #code: FunctionWriter;
  readonly #view: View;
  readonly #base: number;
  /** Locals: the bits from the base to the row and to the element, and the element's address. */
  readonly #row: number;
  readonly #bit: number;
  readonly #address: number;

  /** The local `base` holds the view's base. Its strides are compiled in. */
  constructor(code: FunctionWriter, view: View, base: number) {
    this.#code = code;
    this.#view = view;
    this.#base = base;
    this.#row = code.local(types.i32);
    this.#bit = code.local(types.i32);
    this.#address = code.local(types.i32);
  }

  toRow(i: number): void {
    this.#offset(this.#view.row, i).set(this.#row);
  }

  toColumn(j: number): void {
    const code = this.#offset(this.#view.column, j);
    code.get(this.#row).emit(op.add32).tee(this.#bit);
    code.i32(3).emit(op.shrU32);
    code.get(this.#base).emit(op.add32).set(this.#address);
  }

  pushAddress(): FunctionWriter {
    return this.#code.get(this.#address);
  }

  /** Leaves the element on the stack, or else so many `bits` from `offset` bits after its start. */
  read(bits = this.#view.bits, offset = 0): void {
    this.#addressAfter(offset).load(Math.ceil(bits / 8), false);
    if (bits >= 8) return;

    this.#bitInByte(offset).emit(op.shrU);
    this.#code.i64(2 ** bits - 1).emit(op.and);
  }

  /** Stores a local where `read` would look. */
  write(value: number, bits = this.#view.bits, offset = 0): void {
    const code = this.#addressAfter(offset).get(value);
    if (bits < 8) {
      // Flips those bits of the byte in which the old element differs from the new.
      this.read(bits, offset);
      code.emit(op.xor).i64(2 ** bits - 1);
      code.emit(op.and);
      this.#bitInByte(offset).emit(op.shl);
      this.#addressAfter(offset).access(op.load8U, 0).emit(op.xor);
    }
    code.store(Math.ceil(bits / 8));
  }

  /** The chunk that starts `ahead` columns on. The cursor must be at the start of a strip, since strips and runs are powers of two. */
  readLanes(ahead: number): Lanes {
    const { bits, column } = this.#view;
    if (bits < 8) {
      const field = leaf((code) => {
        this.read(chunk * bits, offsetOn(column, ahead));
        code.emit(op.wrap).simd(simd.i32.splat);
      });
      return unpackField(field, bits);
    }
    if (isContiguous(column, bits)) return unpack(this.#packed(ahead), false);

    const offsets = this.#offsets(ahead);
    return bits === 64
      ? fromWide(
          both((half) => this.#gather(offsets.slice(2 * half, 2 * half + 2))),
        )
      : fromLow(this.#gather(offsets), { bits, signed: false });
  }

  /** Computes such a chunk now, and returns the function that stores it. */
  writeLanes(ahead: number, value: Lanes, graphs: GraphWriter): () => void {
    const code = this.#code;
    const { bits, column } = this.#view;
    if (bits < 8) {
      const field = code.local(types.i64);
      code.get(graphs.compute(packField(value, bits)));
      code.simd(simd.i64.extract).emit(0).set(field);
      return () => this.write(field, chunk * bits, offsetOn(column, ahead));
    }
    if (isContiguous(column, bits))
      return pack(code, graphs, value, this.#packed(ahead));

    const vectors = bits === 64 ? value.wide : [value.low];
    const locals = vectors.map((vector) => graphs.compute(vector));
    const each = chunk / locals.length;
    return () => {
      this.#offsets(ahead).forEach((offset, at) => {
        code.get(this.#address).get(locals[Math.floor(at / each)] as number);
        code.simd(this.#opcodes.storeLane, offset);
        code.emit(this.#laneOf(at % each));
      });
    };
  }

  #gather(offsets: readonly number[]): Vector {
    const { bits, column } = this.#view;
    return leaf((code) => {
      if (repeats(column) && bits >= 32) {
        code.get(this.#address).simd(this.#opcodes.splat, 0);
        return;
      }

      // Each `load_lane` pops an address and the vector so far, so all the addresses are pushed first.
      for (const _ of offsets) code.get(this.#address);
      words(0).write(code);
      offsets.forEach((offset, at) => {
        code.simd(this.#opcodes.loadLane, offset).emit(this.#laneOf(at));
      });
    });
  }

  get #opcodes(): (typeof elementwise)[keyof typeof elementwise] {
    return elementwise[this.#view.bits as keyof typeof elementwise];
  }

  /** A narrow element lies at the low end of a word. */
  #laneOf(index: number): number {
    return index * Math.max(32 / this.#view.bits, 1);
  }

  #offsets(ahead: number): number[] {
    const { column } = this.#view;
    return Array.from(
      { length: chunk },
      (_, lane) => offsetOn(column, ahead + lane) / 8,
    );
  }

  #packed(ahead: number): Packed {
    const { bits, column } = this.#view;
    return {
      size: bits / 8,
      address: (code) => code.get(this.#address),
      offset: offsetOn(column, ahead) / 8,
    };
  }

  /** `offsetOn`, of a local. Division by a constant costs no more than a shift. */
  #offset({ run, inner, outer }: Axis, n: number): FunctionWriter {
    const code = this.#code;
    code.get(n).i32(run).emit(op.divU32).i32(outer).emit(op.mul32);
    code.get(n).i32(run).emit(op.remU32).i32(inner).emit(op.mul32);
    return code.emit(op.add32);
  }

  #addressAfter(bits: number): FunctionWriter {
    const code = this.#code;
    if (bits === 0) return code.get(this.#address);

    code.get(this.#bit).i32(bits).emit(op.add32).i32(3).emit(op.shrU32);
    return code.get(this.#base).emit(op.add32);
  }

  #bitInByte(after: number): FunctionWriter {
    const code = this.#code.get(this.#bit).i32(after).emit(op.add32);
    return code.i32(7).emit(op.and32, op.extendU);
  }
}
