/**
 * Between the bit patterns of a format and the numbers that they stand for, held as singles or, for
 * FP64, as doubles. Nothing is rounded here, and every constant follows from the format's description.
 *
 * Encoded lanes remember their numbers. So in a chain of FP16 operations only the first operands are
 * decoded, and only what is stored is encoded.
 */
import { type FloatFormat, formats } from "@linx/numerics";
import { Floats } from "./floats.ts";
import { apply, type Pair, simd, words } from "./graph.ts";
import {
  extendLanes,
  fromLow,
  fromWide,
  type Lanes,
  uint32,
} from "./integers.ts";

/** The formats that are a sign, an exponent and a fraction. */
export type BinaryType = keyof typeof formats;

const single = formats.fp32;

export function isBinaryType(type: unknown): type is BinaryType {
  return typeof type === "string" && type in formats;
}

/** How many more bits of fraction a single has. */
export function extraBits({ fractionBits }: FloatFormat): number {
  return single.fractionBits - fractionBits;
}

/** By how much a single's bias is greater. With 0, the format is the top bits of a single. */
export function extraBias(format: FloatFormat): number {
  return format.leastExponent - single.leastExponent - extraBits(format);
}

export function leastNormalOf(format: FloatFormat): number {
  return 2 ** (format.leastExponent + format.fractionBits);
}

export function hasNaN({ largest, magnitudeMask }: FloatFormat): boolean {
  return largest < magnitudeMask;
}

export function decode(type: BinaryType, value: Lanes): Floats {
  if (value.float?.type === type) return value.float.numbers;
  if (type === "fp64") return new Floats(type, value.wide);

  const format = formats[type];
  const { bits, padding } = format;
  const patterns = new Floats("fp32", [value.low]);
  if (type === "fp32") return patterns;

  const atTop = patterns.shl(single.bits - bits);
  if (padding > 0) return patterns.and(-1n << BigInt(padding));
  if (extraBias(format) === 0) return atTop;

  // A subnormal comes out with a hidden bit, and at half the scale. The correction is the smaller only there.
  const asNormal = decodeNormal(format, value);
  const asSubnormal = asNormal.add(asNormal).sub(leastNormalOf(format));
  return asNormal.atMost(asSubnormal).or(atTop.sign());
}

/** The magnitude, unless it is subnormal. No single is subnormal on the way, since those are slow on many processors. */
function decodeNormal(format: FloatFormat, value: Lanes): Floats {
  const { bits, fractionBits, magnitudeMask, quietNaN } = format;
  const exponentField = (biased: number): bigint =>
    BigInt(biased << single.fractionBits);

  if (format.infinity) {
    // Ones above the exponent hide the sign, and make an infinity or a NaN one in a single too.
    const { low } = extendLanes(value, { bits, signed: false });
    const ones = 256 - 2 ** (bits - 1 - fractionBits);
    const moved = new Floats("fp32", [low]).shl(extraBits(format));
    return moved.or(exponentField(ones)).mul(2 ** (extraBias(format) - ones));
  }

  const magnitude = new Floats("fp32", [value.low]).and(magnitudeMask);
  const moved = magnitude.shl(extraBits(format));
  const number = moved.addBits(exponentField(extraBias(format)));
  if (!hasNaN(format)) return number;

  const nans = apply(simd.i32.eq, magnitude.low, words(Number(quietNaN)));
  return number.or(new Floats("fp32", [nans]));
}

/**
 * The format must hold the numbers. Any NaN becomes the canonical one. If `encodesByRounding`, it
 * is quicker to start from what they were rounded from.
 */
export function encode(
  type: BinaryType,
  numbers: Floats,
  unrounded = numbers,
): Lanes {
  const patterns =
    type === "fp64"
      ? fromWide(canonical(numbers).parts as Pair)
      : narrowPatterns(formats[type], unrounded);
  return { ...patterns, float: { type, numbers } };
}

/** A quiet NaN has all the bits of the canonical one, so it is enough to clear the others. */
function canonical(x: Floats): Floats {
  const { quietNaN } = formats[x.type];
  return x.isQuiet
    ? x.and(x.is("eq", x).or(quietNaN))
    : x.isNaN().select(quietNaN, x);
}

/** Whether `encode` can take any singles, and round them to nearest even. */
export function encodesByRounding(format: FloatFormat): boolean {
  return extraBias(format) > 0 && format.infinity !== undefined;
}

function narrowPatterns(format: FloatFormat, x: Floats): Lanes {
  const { bits, fractionBits, infinity, quietNaN } = format;
  const type = { bits, signed: false };
  if (bits === single.bits) return fromLow(canonical(x).low, type);
  if (extraBias(format) === 0)
    return fromLow(canonical(x).shr(single.bits - bits).low, type);

  // An infinity or a NaN becomes the number that its pattern would be, if the exponents went on.
  const extra = BigInt(extraBits(format));
  const bias = BigInt(extraBias(format) << fractionBits);
  const asNumber = (pattern: bigint): bigint => (pattern + bias) << extra;
  const finite = infinity ? x.abs().atMost(asNumber(infinity)) : x.abs();
  const size = hasNaN(format)
    ? x.like(asNumber(quietNaN)).atMost(finite)
    : finite;

  // The unit of the sum is that of the format, so the addition rounds, and its low bits are the significand.
  const power = size
    .and(single.infinity as bigint)
    .atLeast(leastNormalOf(format));
  const rebias = BigInt.asUintN(bits, -bias - (1n << BigInt(fractionBits)));
  const sum = size.add(
    power.addBits((extra << BigInt(single.fractionBits)) + rebias),
  );
  const magnitude = sum.addBits(power.shr(Number(extra)));

  // The minimum keeps the sign of a number, but not of a NaN.
  const sign = x
    .like(1)
    .atMost(x)
    .sign()
    .shr(single.bits - bits);
  return extendLanes(fromLow(magnitude.or(sign).low, uint32), type);
}
