/** What the integer operators of a meaning compute, on signed 64-bit values. */
import type {
  BinaryOperator,
  FloatOperator,
  IntegerType,
  UnaryOperator,
} from "./meaning.ts";

const unsigned = (value: bigint): bigint => BigInt.asUintN(64, value);
const bit = (condition: boolean): bigint => (condition ? 1n : 0n);
const digits = (value: bigint): string => unsigned(value).toString(2);

const unary: Readonly<Record<UnaryOperator, (value: bigint) => number>> = {
  clz: (value) => (value === 0n ? 64 : 64 - digits(value).length),
  ctz: (value) => (value === 0n ? 64 : digits(value & -value).length - 1),
  popcount: (value) => digits(value).replaceAll("0", "").length,
};

// biome-ignore format: a table
const binary: Readonly<Record<BinaryOperator, (l: bigint, r: bigint) => bigint>> = {
  add:  (l, r) => l + r,
  sub:  (l, r) => l - r,
  mul:  (l, r) => l * r,
  divS: (l, r) => (r === 0n ? -1n : l / r),
  divU: (l, r) => (r === 0n ? -1n : unsigned(l) / unsigned(r)),
  remS: (l, r) => (r === 0n ? l : l % r),
  remU: (l, r) => (r === 0n ? l : unsigned(l) % unsigned(r)),
  and:  (l, r) => l & r,
  or:   (l, r) => l | r,
  xor:  (l, r) => l ^ r,
  shl:  (l, r) => l << (r & 63n),
  shrS: (l, r) => l >> (r & 63n),
  shrU: (l, r) => unsigned(l) >> (r & 63n),
  rotateRight: (l, r) => ((l << 64n) | unsigned(l)) >> (r & 63n),
  eq:   (l, r) => bit(l === r),
  ne:   (l, r) => bit(l !== r),
  ltS:  (l, r) => bit(l < r),
  geS:  (l, r) => bit(l >= r),
  ltU:  (l, r) => bit(unsigned(l) < unsigned(r)),
  geU:  (l, r) => bit(unsigned(l) >= unsigned(r)),
};

export function applyUnary(operator: UnaryOperator, value: bigint): bigint {
  return BigInt(unary[operator](value));
}

export function applyBinary(
  operator: BinaryOperator,
  left: bigint,
  right: bigint,
): bigint {
  return BigInt.asIntN(64, binary[operator](left, right));
}

export function applyExtend(
  { bits, signed }: IntegerType,
  value: bigint,
): bigint {
  return signed ? BigInt.asIntN(bits, value) : BigInt.asUintN(bits, value);
}

const comparisons = new Set<string>([
  "eq",
  "ne",
  "lt",
  "ge",
  "ltS",
  "geS",
  "ltU",
  "geU",
]);

/** Whether it gives 1 or 0. */
export function isComparison(
  operator: BinaryOperator | FloatOperator,
): boolean {
  return comparisons.has(operator);
}
