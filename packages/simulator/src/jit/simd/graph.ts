/**
 * Graphs of SIMD operations on four lanes at a time. A graph is built first and written later, so
 * what no result uses costs nothing.
 */
import { type FunctionWriter, types } from "../wasm.ts";

// biome-ignore format: a line per shape
export const simd = {
  v128: {
    load: 0x00, load8S: 0x01, load8U: 0x02, load16S: 0x03, load16U: 0x04,
    store: 0x0b, constant: 0x0c, shuffle: 0x0d, swizzle: 0x0e,
    and: 0x4e, or: 0x50, xor: 0x51, select: 0x52, anyTrue: 0x53,
  },
  i32: {
    splat: 0x11, extract: 0x1b, replace: 0x1c, bitmask: 0xa4, from16S: 0xa7, truncateS: 0xf8, truncateU: 0xf9,
    eq: 0x37, ne: 0x38, ltS: 0x39, ltU: 0x3a, geS: 0x3f, geU: 0x40,
    shl: 0xab, shrS: 0xac, shrU: 0xad, add: 0xae, sub: 0xb1, mul: 0xb5,
    minS: 0xb6, minU: 0xb7, maxS: 0xb8, maxU: 0xb9,
  },
  i64: {
    splat: 0x12, extract: 0x1d, replace: 0x1e, fromLowS: 0xc7, fromHighS: 0xc8, fromLowU: 0xc9, fromHighU: 0xca,
    eq: 0xd6, ne: 0xd7, ltS: 0xd8, geS: 0xdb,
    shl: 0xcb, shrS: 0xcc, shrU: 0xcd, add: 0xce, sub: 0xd1, mul: 0xd5,
  },
  fp32: {
    eq: 0x41, ne: 0x42, lt: 0x43, ge: 0x46, neg: 0xe1, demote: 0x5e, fromS: 0xfa, fromU: 0xfb,
    sqrt: 0xe3, add: 0xe4, sub: 0xe5, mul: 0xe6, div: 0xe7, min: 0xe8, max: 0xe9, pmin: 0xea, pmax: 0xeb,
    ceil: 0x67, floor: 0x68, trunc: 0x69, nearest: 0x6a, relaxedMadd: 0x105,
  },
  fp64: {
    eq: 0x47, ne: 0x48, lt: 0x49, ge: 0x4c, neg: 0xed, promote: 0x5f, fromS: 0xfe, fromU: 0xff,
    sqrt: 0xef, add: 0xf0, sub: 0xf1, mul: 0xf2, div: 0xf3, min: 0xf4, max: 0xf5, pmin: 0xf6, pmax: 0xf7,
    ceil: 0x74, floor: 0x75, trunc: 0x7a, nearest: 0x94, relaxedMadd: 0x107,
  },
} as const;

/** The opcodes that access one element, by its bits. */
// biome-ignore format: a table
export const elementwise = {
  8:  { splat: 0x07, loadLane: 0x54, storeLane: 0x58 },
  16: { splat: 0x08, loadLane: 0x55, storeLane: 0x59 },
  32: { splat: 0x09, loadLane: 0x56, storeLane: 0x5a },
  64: { splat: 0x0a, loadLane: 0x57, storeLane: 0x5b },
} as const;

/** A chunk is the lanes that one pass of a SIMD loop takes. */
export const chunk = 4;

/** A node of a graph, with a 128-bit value. */
export interface Vector {
  readonly operands: readonly Vector[];
  /** Writes the operation, with its operands on the stack. */
  readonly write: (code: FunctionWriter) => void;
}

/** Four lanes of 64 bits. */
export type Pair = readonly [Vector, Vector];

export function apply(opcode: number, ...operands: Vector[]): Vector {
  return { operands, write: (code) => code.simd(opcode) };
}

export function leaf(write: Vector["write"]): Vector {
  return { operands: [], write };
}

export function both<T>(make: (half: 0 | 1) => T): readonly [T, T] {
  return [make(0), make(1)];
}

