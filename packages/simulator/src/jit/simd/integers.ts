/**
 * Integer operations on four lanes, narrowed to 32 bits where that is enough.
 *
 * Meanings work on 64-bit values, and most kernels on 32-bit ones. So each value has two graphs:
 * its low words as one vector, and all its bits as two. The low words of a sum need only those of
 * its terms, so `v.add ..., ->vt.w` is one `i32x4.add`, and the wide graph is never written.
 */
import type { BinaryOperator, Comparison, IntegerType } from "@linx/isa";
import type { FunctionWriter } from "../wasm.ts";
import {
  apply,
  both,
  doublewords,
  narrowed,
  type Pair,
  select,
  shift,
  simd,
  type Vector,
  widened,
  words,
} from "./graph.ts";

export interface Lanes {
  readonly low: Vector;
  readonly wide: Pair;
  /** Whether every value is its low word, extended with a sign or with zeros. */
  readonly fitsSigned?: boolean;
  readonly fitsUnsigned?: boolean;
  /** Where the value is 0 or 1: words of all ones for the lanes that hold 1. */
  readonly truth?: Vector;
  /** For the result of floating-point arithmetic: that result before its NaNs are made canonical. */
  readonly raw?: { readonly type: string; readonly parts: readonly Vector[] };
  /** Where all lanes hold one value: leaves its low word on the stack. */
  readonly uniform?: (code: FunctionWriter) => void;
  readonly constant?: bigint;
}

const { v128, i32, i64 } = simd;

const int32 = { bits: 32, signed: true };
export const uint32 = { bits: 32, signed: false };

export function fromLow(low: Vector, { bits, signed }: IntegerType): Lanes {
  return {
    low,
    wide: widened(low, signed),
    fitsSigned: signed || bits < 32,
    fitsUnsigned: !signed,
  };
}

export function fromWide(wide: Pair): Lanes {
  return { low: narrowed(wide), wide };
}

export function fromTruth(truth: Vector): Lanes {
  return {
    ...fromLow(apply(v128.and, truth, words(1)), { bits: 8, signed: false }),
    truth,
  };
}

export function constantLanes(value: bigint): Lanes {
  const low = Number(BigInt.asIntN(32, value));
  return {
    low: words(low),
    wide: both(() => doublewords(value)),
    fitsSigned: BigInt.asIntN(32, value) === value,
    fitsUnsigned: BigInt.asUintN(32, value) === value,
    uniform: (code) => code.i32(low),
    constant: value,
  };
}

export function extendLanes(value: Lanes, type: IntegerType): Lanes {
  const { bits, signed } = type;
  if (value.truth) return value;
  if (bits === 32)
    return (signed ? value.fitsSigned : value.fitsUnsigned)
      ? value
      : fromLow(value.low, type);

  const spare = (code: FunctionWriter): void => void code.i32(32 - bits);
  const low = signed
    ? shift(i32.shrS, shift(i32.shl, value.low, spare), spare)
    : apply(v128.and, value.low, words(2 ** bits - 1));
  return fromLow(low, type);
}

/** Words of all ones for the lanes that are not zero. */
export function truthOf(value: Lanes): Vector {
  return value.truth ?? compare("ne", value, constantLanes(0n));
}

export function selectLanes(
  truth: Vector,
  ifTrue: Lanes,
  ifFalse: Lanes,
): Lanes {
  const wideTruth = widened(truth, true);
  return {
    low: select(truth, ifTrue.low, ifFalse.low),
    wide: both((half) =>
      select(wideTruth[half], ifTrue.wide[half], ifFalse.wide[half]),
    ),
    fitsSigned: ifTrue.fitsSigned && ifFalse.fitsSigned,
    fitsUnsigned: ifTrue.fitsUnsigned && ifFalse.fitsUnsigned,
  };
}

/** Undefined for what SIMD lacks: division, and shifts by amounts that differ between lanes. */
export function binaryLanes(
  operator: BinaryOperator,
  left: Lanes,
  right: Lanes,
): Lanes | undefined {
  const each = (narrow: number, wide: number): Lanes => ({
    low: apply(narrow, left.low, right.low),
    wide: both((half) => apply(wide, left.wide[half], right.wide[half])),
  });

  switch (operator) {
    case "add":
    case "sub":
    case "mul":
      return each(i32[operator], i64[operator]);
    case "and":
    case "or":
    case "xor":
      return {
        ...each(v128[operator], v128[operator]),
        fitsSigned: left.fitsSigned && right.fitsSigned,
        fitsUnsigned: left.fitsUnsigned && right.fitsUnsigned,
      };
    case "shl":
    case "shrS":
    case "shrU":
      return shiftLanes(operator, left, right);
    case "rotateRight": {
      const down = shiftLanes("shrU", left, right);
      const up =
        right.constant === undefined
          ? undefined
          : shiftLanes("shl", left, constantLanes(-right.constant));
      return down && up && binaryLanes("or", down, up);
    }
    case "divS":
    case "divU":
    case "remS":
    case "remU":
      return undefined;
    default:
      return fromTruth(compare(operator, left, right));
  }
}

function shiftLanes(
  operator: "shl" | "shrS" | "shrU",
  value: Lanes,
  { uniform, constant }: Lanes,
): Lanes | undefined {
  if (!uniform) return undefined;

  const wide = both((half) => shift(i64[operator], value.wide[half], uniform));
  const staysInWord = constant !== undefined && (constant & 63n) < 32n;
  if (!staysInWord) return fromWide(wide);
  if (operator === "shl")
    return { low: shift(i32.shl, value.low, uniform), wide };

  if (value.fitsUnsigned)
    return fromLow(shift(i32.shrU, value.low, uniform), uint32);
  if (value.fitsSigned && operator === "shrS")
    return fromLow(shift(i32.shrS, value.low, uniform), int32);
  return fromWide(wide);
}

// biome-ignore format: a table
const asUnsigned = { eq: "eq", ne: "ne", ltS: "ltU", geS: "geU", ltU: "ltU", geU: "geU" } as const;
// biome-ignore format: a table
const asSigned =   { eq: "eq", ne: "ne", ltS: "ltS", geS: "geS", ltU: "ltS", geU: "geS" } as const;

function compare(operator: Comparison, left: Lanes, right: Lanes): Vector {
  if (left.fitsSigned && right.fitsSigned)
    return apply(i32[operator], left.low, right.low);
  if (left.fitsUnsigned && right.fitsUnsigned)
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
