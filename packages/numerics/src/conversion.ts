import { doubleOf, nearest, suitsDoubles } from "./doubles.ts";
import { areEqual, decode, type Exact, scaled } from "./exact.ts";
import { addsNoFlag, flag, flagsOfNaNs, raise, type Status } from "./flags.ts";
import { type FloatFormat, formats, negate } from "./formats.ts";
import { isMultiple, type Rounding, round, roundToUnits } from "./rounding.ts";
import type { Extremes, StorageFormat } from "./storage-formats.ts";

/** Whatever can be converted to and from. */
export type Format = FloatFormat | StorageFormat;

export interface IntegerFormat {
  readonly bits: number;
  readonly signed: boolean;
}

/** The same format, but with its largest number for overflow and infinity. */
export function saturating<Kind extends Format>(format: Kind): Kind {
  return { ...format, saturates: true };
}

/** The most negative and most positive finite numbers. E8M0's least is its smallest. */
export function extremes(format: Format): Extremes {
  return "extremes" in format
    ? format.extremes
    : { least: negate(format, format.largest), greatest: format.largest };
}

function read(format: Format, a: bigint): Exact {
  return "decode" in format ? format.decode(a) : decode(format, a);
}

function write(
  format: Format,
  value: Exact,
  rounding: Rounding,
  status: Status | undefined,
): bigint {
  const isStorage = "encode" in format;
  const pattern = isStorage
    ? format.encode(value, rounding, format.saturates)
    : round(format, value, rounding, status);

  if (status && (isStorage || value.kind !== "finite"))
    raise(status, flagsOfChange(value, read(format, pattern)));
  return pattern;
}

/** For what IEEE 754 does not cover: a storage format, or one that lacks infinity or NaN. */
function flagsOfChange(before: Exact, after: Exact): number {
  if ((before.kind === "nan") !== (after.kind === "nan")) return flag.invalid;

  const isKept =
    before.kind === "finite" && after.kind === "finite"
      ? areEqual(before, after)
      : before.kind === after.kind;
  return isKept ? 0 : flag.inexact;
}

function isNarrow(format: Format, rounding: Rounding): format is FloatFormat {
  return "bits" in format && suitsDoubles(format, rounding);
}

export function convert(
  from: Format,
  to: Format,
  a: bigint,
  rounding: Rounding = "nearestEven",
  status?: Status,
): bigint {
  if (isNarrow(from, rounding) && isNarrow(to, rounding)) {
    const pattern = nearest(to, doubleOf(from, a));
    if (addsNoFlag(to, pattern, status)) return pattern;
  }

  if (status && "bits" in from) raise(status, flagsOfNaNs(from, [a]));
  return write(to, read(from, a), rounding, status);
}

export function fromInteger(
  format: Format,
  value: bigint,
  rounding: Rounding = "nearestEven",
  status?: Status,
): bigint {
  return write(format, scaled(value, 0), rounding, status);
}

/**
 * The rounded integer as a value, not a bit pattern. The manual leaves the cases
 * with no such integer open: as in QEMU they saturate, and a NaN gives the greatest.
 */
export function toInteger(
  format: Format,
  a: bigint,
  { bits, signed }: IntegerFormat,
  rounding: Rounding = "nearestEven",
  status?: Status,
): bigint {
  const greatest = (1n << BigInt(signed ? bits - 1 : bits)) - 1n;
  const least = signed ? -greatest - 1n : 0n;

  const value = read(format, a);
  if (value.kind === "finite") {
    const magnitude = roundToUnits(value, 0, rounding);
    const whole = value.negative ? -magnitude : magnitude;
    if (whole >= least && whole <= greatest) {
      if (!isMultiple(value, 0)) raise(status, flag.inexact);
      return whole;
    }
  }

  raise(status, flag.invalid);
  return value.kind !== "nan" && value.negative ? least : greatest;
}

const double = new DataView(new ArrayBuffer(8));

/** The pattern nearest to a JavaScript number. */
export function fromNumber(format: Format, x: number): bigint {
  if (isNarrow(format, "nearestEven")) return nearest(format, x);

  double.setFloat64(0, x);
  return convert(formats.fp64, format, double.getBigUint64(0));
}

export function toNumber(format: Format, a: bigint): number {
  double.setBigUint64(0, convert(format, formats.fp64, a));
  return double.getFloat64(0);
}
