/**
 * e^x, correctly rounded, and so the same on every host.
 *
 * Ziv's strategy: estimate in fixed point with a known bound on the error. If both
 * ends of that interval round alike, that is the result; if not, the precision is
 * doubled. This ends, because e^x is irrational for any rational x but 0, and so
 * lies on no rounding boundary.
 */
import { doubleOf, nearestUnlessNearTie, suitsDoubles } from "./doubles.ts";
import {
  bitLength,
  decode,
  type Exact,
  type Finite,
  finite,
  isZero,
  leadingBitOf,
} from "./exact.ts";
import { addsNoFlag, flagsOfNaNs, raise, type Status } from "./flags.ts";
import type { FloatFormat } from "./formats.ts";
import { type Rounding, round } from "./rounding.ts";

/** From 2^11 on, e^x is outside every format's range, as is 2^±2048. */
const rangeBits = 11;

/** The argument is halved until it is below 2^−8, where the series is short. */
const smallBits = 8;

/** Truncation loses two units a term, and each of at most 19 squarings doubles that. */
const errorBits = 48;

export function exponential(
  format: FloatFormat,
  a: bigint,
  rounding: Rounding = "nearestEven",
  status?: Status,
): bigint {
  if (suitsDoubles(format, rounding)) {
    const pattern = nearestUnlessNearTie(format, Math.exp(doubleOf(format, a)));
    if (pattern !== undefined && addsNoFlag(format, pattern, status))
      return pattern;
  }

  raise(status, flagsOfNaNs(format, [a]));
  const power = roundablePower(format, decode(format, a), rounding);
  return round(format, power, rounding, status);
}

/** A value that rounds as e^x does, and is exact only if that is. */
function roundablePower(
  format: FloatFormat,
  x: Exact,
  rounding: Rounding,
): Exact {
  if (x.kind === "infinite" && x.negative) return finite(false, 0n, 0);
  if (x.kind !== "finite") return x;
  if (isZero(x)) return finite(false, 1n, 0);
  if (leadingBitOf(x) >= rangeBits)
    return finite(false, 1n, (x.negative ? -1 : 1) << rangeBits);

  for (let precision = 128; ; precision *= 2) {
    const { significand, exponent } = estimate(x, precision);
    const error = significand >> BigInt(precision - errorBits);
    const low = finite(false, significand - error, exponent);
    const high = finite(false, significand + error, exponent);
    if (round(format, low, rounding) === round(format, high, rounding))
      return finite(false, significand | 1n, exponent);
  }
}

/** Argument reduction: sums the Taylor series for |x| / 2^n, and squares the sum n times. */
function estimate(x: Finite, precision: number): Finite {
  const point = BigInt(precision);
  const halvings = Math.max(leadingBitOf(x) + 1 + smallBits, 0);
  const small = x.significand << BigInt(x.exponent + precision - halvings);

  let power = 0n;
  for (let term = 1n << point, n = 1n; term > 0n; n++) {
    power += term;
    term = ((term * small) >> point) / n;
  }
  for (let n = 0; n < halvings; n++) power = (power * power) >> point;
  if (!x.negative) return finite(false, power, -precision);

  const length = bitLength(power);
  return finite(false, (1n << (BigInt(length) + point)) / power, -length);
}
