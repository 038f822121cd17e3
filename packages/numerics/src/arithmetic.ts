/**
 * Each operation decodes its operands, computes without error and rounds once.
 *
 * Sums and products of binary fractions are binary fractions. Quotients and roots
 * may not be, so they are truncated well past the format's precision and get a sticky
 * bit, which is set if anything was lost: 1/3 becomes 0.0101…01 and then a 1. That lies
 * between the same rounding boundaries as the true value, and so rounds the same way.
 */
import {
  doubleOf,
  nearest,
  nearestUnlessNearTie,
  suitsDoubles,
} from "./doubles.ts";
import {
  bitLength,
  decode,
  type Exact,
  type Finite,
  finite,
  infinite,
  inUnits,
  isZero,
  nan,
  scaled,
} from "./exact.ts";
import { addsNoFlag, flagsOfSpecial, raise, type Status } from "./flags.ts";
import {
  absolute,
  type FloatFormat,
  isNegative,
  isNotANumber,
  negate,
} from "./formats.ts";
import { type Rounding, round } from "./rounding.ts";

type BinaryOperation = (
  format: FloatFormat,
  a: bigint,
  b: bigint,
  rounding?: Rounding,
  status?: Status,
) => bigint;

/** An operation that is given twice: in doubles for the fast path, and without error. */
function binary(
  inDoubles: (x: number, y: number) => number,
  exactly: (x: Exact, y: Exact, rounding: Rounding, precision: number) => Exact,
): BinaryOperation {
  return (format, a, b, rounding = "nearestEven", status) => {
    const fast = fastPath(format, inDoubles, a, b, rounding, status);
    if (fast !== undefined) return fast;

    const x = decode(format, a);
    const result = exactly(x, decode(format, b), rounding, format.bits);
    return roundResult(format, [a, b], result, rounding, status);
  };
}

export const add = binary((x, y) => x + y, sum);
export const multiply = binary((x, y) => x * y, product);
export const divide = binary((x, y) => x / y, quotient);

export const subtract: BinaryOperation = (format, a, b, rounding, status) =>
  add(format, a, negate(format, b), rounding, status);

/** a · b + c, with no rounding of the product. With a quiet NaN for c, 0 · ∞ raises nothing. */
export function fusedMultiplyAdd(
  format: FloatFormat,
  a: bigint,
  b: bigint,
  c: bigint,
  rounding: Rounding = "nearestEven",
  status?: Status,
): bigint {
  if (suitsDoubles(format, rounding)) {
    const estimate =
      doubleOf(format, a) * doubleOf(format, b) + doubleOf(format, c);
    const pattern = nearestUnlessNearTie(format, estimate);
    if (pattern !== undefined && addsNoFlag(format, pattern, status))
      return pattern;
  }

  const term = product(decode(format, a), decode(format, b));
  const result = sum(term, decode(format, c), rounding);
  return roundResult(format, [a, b, c], result, rounding, status);
}

export function squareRoot(
  format: FloatFormat,
  a: bigint,
  rounding: Rounding = "nearestEven",
  status?: Status,
): bigint {
  const fast = fastPath(format, Math.sqrt, a, 0n, rounding, status);
  if (fast !== undefined) return fast;

  const result = root(decode(format, a), format.bits);
  return roundResult(format, [a], result, rounding, status);
}

/** 1 / √a, with no rounding of the root. As in IEEE 754's rSqrt, −0 gives −∞. */
export function reciprocalSquareRoot(
  format: FloatFormat,
  a: bigint,
  rounding: Rounding = "nearestEven",
): bigint {
  if (suitsDoubles(format, rounding)) {
    const pattern = nearestUnlessNearTie(
      format,
      1 / Math.sqrt(doubleOf(format, a)),
    );
    if (pattern !== undefined) return pattern;
  }

  const result = reciprocalRoot(decode(format, a), format.bits);
  return round(format, result, rounding);
}

/** C's `fmod`: a − b · trunc(a / b). It has the sign of a, and needs no rounding. */
export function truncatedRemainder(
  format: FloatFormat,
  a: bigint,
  b: bigint,
): bigint {
  if (suitsDoubles(format, "nearestEven"))
    return nearest(format, doubleOf(format, a) % doubleOf(format, b));

  const result = remainder(decode(format, a), decode(format, b));
  return round(format, result, "nearestEven");
}

/** Python's `%`: a − b · floor(a / b). It has the sign of b, and may round to b itself. */
export function flooredRemainder(
  format: FloatFormat,
  a: bigint,
  b: bigint,
  rounding: Rounding = "nearestEven",
): bigint {
  const rest = truncatedRemainder(format, a, b);
  if (isNotANumber(format, rest)) return rest;
  if (isNegative(format, rest) === isNegative(format, b)) return rest;

  return absolute(format, rest) === 0n
    ? negate(format, rest)
    : add(format, rest, b, rounding);
}