export function words(
  ...values: [number] | [number, number, number, number]
): Vector {
  return leaf((code) => {
    code.simd(simd.v128.constant);
    for (let at = 0; at < chunk; at++) {
      const word = values[at] ?? values[0];
      code.emit(word & 255, (word >> 8) & 255, (word >> 16) & 255, word >>> 24);
    }
  });
}

export function doublewords(value: bigint): Vector {
  const low = Number(BigInt.asIntN(32, value));
  const high = Number(BigInt.asIntN(32, value >> 32n));
  return words(low, high, low, high);
}

/** An `amount` that is a function leaves an i32 on the stack. */
export function shift(
  opcode: number,
  value: Vector,
  amount: number | ((code: FunctionWriter) => void),
): Vector {
  return {
    operands: [value],
    write(code) {
      if (typeof amount === "number") code.i32(amount);
      else amount(code);
      code.simd(opcode);
    },
  };
}

/** Elements of `size` bytes, by their index in `first` followed by `second`. */
export function shuffle(
  size: number,
  indexes: readonly number[],
  first: Vector,
  second = first,
): Vector {
  return {
    operands: [first, second],
    write(code) {
      code.simd(simd.v128.shuffle);
      for (let at = 0; at < 16; at++)
        code.emit((indexes[Math.floor(at / size)] ?? 0) * size + (at % size));
    },
  };
}

/** Bytes by their index, or zero without one. V8 builds the pattern of an unusual `shuffle` anew in each pass of a loop, and this one before it. */
export function swizzle(
  vector: Vector,
  indexes: readonly (number | undefined)[],
): Vector {
  const pattern = leaf((code) => {
    code.simd(simd.v128.constant);
    for (let at = 0; at < 16; at++) code.emit(indexes[at] ?? 0x80);
  });
  return apply(simd.v128.swizzle, vector, pattern);
}

export function select(mask: Vector, ifSet: Vector, ifClear: Vector): Vector {
  return apply(simd.v128.select, ifSet, ifClear, mask);
}

/** An i64 instruction that SIMD lacks, on each of two doublewords in turn. */
export function laneByLane(opcode: number, ...operands: Vector[]): Vector {
  return {
    operands,
    write(code) {
      const locals = operands.map(() => code.local(types.v128));
      for (const local of locals.toReversed()) code.set(local);

      const compute = (lane: number): FunctionWriter => {
        for (const local of locals)
          code.get(local).simd(simd.i64.extract).emit(lane);
        return code.emit(opcode);
      };
      compute(0).simd(simd.i64.splat);
      compute(1).simd(simd.i64.replace).emit(1);
    },
  };
}

/** The low word of each lane. */
export function narrowed([first, second]: Pair): Vector {
  return shuffle(4, [0, 2, 4, 6], first, second);
}

export function widened(low: Vector, signed: boolean): Pair {
  const { fromLowS, fromHighS, fromLowU, fromHighU } = simd.i64;
  return [
    apply(signed ? fromLowS : fromLowU, low),
    apply(signed ? fromHighS : fromHighU, low),
  ];
}

/** Writes graphs within one loop, each node once. */
export class GraphWriter {
  readonly #code: FunctionWriter;
  readonly #locals: number[] = [];
  readonly #computed = new Map<Vector, number>();

  constructor(code: FunctionWriter) {
    this.#code = code;
  }

  reset(): void {
    this.#computed.clear();
  }

  /** The local that holds the value. */
  compute(vector: Vector): number {
    const known = this.#computed.get(vector);
    if (known !== undefined) return known;

    const operands = vector.operands.map((operand) => this.compute(operand));
    for (const operand of operands) this.#code.get(operand);
    vector.write(this.#code);

    const index = this.#computed.size;
    this.#locals[index] ??= this.#code.local(types.v128);
    const local = this.#locals[index];
    this.#code.set(local);
    this.#computed.set(vector, local);
    return local;
  }
}
