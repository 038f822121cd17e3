/** The floating-point operators of the specification, by exact arithmetic. */
import type {
  Convert,
  Float,
  FloatOperator,
  FloatType,
  NumberType,
  Rounding,
} from "@linx/isa";
import * as exact from "@linx/numerics";
import { unsupported } from "../stops.ts";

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
const operations: Readonly<Record<FloatOperator, Operation | undefined>> = {
  add:        (f, [a, b], mode) => exact.add(f, a, b, mode),
  sub:        (f, [a, b], mode) => exact.subtract(f, a, b, mode),
  mul:        (f, [a, b], mode) => exact.multiply(f, a, b, mode),
  div:        (f, [a, b], mode) => exact.divide(f, a, b, mode),
  sqrt:       (f, [a], mode) => exact.squareRoot(f, a, mode),
  reciprocal: (f, [a], mode) => exact.divide(f, exact.fromNumber(f, 1), a, mode),
  fma:        (f, [a, b, c], mode) => exact.fusedMultiplyAdd(f, a, b, c, mode),
  exp:        undefined,
  abs:        (f, [a]) => exact.absolute(f, a),
  neg:        (f, [a]) => exact.negate(f, a),
  min:        (f, [a, b]) => exact.minimum(f, a, b),
  max:        (f, [a, b]) => exact.maximum(f, a, b),
  eq:         test("equal"),
  ne:         test("less", "greater"),
  lt:         test("less"),
  ge:         test("greater", "equal"),
};

function formatOf(type: FloatType): exact.FloatFormat {
  if (type === "e5m2") throw unsupported("arithmetic in e5m2");
  return exact.formats[type];
}

/** CSTATE cannot be written yet, so its mode is always the first. */
function modeOf(rounding: Rounding): exact.Rounding {
  if (rounding === "toOdd" || rounding === "nearestUp")
    throw unsupported("the RTO and RHB rounding modes");
  return rounding === "dynamic" ? "nearestEven" : rounding;
}

/** Whether the simulator has this operator. */
export function isComputable(operator: FloatOperator): boolean {
  return operations[operator] !== undefined;
}

export function floatOperation(
  { operator, type, rounding }: Float,
  [a = 0n, b = 0n, c = 0n]: readonly bigint[],
): bigint {
  const operation = operations[operator];
  if (!operation) throw unsupported(`floating-point ${operator}`);

  const format = formatOf(type);
  const operands = [a, b, c].map((bits) => BigInt.asUintN(64, bits)) as [
    bigint,
    bigint,
    bigint,
  ];
  return BigInt.asIntN(64, operation(format, operands, modeOf(rounding)));
}

export function convert(
  { from, to, rounding }: Convert,
  value: bigint,
): bigint {
  return BigInt.asIntN(
    64,
    convertBits(from, to, BigInt.asUintN(64, value), modeOf(rounding)),
  );
}

function convertBits(
  from: NumberType,
  to: NumberType,
  bits: bigint,
  mode: exact.Rounding,
): bigint {
  if (typeof from === "string") {
    return typeof to === "string"
      ? exact.convert(formatOf(from), formatOf(to), bits, mode)
      : exact.toInteger(formatOf(from), bits, to, mode);
  }
  if (typeof to !== "string")
    throw unsupported("conversions between integer types");

  const integer = from.signed
    ? BigInt.asIntN(from.bits, bits)
    : BigInt.asUintN(from.bits, bits);
  return exact.fromInteger(formatOf(to), integer, mode);
}