/** Computes in doubles, for an operation that double rounding cannot harm. Undefined if the exact path is needed. */
function fastPath(
  format: FloatFormat,
  operation: (x: number, y: number) => number,
  a: bigint,
  b: bigint,
  rounding: Rounding,
  status: Status | undefined,
): bigint | undefined {
  if (!suitsDoubles(format, rounding)) return undefined;

  const double = operation(doubleOf(format, a), doubleOf(format, b));
  const pattern = nearest(format, double);
  return addsNoFlag(format, pattern, status) ? pattern : undefined;
}

function roundResult(
  format: FloatFormat,
  operands: readonly bigint[],
  result: Exact,
  rounding: Rounding,
  status: Status | undefined,
): bigint {
  if (status) raise(status, flagsOfSpecial(format, operands, result));
  return round(format, result, rounding, status);
}

function sum(x: Exact, y: Exact, rounding: Rounding): Exact {
  if (x.kind === "nan" || y.kind === "nan") return nan;

  const opposed = x.negative !== y.negative;
  if (x.kind === "infinite") return y.kind === "infinite" && opposed ? nan : x;
  if (y.kind === "infinite") return y;

  const unit = Math.min(x.exponent, y.exponent);
  const total = inUnits(x, unit) + inUnits(y, unit);
  if (total !== 0n) return scaled(total, unit);

  // IEEE 754 §6.3: terms that cancel give +0, except when rounding down.
  return finite(opposed ? rounding === "down" : x.negative, 0n, 0);
}

function product(x: Exact, y: Exact): Exact {
  if (x.kind === "nan" || y.kind === "nan") return nan;

  const negative = x.negative !== y.negative;
  if (x.kind === "infinite" || y.kind === "infinite") {
    return isZero(x) || isZero(y) ? nan : infinite(negative);
  }

  const significand = x.significand * y.significand;
  return finite(negative, significand, x.exponent + y.exponent);
}

function quotient(x: Exact, y: Exact, _: Rounding, precision: number): Exact {
  if (x.kind === "nan" || y.kind === "nan") return nan;

  const negative = x.negative !== y.negative;
  if (x.kind === "infinite") {
    return y.kind === "infinite" ? nan : infinite(negative);
  }
  if (y.kind === "infinite") return finite(negative, 0n, 0);
  if (isZero(y)) return isZero(x) ? nan : infinite(negative);

  const shift = precision + bitLength(y.significand);
  const dividend = x.significand << BigInt(shift);
  const exponent = x.exponent - y.exponent - shift;

  return withStickyBit(
    finite(negative, dividend / y.significand, exponent),
    dividend % y.significand,
  );
}

function remainder(x: Exact, y: Exact): Exact {
  if (x.kind !== "finite" || y.kind === "nan" || isZero(y)) return nan;
  if (y.kind === "infinite") return x;

  const unit = Math.min(x.exponent, y.exponent);
  const rest = inUnits(x, unit) % inUnits(y, unit);
  return { ...scaled(rest, unit), negative: x.negative };
}

function root(x: Exact, precision: number): Exact {
  if (x.kind === "nan" || isZero(x)) return x;
  if (x.negative) return nan;
  if (x.kind === "infinite") return x;

  // The shift also makes the exponent even, so that it can be halved.
  const shift = 2 * precision + (x.exponent & 1);
  const radicand = x.significand << BigInt(shift);
  const floor = integerRoot(radicand);

  return withStickyBit(
    finite(false, floor, (x.exponent - shift) / 2),
    radicand - floor * floor,
  );
}

function reciprocalRoot(x: Exact, precision: number): Exact {
  if (x.kind === "nan") return nan;
  if (isZero(x)) return infinite(x.negative);
  if (x.negative) return nan;
  if (x.kind === "infinite") return finite(false, 0n, 0);

  // Cutting the quotient before its root is taken does not change that root's floor.
  const shift = 4 * precision + (x.exponent & 1);
  const dividend = 1n << BigInt(shift);
  const floor = integerRoot(dividend / x.significand);

  return withStickyBit(
    finite(false, floor, -(x.exponent + shift) / 2),
    dividend - floor * floor * x.significand,
  );
}

/** ⌊√n⌋ for a positive n, by Newton's method from above. */
function integerRoot(n: bigint): bigint {
  let estimate = 1n << BigInt(Math.ceil(bitLength(n) / 2));
  while (estimate * estimate > n) {
    estimate = (estimate + n / estimate) >> 1n;
  }
  return estimate;
}

function withStickyBit(cut: Finite, lost: bigint): Finite {
  const significand = (cut.significand << 1n) | (lost === 0n ? 0n : 1n);
  return finite(cut.negative, significand, cut.exponent - 1);
}
