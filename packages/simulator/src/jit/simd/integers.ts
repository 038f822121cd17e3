/**
 * Integer operations on four lanes, narrowed to 32 bits where that is enough.
 *
 * Meanings work on 64-bit values, and most kernels on 32-bit ones. So each value has two graphs:
 * its low words as one vector, and all its bits as two. The low words of a sum need only those of
 * its terms, so `v.add ..., ->vt.w` is one `i32x4.add`, and the wide graph is never written.
 * Interval analysis finds the values that are no more than their low words, and the extensions
 * that change nothing.
 */
import { type Comparison, type IntegerType, rangeOf } from "@linx/isa";
import { formats } from "@linx/numerics";
import { type FunctionWriter, op } from "../wasm.ts";
import type { Floats } from "./floats.ts";
import {
  apply,
  both,
  doublewords,
  laneByLane,
  narrowed,
  type Pair,
  select,
  shift,
  simd,
  type Vector,
  widened,
  words,
} from "./graph.ts";

type Interval = readonly [least: bigint, greatest: bigint];

export interface Lanes {
  readonly low: Vector;
  readonly wide: Pair;
  /** Holds every value, taken as signed. */
  readonly range?: Interval;
  /** Where the value is 0 or 1: words of all ones for the lanes that hold 1. */
  readonly truth?: Vector;
  /** Where the low bits are known as floats: the numbers that they stand for, with any NaN for a NaN. */
  readonly float?: {
    readonly type: keyof typeof formats;
    readonly numbers: Floats;
  };
  /** Where the value is an extension: what it has the low bits of. */
  readonly uncut?: { readonly bits: number; readonly lanes: Lanes };
  /** Where all lanes hold one value: leaves its low word on the stack. */
  readonly uniform?: (code: FunctionWriter) => void;
  readonly constant?: bigint;
}

const { v128, i32, i64 } = simd;

export const int32 = { bits: 32, signed: true };
export const uint32 = { bits: 32, signed: false };
const uint31 = { bits: 31, signed: false };
const anyValue = rangeOf({ bits: 64, signed: true });

export function valuesOf({ range = anyValue }: Lanes): Interval {
  return range;
}

export function fits(value: Lanes, type: IntegerType): boolean {
  return contains(rangeOf(type), valuesOf(value));
}

function contains(outer: Interval, inner: Interval): boolean {
  return outer[0] <= inner[0] && inner[1] <= outer[1];
}

/** Records that the values lie between the least and the greatest of `ends`, unless those overflow. */
export function within({ low, wide }: Lanes, ends: readonly bigint[]): Lanes {
  const sorted = ends.toSorted((a, b) => Number(a - b));
  const range = [sorted[0], sorted.at(-1)] as Interval;
  if (!contains(anyValue, range)) return { low, wide };

  const signed = range[0] < 0n;
  const isWord = contains(rangeOf(signed ? int32 : uint32), range);
  return { low, wide: isWord ? widened(low, signed) : wide, range };
}

export function fromLow(low: Vector, type: IntegerType): Lanes {
  return { low, wide: widened(low, type.signed), range: rangeOf(type) };
}

export function fromWide(wide: Pair): Lanes {
  return { low: narrowed(wide), wide };
}

export function fromTruth(truth: Vector): Lanes {
  const low = shift(i32.shrU, truth, 31);
  return { ...fromLow(low, { bits: 1, signed: false }), truth };
}

export function constantLanes(bits: bigint): Lanes {
  const value = BigInt.asIntN(64, bits);
  const low = Number(BigInt.asIntN(32, value));
  return {
    low: words(low),
    wide: both(() => doublewords(value)),
    range: [value, value],
    truth: value === 0n || value === 1n ? words(-low) : undefined,
    uniform: (code) => code.i32(low),
    constant: value,
  };
}

/** A constant for each lane. */
export function tableLanes(table: readonly bigint[]): Lanes {
  const [first] = table as [bigint];
  if (table.every((each) => each === first)) return constantLanes(first);

  const wordsOf = (bits: readonly bigint[]): Vector =>
    words(...(bits.map((each) => Number(BigInt.asIntN(32, each))) as [number]));
  const wide = both((half) =>
    wordsOf(
      table
        .slice(2 * half, 2 * half + 2)
        .flatMap((each) => [each, each >> 32n]),
    ),
  );
  const isTruth = table.every((each) => each === 0n || each === 1n);
  return {
    ...within({ low: wordsOf(table), wide }, table),
    truth: isTruth ? wordsOf(table.map((each) => -each)) : undefined,
  };
}

