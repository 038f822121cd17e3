import {
  absolute,
  type FloatFormat,
  isNegative,
  isNotANumber,
} from "./formats.ts";

/** The number ±significand · 2^exponent, with no limit on either part. */
export interface Finite {
  readonly kind: "finite";
  readonly negative: boolean;
  readonly significand: bigint;
  readonly exponent: number;
}

/** What a bit pattern means, or what an operation yields before it is rounded. */
export type Exact =
  | Finite
  | { readonly kind: "infinite"; readonly negative: boolean }
  | { readonly kind: "nan" };

export const nan: Exact = { kind: "nan" };

export function infinite(negative: boolean): Exact {
  return { kind: "infinite", negative };
}

export function finite(
  negative: boolean,
  significand: bigint,
  exponent: number,
): Finite {
  return { kind: "finite", negative, significand, exponent };
}

/** The number integer · 2^exponent. */
export function scaled(integer: bigint, exponent: number): Finite {
  return finite(integer < 0n, integer < 0n ? -integer : integer, exponent);
}

export function isZero(value: Exact): boolean {
  return value.kind === "finite" && value.significand === 0n;
}

/** The two zeros are equal. */
export function areEqual(x: Finite, y: Finite): boolean {
  const unit = Math.min(x.exponent, y.exponent);
  return inUnits(x, unit) === inUnits(y, unit);
}

/** As a whole number of units of 2^unit, which is no greater than its own. */
export function inUnits(x: Finite, unit: number): bigint {
  const magnitude = x.significand << BigInt(x.exponent - unit);
  return x.negative ? -magnitude : magnitude;
}

export function decode(format: FloatFormat, a: bigint): Exact {
  if (isNotANumber(format, a)) return nan;

  const negative = isNegative(format, a);
  const magnitude = absolute(format, a);
  if (magnitude === format.infinity) return infinite(negative);

  // Subnormals share the first normal binade's scale. Taking the binade off the
  // exponent field leaves 1 there in a normal number, which is its hidden bit.
  const fractionBits = BigInt(format.fractionBits);
  const fields = magnitude >> BigInt(format.padding);
  const binade = Math.max(Number(fields >> fractionBits) - 1, 0);
  const significand = fields - (BigInt(binade) << fractionBits);

  return finite(negative, significand, format.leastExponent + binade);
}

/** The exponent of the highest set bit. */
export function leadingBitOf({ significand, exponent }: Finite): number {
  return exponent + bitLength(significand) - 1;
}

export function bitLength(magnitude: bigint): number {
  const digits = magnitude.toString(16);
  const leading = Number.parseInt(digits.charAt(0), 16);
  return 4 * (digits.length - 1) + 32 - Math.clz32(leading);
}
