/** The floating-point operators of the specification, by exact arithmetic. */
import {
  applyExtend,
  type Convert,
  type Float,
  type FloatOperator,
  type FloatType,
  type Rounding,
  roundingModeOf,
  type StorageType,
} from "@linx/isa";
import * as exact from "@linx/numerics";
import type { FloatState } from "../state/system.ts";

type Operation = (
  format: exact.FloatFormat,
  operands: readonly [bigint, bigint, bigint],
  rounding: exact.Rounding,
  status: exact.Status | undefined,
) => bigint;

function test(...orderings: exact.Ordering[]): Operation {
  return (format, [a, b]) =>
    orderings.includes(exact.compare(format, a, b)) ? 1n : 0n;
}

/** Those that take no status are used only by tile operations, which raise no flags. */
// biome-ignore format: a table
const operations: Readonly<Record<FloatOperator, Operation>> = {
  add:        (f, [a, b], mode, s) => exact.add(f, a, b, mode, s),
  sub:        (f, [a, b], mode, s) => exact.subtract(f, a, b, mode, s),
  mul:        (f, [a, b], mode, s) => exact.multiply(f, a, b, mode, s),
  div:        (f, [a, b], mode, s) => exact.divide(f, a, b, mode, s),
  fmod:       (f, [a, b]) => exact.truncatedRemainder(f, a, b),
  mod:        (f, [a, b], mode) => exact.flooredRemainder(f, a, b, mode),
  sqrt:       (f, [a], mode, s) => exact.squareRoot(f, a, mode, s),
  rsqrt:      (f, [a], mode) => exact.reciprocalSquareRoot(f, a, mode),
  reciprocal: (f, [a], mode, s) => exact.divide(f, exact.fromNumber(f, 1), a, mode, s),
  fma:        (f, [a, b, c], mode, s) => exact.fusedMultiplyAdd(f, a, b, c, mode, s),
  exp:        (f, [a], mode, s) => exact.exponential(f, a, mode, s),
  log:        (f, [a], mode) => exact.logarithm(f, a, mode),
  abs:        (f, [a]) => absolute(f, a),
  neg:        (f, [a]) => exact.negate(f, a),
  min:        (f, [a, b]) => exact.minimum(f, a, b),
  max:        (f, [a, b]) => exact.maximum(f, a, b),
  classify:   (f, [a]) => classify(f, a),
  eq:         test("equal"),
  ne:         test("less", "greater"),
  lt:         test("less"),
  ge:         test("greater", "equal"),
};

/** Comparisons, min and max round nothing, so only a NaN can raise a flag. */
export function isComparing({ operator }: Float): boolean {
  return comparing.has(operator);
}

const comparing = new Set(["eq", "ne", "lt", "ge", "min", "max"]);

function absolute(format: exact.FloatFormat, a: bigint): bigint {
  const magnitude = exact.absolute(format, a);
  const isClamped = format.saturates && magnitude === format.infinity;
  return isClamped ? format.largest : magnitude;
}

/** In the order of the bits of `fclass`. The last four come again for negative numbers. */
// biome-ignore format: one line
const classes: readonly exact.Class[] = ["signallingNaN", "quietNaN", "infinite", "normal", "subnormal", "zero"];

function classify(format: exact.FloatFormat, a: bigint): bigint {
  const isNegative =
    exact.isNegative(format, a) && !exact.isNotANumber(format, a);
  const bit = classes.indexOf(exact.classify(format, a)) + (isNegative ? 4 : 0);
  return 1n << BigInt(bit);
}

const formats = { ...exact.formats, ...exact.storageFormats };

const saturatingFormats = Object.fromEntries(
  Object.entries(formats).map(([type, format]) => [
    type,
    exact.saturating(format),
  ]),
) as typeof formats;

function formatOf<Type extends FloatType | StorageType>(
  type: Type,
  saturate = false,
): (typeof formats)[Type] {
  return (saturate ? saturatingFormats : formats)[type];
}

function modeOf(rounding: Rounding, state?: FloatState): exact.Rounding {
  return rounding === "dynamic"
    ? roundingModeOf(state?.rounding ?? 0)
    : rounding;
}

/** With no `state`, the mode is the default and the flags are dropped. */
export function floatOperation(
  node: Float,
  operands: readonly bigint[],
  state?: FloatState,
): bigint {
  const { operator, type, rounding, saturate, signals } = node;
  const format = formatOf(type, saturate);
  if (isComparing(node))
    exact.raise(state, exact.flagsOfNaNs(format, operands, signals));

  const [a = 0n, b = 0n, c = 0n] = operands;
  const mode = modeOf(rounding, state);
  const bits = operations[operator](format, [a, b, c], mode, state);
  return BigInt.asIntN(64, bits);
}

export function convert(
  { from, to, rounding, saturate }: Convert,
  bits: bigint,
  state?: FloatState,
): bigint {
  const mode = modeOf(rounding, state);
  if (typeof to === "object") {
    const format = formatOf(from as FloatType | StorageType);
    return BigInt.asIntN(64, exact.toInteger(format, bits, to, mode, state));
  }

  const target = formatOf(to, saturate);
  const pattern =
    typeof from === "string"
      ? exact.convert(formatOf(from), target, bits, mode, state)
      : exact.fromInteger(target, applyExtend(from, bits), mode, state);
  return BigInt.asIntN(64, pattern);
}
