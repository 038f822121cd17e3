/**
 * Floating-point operations on four lanes, with the same bits as the interpreter's.
 *
 * An operation is computed in singles or doubles, and then rounded to its format. That second
 * rounding is harmless if the first kept twice the format's precision and two bits more, as singles
 * do for FP16, BF16 and FP8, or if the first was to odd.
 */
import type { Float } from "@linx/isa";
import { type FloatFormat, formats, signBit } from "@linx/numerics";
import {
  exponential,
  exponentialOfDoubles,
  logarithm,
  logarithmError,
} from "./elementary.ts";
import { decode, encode, extraBias } from "./encodings.ts";
import type { Floats } from "./floats.ts";
import { apply, simd, type Vector } from "./graph.ts";
import {
  bitwiseLanes,
  compareLanes,
  constantLanes,
  fromTruth,
  type Lanes,
  selectLanes,
  shiftLanes,
  truthOf,
} from "./integers.ts";
import { hasFusedMultiplyAdd } from "./relaxed-madd.ts";
import { modeOf, roundedResult, sumToOdd } from "./rounding.ts";

/** Is given words that are not zero in the lanes whose result may be wrong, and must be computed another way. */
export type Guard = (failures: Vector) => void;

/** An operator reads only as many as it has. */
type Operands = [Floats, Floats, Floats];

/** Undefined for what SIMD lacks. */
export function floatLanes(
  node: Float,
  operands: readonly Lanes[],
  guard: Guard | undefined,
): Lanes | undefined {
  const { operator, type } = node;
  const numbers = operands.map((value) => decode(type, value)) as Operands;
  const [a, b] = numbers;

  switch (operator) {
    case "eq":
    case "lt":
    case "ge":
      return fromTruth(a.is(operator, b).low);
    case "ne":
      return fromTruth(a.is("lt", b).or(b.is("lt", a)).low);
    case "min":
    case "max": {
      // The commonest of all, as in a ReLU, is one instruction.
      const isRectifier = operator === "max" && operands[1]?.constant === 0n;
      return encode(type, isRectifier ? b.atLeast(a) : extreme(operator, a, b));
    }
    case "abs":
    case "neg":
      if (node.saturate) return undefined;
      return {
        ...withSignChanged(node, operands[0] as Lanes),
        float: { type, numbers: a[operator]() },
      };
    case "log":
      return guard && guardedLogarithm(node, a, guard);
    case "classify":
      return classOf(formats[type], operands[0] as Lanes);
    default: {
      const value = unrounded(node, numbers, guard);
      return value && roundedResult(node, type, value);
    }
  }
}

/** A NaN yields to a number, and −0 is below +0. Equal operands differ in at most a zero's sign. */
function extreme(operator: "min" | "max", a: Floats, b: Floats): Floats {
  const number = a.isNaN().select(b, a);
  return operator === "min"
    ? number.atMost(b).or(b.and(number.is("eq", b)))
    : number.atLeast(b).and(b.or(number.is("ne", b)));
}

/** On the bits, since a NaN keeps its payload. */
function withSignChanged({ operator, type }: Float, value: Lanes): Lanes {
  const { magnitudeMask } = formats[type];
  const sign = operator === "neg" ? signBit(formats[type]) : 0n;
  const kept = bitwiseLanes("and", value, constantLanes(sign | magnitudeMask));
  return sign ? bitwiseLanes("xor", kept, constantLanes(sign)) : kept;
}

/** The bit of `fclass`. Each class starts at some magnitude, and a negative number's bit is four places up. */
function classOf(format: FloatFormat, value: Lanes): Lanes {
  const { magnitudeMask, fractionBits, padding, largest, infinity, quietNaN } =
    format;

  const bitsOf = (mask: bigint): Lanes =>
    bitwiseLanes("and", value, constantLanes(mask));
  const magnitude = bitsOf(magnitudeMask);
  const from = (start: bigint, bit: number, below: Lanes): Lanes =>
    selectLanes(
      compareLanes("ltS", magnitude, constantLanes(start)),
      below,
      constantLanes(1n << BigInt(bit)),
    );
  const small = from(1n, 4, constantLanes(1n << 5n));
  const positive = from(
    largest + 1n,
    2,
    from(1n << BigInt(fractionBits + padding), 3, small),
  );
  const negative = shiftLanes("shl", positive, constantLanes(4n));
  const number = selectLanes(
    truthOf(bitsOf(signBit(format))),
    negative,
    positive,
  );
  return from(quietNaN, 1, from((infinity ?? largest) + 1n, 0, number));
}

/** A value that rounds as the exact result does. */
function unrounded(
  node: Float,
  operands: Operands,
  guard: Guard | undefined,
): Floats | undefined {
  const { operator, type } = node;
  const { bits } = formats[type];
  const mode = modeOf(node);
  const isNearest = mode === "nearestEven";
  if (type === "fp64" && !isNearest) return undefined;

  const isNative = isNearest && type === operands[0].type;
  const suitsSingles =
    isNearest &&
    bits <= 16 &&
    // A fused product must be exact, and one of BF16 may leave the range of singles.
    (operator !== "fma" || extraBias(formats[type]) > 0);
  const inDoubles = (): Operands =>
    operands.map((x) => x.to("fp64")) as Operands;
  const [a, b, c] = isNative || suitsSingles ? operands : inDoubles();

  // Terms that cancel give −0 when rounding down.
  const sum = (x: Floats, y: Floats): Floats =>
    mode === "down" ? sumToOdd(x.neg(), y.neg()).neg() : sumToOdd(x, y);

  switch (operator) {
    case "add":
      return isNearest ? a.add(b) : sum(a, b);
    case "sub":
      return isNearest ? a.sub(b) : sum(a, b.neg());
    case "mul":
    case "div":
      return a.compute(operator, b);
    case "sqrt":
      return a.compute(operator);
    case "reciprocal":
      return a.like(1).div(a);
    case "fma": {
      if (!isNative) return sum(a.mul(b), c);
      if (hasFusedMultiplyAdd()) return a.compute("relaxedMadd", b, c);

      const [x, y, z] = inDoubles();
      return type === "fp32" ? sum(x.mul(y), z) : undefined;
    }
    case "rsqrt": {
      // No number of up to 32 bits brings the error of these two roundings near a tie.
      const root = a.to("fp64").compute("sqrt");
      return isNearest && bits <= 32 ? root.like(1).div(root) : undefined;
    }
    case "exp": {
      if (!isNearest) return undefined;
      if (bits <= 32) return exponential(type, operands[0]);
      if (!guard || !hasFusedMultiplyAdd()) return undefined;

      const { estimate, isInDoubt } = exponentialOfDoubles(a);
      guard(isInDoubt.low);
      return estimate;
    }
    default:
      return undefined;
  }
}

/** Ziv's rounding test: the result stands if both ends of its error round alike. In FP32, one in 300,000 does not. */
function guardedLogarithm(
  node: Float,
  x: Floats,
  guard: Guard,
): Lanes | undefined {
  if (node.type === "fp64") return undefined;

  const estimate = logarithm(x);
  const rounded = (error: number): Lanes =>
    roundedResult(node, node.type, estimate.mul(1 + error));
  const result = rounded(-logarithmError);
  guard(apply(simd.v128.xor, result.low, rounded(logarithmError).low));
  return result;
}
