/**
 * Between the bit patterns of a format and the numbers that they stand for, held as singles or, for
 * FP64, as doubles. Nothing is rounded here, and every constant follows from the format's description.
 *
 * Encoded lanes remember their numbers. So in a chain of FP16 operations only the first operands are
 * decoded, and only what is stored is encoded.
 */
import { type FloatFormat, formats } from "@linx/numerics";
import { Floats } from "./floats.ts";
import { apply, type Pair, select, simd, type Vector, words } from "./graph.ts";
import { extendLanes, fromLow, fromWide, type Lanes } from "./integers.ts";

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

/** The format must hold the numbers. Any NaN becomes the canonical one. */
export function encode(type: BinaryType, numbers: Floats): Lanes {
  const { bits } = formats[type];
  const patterns =
    type === "fp64"
      ? fromWide(canonical(numbers).parts as Pair)
      : fromLow(narrowPatterns(formats[type], numbers), {
          bits,
          signed: false,
        });
  return { ...patterns, float: { type, numbers } };
}

/** A quiet NaN has all the bits of the canonical one, so it is enough to clear the others. */
function canonical(x: Floats): Floats {
  const { quietNaN } = formats[x.type];
  return x.isQuiet
    ? x.and(x.is("eq", x).or(quietNaN))
    : x.isNaN().select(quietNaN, x);
}

function narrowPatterns(format: FloatFormat, x: Floats): Vector {
  const { bits, fractionBits, infinity, quietNaN } = format;
  if (bits === single.bits) return canonical(x).low;
  if (extraBias(format) === 0) return canonical(x).shr(single.bits - bits).low;

  // The inverse of the correction in `decode`.
  const size = x.abs();
  const asNormal = size.atLeast(size.add(leastNormalOf(format)).mul(0.5));
  const bias = BigInt(extraBias(format) << fractionBits);
  const fields = asNormal.shr(extraBits(format)).subBits(bias).low;
  const magnitude = infinity
    ? apply(simd.i32.minS, fields, words(Number(infinity)))
    : fields;

  const sign = x.sign().shr(single.bits - bits).low;
  const number = apply(simd.v128.or, magnitude, sign);
  return hasNaN(format)
    ? select(x.isNaN().low, words(Number(quietNaN)), number)
    : number;
}
