/** The formats, and the operations on their bit patterns that round nothing: signs, classes and comparisons. */

/** A binary floating-point format: a sign, a biased exponent and a fraction. */

export interface FloatFormat {
  readonly bits: number;
  readonly fractionBits: number;
  /** How many of the bits lie below the fraction. They are ignored, and written as zeros. */
  readonly padding: number;
  /** The bits of the exponent and the fraction. */
  readonly magnitudeMask: bigint;
  /** The power of two that the smallest subnormal number stands for. */
  readonly leastExponent: number;
  /** The pattern of the largest finite number. Only infinity and NaNs lie above it. */
  readonly largest: bigint;
  readonly infinity: bigint | undefined;
  /** The canonical NaN, which every NaN that arithmetic produces is. In a format that has none, +0 stands for it. */
  readonly quietNaN: bigint;
  /** Whether overflow and infinity give the largest number. */
  readonly saturates: boolean;
}

function ieee(
  exponentBits: number,
  fractionBits: number,
  padding = 0,
): FloatFormat {
  const bias = 2 ** (exponentBits - 1) - 1;
  const lastPlace = 1n << BigInt(padding);
  const binade = lastPlace << BigInt(fractionBits);
  const infinity = BigInt(2 ** exponentBits - 1) * binade;

  return {
    bits: 1 + exponentBits + fractionBits + padding,
    fractionBits,
    padding,
    magnitudeMask: infinity + binade - lastPlace,
    leastExponent: 1 - bias - fractionBits,
    largest: infinity - lastPlace,
    infinity,
    quietNaN: infinity + binade / 2n,
    saturates: false,
  };
}

/** A format in which every pattern is a number. */
function finiteOnly(exponentBits: number, fractionBits: number): FloatFormat {
  const largest = (1n << BigInt(exponentBits + fractionBits)) - 1n;

  return {
    ...ieee(exponentBits, fractionBits),
    largest,
    infinity: undefined,
    quietNaN: 0n,
    saturates: true,
  };
}

export const formats = {
  fp64: ieee(11, 52),
  fp32: ieee(8, 23),
  hf32: ieee(8, 11, 12),
  tf32: ieee(8, 10, 13),
  fp16: ieee(5, 10),
  bf16: ieee(8, 7),
  e5m2: ieee(5, 2),
  // E4M3 gives up infinity and all but one NaN of each sign to reach 448.
  e4m3: { ...ieee(4, 3), largest: 0x7en, infinity: undefined, quietNaN: 0x7fn },
  e3m2: finiteOnly(3, 2),
  e2m3: finiteOnly(2, 3),
  e2m1: finiteOnly(2, 1),
  // Its bias is 1, where the rule of the others would give 0.
  e1m2: { ...finiteOnly(1, 2), leastExponent: -2 },
} satisfies Record<string, FloatFormat>;

export function signBit(format: FloatFormat): bigint {
  return 1n << BigInt(format.bits - 1);
}

export function leastNormal({ fractionBits, padding }: FloatFormat): bigint {
  return 1n << BigInt(fractionBits + padding);
}

export function isNegative(format: FloatFormat, a: bigint): boolean {
  return (a & signBit(format)) !== 0n;
}

export function isNotANumber(format: FloatFormat, a: bigint): boolean {
  return absolute(format, a) > (format.infinity ?? format.largest);
}

/** Clears the sign bit. A NaN keeps its payload. */
export function absolute(format: FloatFormat, a: bigint): bigint {
  return a & format.magnitudeMask;
}

/** Flips the sign bit. A NaN keeps its payload. */
export function negate(format: FloatFormat, a: bigint): bigint {
  return absolute(format, a) | (~a & signBit(format));
}

export type Class =
  "signallingNaN" | "quietNaN" | "infinite" | "normal" | "subnormal" | "zero";

export function classify(format: FloatFormat, a: bigint): Class {
  const magnitude = absolute(format, a);
  if (isNotANumber(format, a))
    return magnitude < format.quietNaN ? "signallingNaN" : "quietNaN";
  if (magnitude === format.infinity) return "infinite";
  if (magnitude === 0n) return "zero";
  return magnitude < leastNormal(format) ? "subnormal" : "normal";
}

export type Ordering = "less" | "equal" | "greater" | "unordered";

/** The two zeros are equal, and a NaN is unordered even with itself. */
export function compare(format: FloatFormat, a: bigint, b: bigint): Ordering {
  if (isNotANumber(format, a) || isNotANumber(format, b)) return "unordered";
  if (absolute(format, a | b) === 0n) return "equal";

  const difference = rank(format, a) - rank(format, b);
  if (difference === 0n) return "equal";
  return difference < 0n ? "less" : "greater";
}

/** The smaller operand. −0 is below +0, and a NaN yields to a number. */
export function minimum(format: FloatFormat, a: bigint, b: bigint): bigint {
  return choose(format, a, b, rank(format, a) < rank(format, b) ? a : b);
}

/** The larger operand. +0 is above −0, and a NaN yields to a number. */
export function maximum(format: FloatFormat, a: bigint, b: bigint): bigint {
  return choose(format, a, b, rank(format, a) > rank(format, b) ? a : b);
}

function choose(
  format: FloatFormat,
  a: bigint,
  b: bigint,
  preferred: bigint,
): bigint {
  const numbers = [a, b].filter((x) => !isNotANumber(format, x));
  const chosen = numbers.length === 2 ? preferred : numbers[0];
  if (chosen === undefined) return format.quietNaN;
  return chosen & (signBit(format) | format.magnitudeMask);
}

/** An integer that sorts as the number does, with −0 just below +0. */
function rank(format: FloatFormat, a: bigint): bigint {
  return isNegative(format, a) ? ~absolute(format, a) : absolute(format, a);
}
