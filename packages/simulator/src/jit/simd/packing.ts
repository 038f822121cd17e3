/** Loads and stores four adjacent elements as lanes. */
import type { FunctionWriter } from "../wasm.ts";
import {
  apply,
  both,
  elementwise,
  type GraphWriter,
  leaf,
  shift,
  shuffle,
  simd,
  swizzle,
  type Vector,
  words,
} from "./graph.ts";
import { extendLanes, fromLow, fromWide, type Lanes } from "./integers.ts";

/** An array of elements. `address` leaves on the stack that of the current chunk, less `offset`. */
export interface Packed {
  readonly size: number;
  readonly address: (code: FunctionWriter) => void;
  /** It may be a getter, which gives each copy of an unrolled loop its own offset. */
  readonly offset: number;
}

const { v128, i32 } = simd;

export function unpack(packed: Packed, signed: boolean): Lanes {
  const { size, address } = packed;
  const load = (opcode: number, more = 0): Vector =>
    leaf((code) => {
      address(code);
      code.simd(opcode, packed.offset + more);
    });

  const type = { bits: 8 * size, signed };
  if (size === 8) return fromWide(both((half) => load(v128.load, 16 * half)));
  if (size === 4) return fromLow(load(v128.load), type);
  if (size === 2)
    return fromLow(load(signed ? v128.load16S : v128.load16U), type);

  const halfwords = load(signed ? v128.load8S : v128.load8U);
  return fromLow(apply(i32.from16S, halfwords), type);
}

/** Computes the elements now, and returns the function that stores them. */
export function pack(
  code: FunctionWriter,
  graphs: GraphWriter,
  value: Lanes,
  { size, address, offset }: Packed,
): () => void {
  const lowBytes = [0, 4, 8, 12].flatMap((at) => [at, at + 1].slice(0, size));
  const vectors =
    size === 8
      ? value.wide
      : [size === 4 ? value.low : swizzle(value.low, lowBytes)];
  const locals = vectors.map((vector) => graphs.compute(vector));

  return () => {
    locals.forEach((local, half) => {
      address(code);
      code.get(local);
      if (size >= 4) code.simd(v128.store, offset + 16 * half);
      else
        code.simd(elementwise[size === 2 ? 64 : 32].storeLane, offset).emit(0);
    });
  };
}

/** Four elements of less than a byte, from the low bits of a word that every lane holds. */
export function unpackField(field: Vector, bits: number): Lanes {
  const toTop = powersOfTwo((lane) => 32 - (lane + 1) * bits);
  const low = shift(i32.shrU, apply(i32.mul, field, toTop), 32 - bits);
  return fromLow(low, { bits, signed: false });
}

/** The inverse of `unpackField`. */
export function packField(value: Lanes, bits: number): Vector {
  const { low } = extendLanes(value, { bits, signed: false });
  const placed = apply(
    i32.mul,
    low,
    powersOfTwo((lane) => lane * bits),
  );
  const pairs = apply(v128.or, placed, shuffle(4, [1, 0, 3, 2], placed));
  return apply(v128.or, pairs, shuffle(8, [1, 0], pairs));
}

/** A product with them shifts each lane by an amount of its own. */
function powersOfTwo(exponentOf: (lane: number) => number): Vector {
  const power = (lane: number): number => 2 ** exponentOf(lane);
  return words(power(0), power(1), power(2), power(3));
}
