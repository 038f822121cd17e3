/**
 * Floats with fewer bits than a single, to singles and back, in a dozen integer
 * operations. Every constant follows from the format's description.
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
 * With its fields moved into place, a number is too small by the difference of the
 * biases, even if it is subnormal. The product that mends this also makes a NaN canonical.
 */
export function widen(format: FloatFormat, value: Expression): Expression {
  const magnitude = and(zext(value), format.magnitudeMask);
  const sign = and(shl(value, single.bits - format.bits), 1n << 31n);
  const moved = or(shl(magnitude, extraBits(format) - format.padding), sign);

  // Past the largest number the difference is negative, and so has every bit of the exponent.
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
  // Just under a half carries for all but a tie, and the last bit that is kept decides that.
  const dropped = extraBits(format);
  const bias = extraBias(format) << single.fractionBits;
  const lastBit = and(shrU(magnitude, dropped), 1);
  const carried = add(add(magnitude, (1 << (dropped - 1)) - 1 - bias), lastBit);
  const normal = shrU(zext(carried), dropped);
  if (bias === 0) return normal;

  // Added to a number whose last place is the format's least, a subnormal one is rounded as it should be.
  const anchor = powerOfTwo(format.leastExponent + single.fractionBits);
  const subnormal = sub(inSingles("add", magnitude, anchor), anchor);
  const leastNormal = powerOfTwo(format.leastExponent + format.fractionBits);
  return select(ltS(magnitude, leastNormal), subnormal, normal);
}
