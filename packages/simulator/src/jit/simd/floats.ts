/** Four lanes of singles or of doubles, with an algebra that reads the same for both. */
import { formats } from "@linx/numerics";
import {
  apply,
  both,
  doublewords,
  narrowed,
  type Pair,
  select,
  shift,
  shuffle,
  simd,
  type Vector,
  words,
} from "./graph.ts";

export type Precision = "fp32" | "fp64";

/** A number stands for its value in every lane, and a BigInt for its bits. */
export type Operand = Floats | number | bigint;

type Arithmetic =
  "add" | "sub" | "mul" | "div" | "sqrt" | "relaxedMadd" | WholeNumber;
type WholeNumber = "ceil" | "floor" | "trunc" | "nearest";

const { v128, i32, i64, fp32, fp64 } = simd;

export class Floats {
  readonly type: Precision;
  /** One vector of singles, or two of doubles. */
  readonly parts: readonly Vector[];
  /** Whether every NaN is known to be quiet. WebAssembly leaves its sign and payload open. */
  readonly isQuiet: boolean;

  constructor(type: Precision, parts: readonly Vector[], isQuiet = false) {
    this.type = type;
    this.parts = parts;
    this.isQuiet = isQuiet;
  }

  /** The nearest numbers to four integers of 32 bits. */
  static ofWords(type: Precision, low: Vector, signed: boolean): Floats {
    const opcode = simd[type][signed ? "fromS" : "fromU"];
    const parts = type === "fp32" ? [low] : halvesOf(low);
    const converted = parts.map((part) => apply(opcode, part));
    return new Floats(type, converted, true);
  }

  /** The low word of each lane's bits. */
  get low(): Vector {
    const [first, second] = this.parts as [Vector, Vector?];
    return second ? narrowed([first, second]) : first;
  }

  /** Rounds to nearest even, if it narrows. */
  to(type: Precision): Floats {
    if (type === this.type) return this;
    if (type === "fp64") {
      const halves = halvesOf(this.low);
      const doubles = both((half) => apply(fp64.promote, halves[half]));
      return new Floats(type, doubles, true);
    }

    const [low, high] = this.parts.map((part) => apply(fp32.demote, part));
    return new Floats(type, [shuffle(8, [0, 2], low as Vector, high)], true);
  }

  /** A constant with the precision of these lanes. */
  like(operand: Operand): Floats {
    if (typeof operand === "object") return operand;

    const bits = typeof operand === "bigint" ? operand : this.#bitsOf(operand);
    const part = this.type === "fp32" ? words(Number(bits)) : doublewords(bits);
    const parts = this.parts.map(() => part);
    return new Floats(this.type, parts);
  }

  compute(operator: Arithmetic, ...others: Operand[]): Floats {
    return this.#apply(simd[this.type][operator], others, true);
  }

  add(other: Operand): Floats {
    return this.compute("add", other);
  }

  sub(other: Operand): Floats {
    return this.compute("sub", other);
  }

  mul(other: Operand): Floats {
    return this.compute("mul", other);
  }

  div(other: Operand): Floats {
    return this.compute("div", other);
  }

  /** V8 would build the mask of its own instruction anew in each pass of a loop. */
  abs(): Floats {
    return this.#apply(
      v128.and,
      [formats[this.type].magnitudeMask],
      this.isQuiet,
    );
  }

  neg(): Floats {
    return this.#apply(simd[this.type].neg, [], this.isQuiet);
  }

  /** Only the sign bit. */
  sign(): Floats {
    return this.and(-0);
  }

  /** Keeps this value unless the bound is less, and so whenever either is a NaN. */
  atMost(bound: Operand): Floats {
    return this.#apply(simd[this.type].pmin, [bound]);
  }

  /** Keeps this value unless the bound is greater. */
  atLeast(bound: Operand): Floats {
    return this.#apply(simd[this.type].pmax, [bound]);
  }

  /** A mask: all ones in the lanes that pass. Only `ne` holds for a NaN. */
  is(comparison: "eq" | "ne" | "lt" | "ge", other: Operand): Floats {
    return this.#apply(simd[this.type][comparison], [other]);
  }

  isNaN(): Floats {
    return this.is("ne", this);
  }

  /** For a mask. */
  select(ifSet: Operand, ifClear: Operand): Floats {
    const [set, clear] = [this.like(ifSet).parts, this.like(ifClear).parts];
    const parts = this.parts.map((mask, half) =>
      select(mask, set[half] as Vector, clear[half] as Vector),
    );
    return new Floats(this.type, parts);
  }

  and(other: Operand): Floats {
    return this.#apply(v128.and, [other]);
  }

  or(other: Operand): Floats {
    return this.#apply(v128.or, [other]);
  }

  xor(other: Operand): Floats {
    return this.#apply(v128.xor, [other]);
  }

  /** This and the next three take the bits as integers. */
  addBits(other: Operand): Floats {
    return this.#apply(this.#integers.add, [other]);
  }

  subBits(other: Operand): Floats {
    return this.#apply(this.#integers.sub, [other]);
  }

  shl(amount: number): Floats {
    return this.#shift(this.#integers.shl, amount);
  }

  shr(amount: number): Floats {
    return this.#shift(this.#integers.shrU, amount);
  }

  /**
   * 1.5 × 2^p, where p is the length of the fraction. A sum with it has no bits below 1, so its low
   * bits are the other term as an integer: in singles, 3 + 12582912 has the bits 0x4b400003.
   */
  get magic(): number {
    return 1.5 * 2 ** formats[this.type].fractionBits;
  }

  /** The nearest integers, in two's complement. They must be less than a third of `magic`. */
  toIntegers(): Floats {
    return this.add(this.magic).subBits(this.magic);
  }

  get #integers(): typeof i32 | typeof i64 {
    return this.type === "fp32" ? i32 : i64;
  }

  #bitsOf(value: number): bigint {
    return this.type === "fp32"
      ? BigInt(new Uint32Array(Float32Array.of(value).buffer)[0] as number)
      : (new BigUint64Array(Float64Array.of(value).buffer)[0] as bigint);
  }

  #apply(opcode: number, others: Operand[], isQuiet = false): Floats {
    const operands = others.map((other) => this.like(other).parts);
    const parts = this.parts.map((part, half) =>
      apply(opcode, part, ...operands.map((each) => each[half] as Vector)),
    );
    return new Floats(this.type, parts, isQuiet);
  }

  #shift(opcode: number, amount: number): Floats {
    const parts = this.parts.map((part) => shift(opcode, part, amount));
    return new Floats(this.type, parts);
  }
}

/** Instructions that widen read the low half of a vector. */
function halvesOf(vector: Vector): Pair {
  return [vector, shuffle(8, [1, 1], vector)];
}
