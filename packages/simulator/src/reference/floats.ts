/** The floating-point operators of the specification, by exact arithmetic. */
import type {
  Convert,
  Float,
  FloatOperator,
  FloatType,
  Rounding,
  StorageType,
} from "@linx/isa";
import * as exact from "@linx/numerics";

type Operation = (
  format: exact.FloatFormat,
  operands: readonly [bigint, bigint, bigint],
  rounding: exact.Rounding,
) => bigint;

function test(...orderings: exact.Ordering[]): Operation {
  return (format, [a, b]) =>
    orderings.includes(exact.compare(format, a, b)) ? 1n : 0n;
}

// biome-ignore format: a table
const operations: Readonly<Record<FloatOperator, Operation>> = {
  add:        (f, [a, b], mode) => exact.add(f, a, b, mode),
  sub:        (f, [a, b], mode) => exact.subtract(f, a, b, mode),
  mul:        (f, [a, b], mode) => exact.multiply(f, a, b, mode),
  div:        (f, [a, b], mode) => exact.divide(f, a, b, mode),
  fmod:       (f, [a, b]) => exact.truncatedRemainder(f, a, b),
  mod:        (f, [a, b], mode) => exact.flooredRemainder(f, a, b, mode),
  sqrt:       (f, [a], mode) => exact.squareRoot(f, a, mode),
  rsqrt:      (f, [a], mode) => exact.reciprocalSquareRoot(f, a, mode),
  reciprocal: (f, [a], mode) => exact.divide(f, exact.fromNumber(f, 1), a, mode),
  fma:        (f, [a, b, c], mode) => exact.fusedMultiplyAdd(f, a, b, c, mode),
  exp:        (f, [a], mode) => exact.exponential(f, a, mode),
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

function absolute(format: exact.FloatFormat, a: bigint): bigint {
  const magnitude = exact.absolute(format, a);
  const isClamped = format.saturates && magnitude === format.infinity;
  return isClamped ? format.largest : magnitude;
}

/** In the order of their bits. The last four come again for negative numbers. */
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

/** CSTATE cannot be written yet, so its mode is always the first. */
function modeOf(rounding: Rounding): exact.Rounding {
  return rounding === "dynamic" ? "nearestEven" : rounding;
}

export function floatOperation(
  { operator, type, rounding, saturate }: Float,
  [a = 0n, b = 0n, c = 0n]: readonly bigint[],
): bigint {
  const format = formatOf(type, saturate);
  return BigInt.asIntN(
    64,
    operations[operator](format, [a, b, c], modeOf(rounding)),
  );
}

export function convert(node: Convert, value: bigint): bigint {
  return BigInt.asIntN(64, convertBits(node, value));
}

function convertBits(
  { from, to, rounding, saturate }: Convert,
  bits: bigint,
): bigint {
  const mode = modeOf(rounding);
  if (typeof from === "string") {
    return typeof to === "string"
      ? exact.convert(formatOf(from), formatOf(to, saturate), bits, mode)
      : exact.toInteger(formatOf(from), bits, to, mode);
  }

  const integer = from.signed
    ? BigInt.asIntN(from.bits, bits)
    : BigInt.asUintN(from.bits, bits);
  return exact.fromInteger(
    formatOf(to as FloatType | StorageType, saturate),
    integer,
    mode,
  );
}
