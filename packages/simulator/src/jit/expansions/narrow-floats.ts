/**
 * Converts FP16, BF16 and FP8 to FP32 and back by bit manipulation, in a dozen operations. FP16's
 * 1.0 is 0x3c00. Shifted left by 13 it is 2^−112 in FP32, and a product with 2^112 corrects the
 * bias. Every constant follows from the format's description.
 */
import { builders, type Expression, expression } from "@linx/isa";
import {
  convert,
  type FloatFormat,
  formats,
  isNotANumber,
} from "@linx/numerics";

const { add, and, arithmetic, ltS, or, select, shl, shrU, sub, zext } =
  builders;

const single = formats.fp32;
const infinity = single.infinity as bigint;
const inSingles = arithmetic("fp32");

/** How many more bits of fraction a single has. */
function extraBits({ fractionBits }: FloatFormat): number {
  return single.fractionBits - fractionBits;
}

/** By how much a single's bias is greater. */
function extraBias(format: FloatFormat): number {
  return format.leastExponent - single.leastExponent - extraBits(format);
}

function powerOfTwo(exponent: number): Expression {
  const bias = 127;
  return expression((exponent + bias) << single.fractionBits);
}

/**
 * Moves the fields into place, and multiplies to correct the bias. That also normalises a
 * subnormal, and makes a NaN canonical.
 */
export function widen(format: FloatFormat, value: Expression): Expression {
  const magnitude = and(zext(value), format.magnitudeMask);
  const sign = and(shl(value, single.bits - format.bits), 1n << 31n);
  const moved = or(shl(magnitude, extraBits(format) - format.padding), sign);

  // For an infinity or a NaN the difference is negative, and so sets every bit of the exponent.
  const special = and(sub(format.largest, magnitude), infinity);
  const small = extraBias(format) > 0 ? or(moved, special) : moved;
  return inSingles("mul", small, powerOfTwo(extraBias(format)));
}

/** Rounds a single to nearest even. */
export function narrow(format: FloatFormat, value: Expression): Expression {
  const bits = zext(value);
  const magnitude = and(bits, single.magnitudeMask);
  const sign = shrU(and(bits, 1n << 31n), single.bits - format.bits);
  const size = zext(shl(roundedFields(format, magnitude), format.padding));

  const overflow = convert(single, format, infinity);
  const overflows = ltS(format.largest, size);
  const number = isNotANumber(format, overflow)
    ? select(overflows, overflow, or(size, sign))
    : or(select(overflows, overflow, size), sign);
  return select(ltS(infinity, magnitude), format.quietNaN, number);
}

function roundedFields(format: FloatFormat, magnitude: Expression): Expression {
  // Round to nearest even: add half a unit less one, plus the last bit that is kept, and truncate.
  const dropped = extraBits(format);
  const bias = extraBias(format) << single.fractionBits;
  const lastBit = and(shrU(magnitude, dropped), 1);
  const carried = add(add(magnitude, (1 << (dropped - 1)) - 1 - bias), lastBit);
  const normal = shrU(zext(carried), dropped);
  if (bias === 0) return normal;

  // For a subnormal result, add a magic number whose last place is the format's least. The addition then
  // does the rounding.
  const magic = powerOfTwo(format.leastExponent + single.fractionBits);
  const subnormal = sub(inSingles("add", magnitude, magic), magic);
  const leastNormal = powerOfTwo(format.leastExponent + format.fractionBits);
  return select(ltS(magnitude, leastNormal), subnormal, normal);
}
