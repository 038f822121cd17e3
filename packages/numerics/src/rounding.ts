import { type Exact, type Finite, isZero, leadingBitOf } from "./exact.ts";
import { flag, raise, type Status } from "./flags.ts";
import { type FloatFormat, signBit } from "./formats.ts";

// biome-ignore format: a line per sort
export type Rounding =
  | "nearestEven" | "nearestAway" | "nearestUp"
  | "towardZero" | "down" | "up" | "toOdd";

/** Rounds to a bit pattern. Every exact result is rounded here, once. */
export function round(
  format: FloatFormat,
  value: Exact,
  rounding: Rounding,
  status?: Status,
): bigint {
  if (value.kind === "nan") return format.quietNaN;

  const sign = value.negative ? signBit(format) : 0n;
  if (value.kind === "infinite") return overflow(format, sign);
  if (isZero(value)) return sign;

  const leadingBit = leadingBitOf(value);
  const unit = Math.max(leadingBit - format.fractionBits, format.leastExponent);
  const binade = BigInt(unit - format.leastExponent);

  // The hidden bit, and any carry out of the rounding, add to the exponent field.
  const fields =
    (binade << BigInt(format.fractionBits)) +
    roundToUnits(value, unit, rounding);
  const magnitude = fields << BigInt(format.padding);
  if (magnitude <= format.largest) {
    if (status && !isMultiple(value, unit)) {
      const underflows = isTiny(format, value, leadingBit, rounding);
      raise(status, flag.inexact | (underflows ? flag.underflow : 0));
    }
    return sign | magnitude;
  }

  raise(status, flag.overflow | flag.inexact);
  return staysFinite(rounding, value.negative)
    ? sign | format.largest
    : overflow(format, sign);
}

/** Whether the value is a whole number of units of 2^unit. */
export function isMultiple(value: Finite, unit: number): boolean {
  const places = Math.max(unit - value.exponent, 0);
  return BigInt.asUintN(places, value.significand) === 0n;
}

/** IEEE 754's tininess after rounding: whether it is below the normal range when rounded with an unbounded exponent. */
function isTiny(
  { leastExponent, fractionBits }: FloatFormat,
  value: Finite,
  leadingBit: number,
  rounding: Rounding,
): boolean {
  const unit = leadingBit - fractionBits;
  if (unit >= leastExponent) return false;

  const carry = roundToUnits(value, unit, rounding) >> BigInt(fractionBits + 1);
  return unit + Number(carry) < leastExponent;
}

/** What the format has for an infinite value, given its sign bit in place. */
export function overflow(format: FloatFormat, sign: bigint): bigint {
  if (format.saturates) return sign | format.largest;
  return format.infinity === undefined
    ? format.quietNaN
    : sign | format.infinity;
}

/** Whether the rounding takes a number beyond the largest to the largest. */
export function staysFinite(rounding: Rounding, negative: boolean): boolean {
  return rounding === "toOdd" || truncates(rounding, negative);
}

/** The rounded value's magnitude, as a whole number of units of 2^unit. */
export function roundToUnits(
  value: Finite,
  unit: number,
  rounding: Rounding,
): bigint {
  const shift = BigInt(unit - value.exponent);
  if (shift <= 0n) return value.significand << -shift;

  const kept = value.significand >> shift;
  const lost = value.significand - (kept << shift);
  const half = 1n << (shift - 1n);

  switch (rounding) {
    case "nearestEven":
      return lost + (kept & 1n) > half ? kept + 1n : kept;
    case "nearestAway":
      return lost >= half ? kept + 1n : kept;
    case "nearestUp":
      return lost + (value.negative ? 0n : 1n) > half ? kept + 1n : kept;
    case "toOdd":
      return lost === 0n ? kept : kept | 1n;
    case "towardZero":
    case "down":
    case "up":
      return lost === 0n || truncates(rounding, value.negative)
        ? kept
        : kept + 1n;
  }
}

/** Whether the rounding never increases the magnitude of a number of this sign. */
function truncates(rounding: Rounding, negative: boolean): boolean {
  return rounding === "towardZero" || rounding === (negative ? "up" : "down");
}
