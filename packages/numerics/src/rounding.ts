import { bitLength, type Exact, type Finite, isZero } from "./exact.ts";
import { canonicalNaN, type FloatFormat, signBit } from "./formats.ts";

export type Rounding =
  "nearestEven" | "towardZero" | "down" | "up" | "nearestAway";

/** Rounds to a bit pattern. Every floating-point result is rounded here, once. */
export function round(
  format: FloatFormat,
  value: Exact,
  rounding: Rounding,
): bigint {
  if (value.kind === "nan") return canonicalNaN(format);

  const sign = value.negative ? signBit(format) : 0n;
  const infinity =
    format.infinity === undefined
      ? canonicalNaN(format)
      : sign | format.infinity;

  if (value.kind === "infinite") return infinity;
  if (isZero(value)) return sign;

  const leadingBit = value.exponent + bitLength(value.significand) - 1;
  const unit = Math.max(leadingBit - format.fractionBits, format.leastExponent);
  const binade = BigInt(unit - format.leastExponent);

  // The hidden bit, and any carry out of the rounding, add to the exponent field.
  const magnitude =
    (binade << BigInt(format.fractionBits)) +
    roundToUnits(value, unit, rounding);
  if (magnitude <= format.largest) return sign | magnitude;

  return truncates(rounding, value.negative) ? sign | format.largest : infinity;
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