/** Lanes with the same low bits, and without the extensions that do not change those. */
export function lowBitsOf(value: Lanes, bits: number): Lanes {
  const { uncut } = value;
  return uncut && uncut.bits >= bits ? lowBitsOf(uncut.lanes, bits) : value;
}

export function extendLanes(value: Lanes, type: IntegerType): Lanes {
  const { bits, signed } = type;
  if (bits === 64 || fits(value, type)) return value;

  const { float } = value;
  const uncut = float ? value : lowBitsOf(value, bits);
  if (uncut !== value) return extendLanes(uncut, type);

  const extended = signed
    ? shift(i32.shrS, shift(i32.shl, value.low, 32 - bits), 32 - bits)
    : apply(v128.and, value.low, words(2 ** bits - 1));
  return {
    ...fromLow(bits === 32 ? value.low : extended, type),
    uncut: { bits, lanes: value },
    float: float && formats[float.type].bits <= bits ? float : undefined,
  };
}

/** Words of all ones for the lanes that are not zero. */
export function truthOf(value: Lanes): Vector {
  return value.truth ?? compareLanes("ne", value, constantLanes(0n));
}

export function selectLanes(
  truth: Vector,
  ifTrue: Lanes,
  ifFalse: Lanes,
): Lanes {
  const wideTruth = widened(truth, true);
  const choose = (mask: Vector, a: Vector, b: Vector): Vector =>
    ifFalse.constant === 0n ? apply(v128.and, mask, a) : select(mask, a, b);
  const low = choose(truth, ifTrue.low, ifFalse.low);
  const wide = both((half) =>
    choose(wideTruth[half], ifTrue.wide[half], ifFalse.wide[half]),
  );
  return within({ low, wide }, [...valuesOf(ifTrue), ...valuesOf(ifFalse)]);
}

/** Undefined unless one instruction on words will do. */
export function extremeLanes(
  operator: "min" | "max",
  comparison: "ltS" | "ltU",
  left: Lanes,
  right: Lanes,
): Lanes | undefined {
  const bothFit = (type: IntegerType): boolean =>
    fits(left, type) && fits(right, type);
  const signed = !bothFit(uint32);
  if (signed && !(comparison === "ltS" && bothFit(int32))) return undefined;

  const opcode = i32[`${operator}${signed ? "S" : "U"}`];
  const lanes = fromLow(apply(opcode, left.low, right.low), int32);
  const ends = valuesOf(left).map((a, end) => {
    const b = valuesOf(right)[end] as bigint;
    return a < b === (operator === "min") ? a : b;
  });
  return within(lanes, ends);
}

function each(narrow: number, wide: number, left: Lanes, right: Lanes): Lanes {
  return {
    low: apply(narrow, left.low, right.low),
    wide: both((half) => apply(wide, left.wide[half], right.wide[half])),
  };
}

const ring = {
  add: (a: bigint, b: bigint) => a + b,
  sub: (a: bigint, b: bigint) => a - b,
  mul: (a: bigint, b: bigint) => a * b,
};

/** The operations whose low words need only those of their operands. */
export function ringLanes(
  operator: keyof typeof ring,
  left: Lanes,
  right: Lanes,
): Lanes {
  if (right.constant === (operator === "mul" ? 1n : 0n)) return left;

  const corners = valuesOf(left).flatMap((a) =>
    valuesOf(right).map((b) => ring[operator](a, b)),
  );
  return within(each(i32[operator], i64[operator], left, right), corners);
}

export function bitwiseLanes(
  operator: "and" | "or" | "xor",
  left: Lanes,
  right: Lanes,
): Lanes {
  if (left.truth && right.truth)
    return fromTruth(apply(v128[operator], left.truth, right.truth));

  const lanes = each(v128[operator], v128[operator], left, right);
  const ranges = [valuesOf(left), valuesOf(right)];
  const [mask] = ranges
    .filter(([least]) => least >= 0n)
    .sort((a, b) => Number(a[1] - b[1]));
  if (operator === "and" && mask) return within(lanes, [0n, mask[1]]);

  // The result needs no more bits than the longer operand.
  const lengths = ranges
    .flat()
    .map((end) => (end < 0n ? ~end : end).toString(2).length);
  const limit = 1n << BigInt(Math.max(...lengths));
  const isNatural = ranges.every(([least]) => least >= 0n);
  return within(lanes, [isNatural ? 0n : -limit, limit - 1n]);
}

