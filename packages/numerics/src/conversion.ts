import { decode, scaled } from "./exact.ts";
import { type FloatFormat, formats } from "./formats.ts";
import { type Rounding, round, roundToUnits } from "./rounding.ts";

export interface IntegerFormat {
  readonly bits: number;
  readonly signed: boolean;
}

export function convert(
  from: FloatFormat,
  to: FloatFormat,
  a: bigint,
  rounding: Rounding = "nearestEven",
): bigint {
  return round(to, decode(from, a), rounding);
}

export function fromInteger(
  format: FloatFormat,
  value: bigint,
  rounding: Rounding = "nearestEven",
): bigint {
  return round(format, scaled(value, 0), rounding);
}

/**
 * The rounded integer as a value, not a bit pattern. The manual leaves the cases
 * with no such integer open: as in QEMU they saturate, and a NaN gives the greatest.
 */
export function toInteger(
  format: FloatFormat,
  a: bigint,
  { bits, signed }: IntegerFormat,
  rounding: Rounding = "nearestEven",
): bigint {
  const greatest = (1n << BigInt(signed ? bits - 1 : bits)) - 1n;
  const least = signed ? -greatest - 1n : 0n;

  const value = decode(format, a);
  if (value.kind === "nan") return greatest;
  if (value.kind === "infinite") return value.negative ? least : greatest;

  const magnitude = roundToUnits(value, 0, rounding);
  if (value.negative) return -magnitude < least ? least : -magnitude;
  return magnitude > greatest ? greatest : magnitude;
}

const double = new DataView(new ArrayBuffer(8));

/** The pattern nearest to a JavaScript number. */
export function fromNumber(format: FloatFormat, x: number): bigint {
  double.setFloat64(0, x);
  return convert(formats.fp64, format, double.getBigUint64(0));
}

export function toNumber(format: FloatFormat, a: bigint): number {
  double.setBigUint64(0, convert(format, formats.fp64, a));
  return double.getFloat64(0);
}
