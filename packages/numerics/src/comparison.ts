import {
  absolute,
  type FloatFormat,
  isNegative,
  isNotANumber,
  signBit,
} from "./formats.ts";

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