type Shift = "shl" | "shrS" | "shrU" | "rotateRight";

export function shiftLanes(
  operator: Shift,
  value: Lanes,
  amount: Lanes,
): Lanes {
  const { uniform, constant } = amount;
  if (!uniform || operator === "rotateRight")
    return shiftEachLane(operator, value, amount);

  const wide = both((half) => shift(i64[operator], value.wide[half], uniform));
  if (constant === undefined) return fromWide(wide);

  const places = constant & 63n;
  const inWords = (opcode: number): Lanes =>
    places < 32n
      ? { low: shift(opcode, value.low, uniform), wide }
      : fromWide(wide);
  const ends = valuesOf(value);
  if (operator === "shl")
    return within(
      inWords(i32.shl),
      ends.map((end) => end << places),
    );
  if (operator === "shrU" && ends[0] < 0n)
    return within(fromWide(wide), [0n, (2n ** 64n - 1n) >> places]);

  const shifted = ends.map((end) => end >> places);
  if (fits(value, uint32)) return within(inWords(i32.shrU), shifted);
  return within(
    fits(value, int32) ? inWords(i32.shrS) : fromWide(wide),
    shifted,
  );
}

/** SIMD shifts all lanes by one amount, so where words will do, this multiplies by powers of two. */
function shiftEachLane(operator: Shift, value: Lanes, amount: Lanes): Lanes {
  const lanes = fromWide(
    both((half) =>
      laneByLane(op[operator], value.wide[half], amount.wide[half]),
    ),
  );
  if (operator === "rotateRight" || !contains([0n, 63n], valuesOf(amount)))
    return lanes;

  const scaled = (exponents: Vector): Vector =>
    apply(i32.mul, value.low, twoToThe(exponents));
  if (operator === "shl") return { ...lanes, low: scaled(amount.low) };

  // x >> n is (x << (most - n)) >> most, if no bit is lost at the top.
  const [least, greatest] = valuesOf(value);
  const most = Number(valuesOf(amount)[1]);
  if (least < 0n || most >= 32 || Number(greatest) >= 2 ** (32 - most))
    return lanes;
  const raised = scaled(apply(i32.sub, words(most), amount.low));
  const low = shift(i32.shrU, raised, most);
  return within(fromLow(low, uint32), [0n, greatest]);
}

/** The low words of the powers, for exponents up to 63. Each byte looks up its bit, and finds 0 if another byte has it. */
function twoToThe(exponents: Vector): Vector {
  const inEveryByte = apply(i32.mul, exponents, words(0x0101_0101));
  const indexes = apply(v128.xor, inEveryByte, words(0x1810_0800));
  return apply(v128.swizzle, words(0x0804_0201, 0x8040_2010, 0, 0), indexes);
}

// biome-ignore format: a table
const asUnsigned = { eq: "eq", ne: "ne", ltS: "ltU", geS: "geU", ltU: "ltU", geU: "geU" } as const;
// biome-ignore format: a table
const asSigned =   { eq: "eq", ne: "ne", ltS: "ltS", geS: "geS", ltU: "ltS", geU: "geS" } as const;

/** Words of all ones for the lanes that pass. */
export function compareLanes(
  operator: Comparison,
  left: Lanes,
  right: Lanes,
): Vector {
  // x86 has only signed comparisons, which serve if neither value is negative.
  if (fits(left, uint31) && fits(right, uint31))
    // It also lacks `≥`, and a uniform operand is lowered by 1 outside the loop.
    return asSigned[operator] === "geS" && right.uniform
      ? apply(i32.ltS, apply(i32.sub, right.low, words(1)), left.low)
      : apply(i32[asSigned[operator]], left.low, right.low);
  if (fits(left, int32) && fits(right, int32))
    return apply(i32[operator], left.low, right.low);
  if (fits(left, uint32) && fits(right, uint32))
    return apply(i32[asUnsigned[operator]], left.low, right.low);

  // With their top bits flipped, unsigned values compare as signed ones.
  const signed = asSigned[operator];
  const order = (half: Vector): Vector =>
    signed === operator
      ? half
      : apply(v128.xor, half, doublewords(-(2n ** 63n)));
  return narrowed(
    both((half) =>
      apply(i64[signed], order(left.wide[half]), order(right.wide[half])),
    ),
  );
}
