/**
 * The fast path, in doubles and not BigInt, for formats of at most 32 bits that round to nearest even.
 *
 * A double holds any of their numbers, and has at least twice their precision and two
 * bits more. With that margin a sum, product, quotient or root that is rounded first
 * to a double and then to the format is the same as one rounded directly: the double
 * rounding is innocuous.
 */
import type { FloatFormat } from "./formats.ts";
import { overflow, type Rounding } from "./rounding.ts";

export function suitsDoubles(format: FloatFormat, rounding: Rounding): boolean {
  return format.bits <= 32 && rounding === "nearestEven";
}

const bias = 1023;
const double = new DataView(new ArrayBuffer(8));

/** Built from bits, because `**` need not be exact. */
function powerOfTwo(exponent: number): number {
  double.setUint32(0, (exponent + bias) << 20);
  double.setUint32(4, 0);
  return double.getFloat64(0);
}

/** The exponent of the format's ulp at this magnitude. */
function unitOf(format: FloatFormat, size: number): number {
  double.setFloat64(0, size);
  const leadingBit = (double.getUint32(0) >>> 20) - bias;
  return Math.max(leadingBit - format.fractionBits, format.leastExponent);
}

export function doubleOf(format: FloatFormat, a: bigint): number {
  const { bits, fractionBits, padding, leastExponent, largest, infinity } =
    format;
  const pattern = Number(BigInt.asUintN(32, a));
  const sign = (pattern >>> (bits - 1)) & 1 ? -1 : 1;
  const fields = (pattern & (-1 >>> (33 - bits))) >> padding;
  const magnitude = fields << padding;
  if (magnitude > Number(largest))
    return BigInt(magnitude) === infinity ? sign * Infinity : NaN;

  const binade = Math.max((fields >> fractionBits) - 1, 0);
  const significand = fields - (binade << fractionBits);
  return sign * significand * powerOfTwo(leastExponent + binade);
}

/** Doubles of this size have no fraction, so adding it rounds to a whole number. */
const wholeNumbers = 0x10_0000_0000_0000;

export function nearest(format: FloatFormat, x: number): bigint {
  if (Number.isNaN(x)) return format.quietNaN;

  const sign = x < 0 || Object.is(x, -0) ? (1 << (format.bits - 1)) >>> 0 : 0;
  const size = Math.abs(x);
  const unit = unitOf(format, size);
  const units = size / powerOfTwo(unit) + wholeNumbers - wholeNumbers;
  const binade = unit - format.leastExponent;
  const fields = binade * (1 << format.fractionBits) + units;
  const magnitude = fields * (1 << format.padding);

  return magnitude <= Number(format.largest)
    ? BigInt(sign + magnitude)
    : overflow(format, BigInt(sign));
}

/** In ulps of the format. That is at least 8,192 ulps of a double. */
const tieMargin = 1 / 65536;

/** Rounds an estimate, unless it is so near a tie that its own error could matter. */
export function nearestUnlessNearTie(
  format: FloatFormat,
  estimate: number,
): bigint | undefined {
  const size = Math.abs(estimate);
  const units = size / powerOfTwo(unitOf(format, size));
  const isNearTie = Math.abs(units - Math.floor(units) - 0.5) < tieMargin;
  return isNearTie ? undefined : nearest(format, estimate);
}
