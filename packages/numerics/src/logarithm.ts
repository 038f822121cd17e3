/**
 * The natural logarithm, correctly rounded by Ziv's strategy.
 *
 * With x = m · 2^n and 1 ≤ m < 2, log x is log m + n · log 2. Both logarithms come from one
 * series, in fixed point and with a known error. If the two ends of that error round differently,
 * the precision doubles. This ends, because no logarithm but that of 1 is a binary fraction.
 */
import { doubleOf, nearestUnlessNearTie, suitsDoubles } from "./doubles.ts";
import { bitLength, decode, infinite, isZero, nan, scaled } from "./exact.ts";
import type { FloatFormat } from "./formats.ts";
import { type Rounding, round } from "./rounding.ts";

export function logarithm(
  format: FloatFormat,
  a: bigint,
  rounding: Rounding = "nearestEven",
): bigint {
  if (suitsDoubles(format, rounding)) {
    const pattern = nearestUnlessNearTie(format, Math.log(doubleOf(format, a)));
    if (pattern !== undefined) return pattern;
  }

  const x = decode(format, a);
  if (isZero(x)) return round(format, infinite(true), rounding);
  if (x.kind === "nan" || x.negative) return round(format, nan, rounding);
  if (x.kind === "infinite") return round(format, x, rounding);

  const point = bitLength(x.significand) - 1;
  const one = 1n << BigInt(point);
  const n = x.exponent + point;
  if (n === 0 && x.significand === one) return 0n;

  for (let precision = 2 * format.bits + 16; ; precision *= 2) {
    const estimate =
      logOfRatio(x.significand, one, precision) +
      BigInt(n) * logOfRatio(2n, 1n, precision);
    const error = BigInt(4 * precision * (Math.abs(n) + 1));

    const low = round(format, scaled(estimate - error, -precision), rounding);
    const high = round(format, scaled(estimate + error, -precision), rounding);
    if (low === high) return low;
  }
}

/**
 * log(p / q) in units of 2^−precision, for a ratio from 1 to 2. It is 2 (z + z³/3 + z⁵/5 + …)
 * with z = (p − q) / (p + q). A term gains three bits and is cut by less than three units,
 * so the result is off by less than 4 · precision units.
 */
function logOfRatio(p: bigint, q: bigint, precision: number): bigint {
  const point = BigInt(precision);
  const z = ((p - q) << point) / (p + q);
  const square = (z * z) >> point;

  let sum = 0n;
  for (let power = z, n = 1n; power > 0n; n += 2n) {
    sum += power / n;
    power = (power * square) >> point;
  }
  return 2n * sum;
}
