/** The operators as GNU as has them: on 64-bit two's complement integers. */
import type { BinaryOperator, UnaryOperator } from "@linx/parser";

export function wrap(value: bigint): bigint {
  return BigInt.asIntN(64, value);
}

export const unaryOperations: Readonly<
  Record<UnaryOperator, (a: bigint) => bigint>
> = {
  "+": (a) => a,
  "-": (a) => -a,
  "~": (a) => ~a,
  "!": (a) => BigInt(a === 0n),
};

/** A comparison that holds gives all ones, but `&&` and `||` give 1. */
export const binaryOperations: Readonly<
  Record<BinaryOperator, (a: bigint, b: bigint) => bigint>
> = {
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
  "%": (a, b) => a % b,
  "<<": (a, b) => a << b,
  ">>": (a, b) => BigInt.asUintN(64, a) >> b,
  "|": (a, b) => a | b,
  "&": (a, b) => a & b,
  "^": (a, b) => a ^ b,
  "!": (a, b) => a | ~b,
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "==": (a, b) => -BigInt(a === b),
  "!=": (a, b) => -BigInt(a !== b),
  "<": (a, b) => -BigInt(a < b),
  "<=": (a, b) => -BigInt(a <= b),
  ">": (a, b) => -BigInt(a > b),
  ">=": (a, b) => -BigInt(a >= b),
  "&&": (a, b) => BigInt(a !== 0n && b !== 0n),
  "||": (a, b) => BigInt(a !== 0n || b !== 0n),
};

// biome-ignore format: a list
export const comparisons: ReadonlySet<BinaryOperator> = new Set([
  "==", "!=", "<", "<=", ">", ">=",
]);

/** Why the operator has no result for this right operand, if it has none. */
export function whyUndefined(
  operator: BinaryOperator,
  right: bigint,
): string | undefined {
  if ((operator === "/" || operator === "%") && right === 0n) {
    return "division by zero";
  }
  if ((operator === "<<" || operator === ">>") && (right < 0n || right > 63n)) {
    return `cannot shift by ${right}; the count must be 0 to 63`;
  }
  return undefined;
}
