/** Formats that are only converted to and from, and are no plain sign, exponent and fraction. */
import {
  bitLength,
  type Exact,
  type Finite,
  finite,
  infinite,
  isZero,
  leadingBitOf,
  nan,
} from "./exact.ts";
import { type Rounding, roundToUnits, staysFinite } from "./rounding.ts";

/** The patterns of the two ends of a format's finite numbers. */
export interface Extremes {
  readonly least: bigint;
  readonly greatest: bigint;
}

export interface StorageFormat {
  readonly extremes: Extremes;
  readonly saturates: boolean;
  decode(a: bigint): Exact;
  encode(value: Exact, rounding: Rounding, saturates: boolean): bigint;
}

const e8m0Bias = 127;
const e8m0Largest = 0xfen;
const e8m0NaN = 0xffn;

/** Powers of two alone, with no sign and no zero. */
const e8m0: StorageFormat = {
  extremes: { least: 0n, greatest: e8m0Largest },
  saturates: false,

  decode(a) {
    const pattern = BigInt.asUintN(8, a);
    if (pattern === e8m0NaN) return nan;
    return finite(false, 1n, Number(pattern) - e8m0Bias);
  },

  encode(value, rounding, saturates) {
    if (value.kind === "nan") return e8m0NaN;
    if (value.negative || isZero(value)) return saturates ? 0n : e8m0NaN;
    if (value.kind === "infinite") return saturates ? e8m0Largest : e8m0NaN;

    const pattern = roundToPower(value, e8m0Bias, rounding);
    if (pattern <= e8m0Largest) return pattern;
    return saturates || staysFinite(rounding, false) ? e8m0Largest : e8m0NaN;
  },
};

/**
 * The biased exponent, at least 0, of a power of two next to the value. Putting the fraction
 * behind that exponent before rounding makes "even" and "odd" mean the pattern.
 */
function roundToPower(value: Finite, bias: number, rounding: Rounding): bigint {
  const below = BigInt(leadingBitOf(value) + bias);
  if (below < 0n) return 0n;

  const point = bitLength(value.significand) - 1;
  const digits = ((below - 1n) << BigInt(point)) + value.significand;
  return roundToUnits(finite(value.negative, digits, -point), 0, rounding);
}

/** HiF8 trades fraction bits for exponent bits as a number moves away from 1. */
// biome-ignore format: a table, by the width of the exponent field
const tapers = [
  { prefix: 0b0001_000, fractionBits: 3 },
  { prefix: 0b001_0000, fractionBits: 3 },
  { prefix: 0b01_00000, fractionBits: 3 },
  { prefix: 0b10_00000, fractionBits: 2 },
  { prefix: 0b11_00000, fractionBits: 1 },
] as const;

type Taper = (typeof tapers)[number];

/** Under the prefix 0000, patterns 1 to 7 are the powers of two from 2^−22. */
const hif8 = {
  sign: 0x80n,
  largest: 0x6en,
  infinity: 0x6fn,
  subnormalBias: 23,
  exponentLimit: 15,
};

function decodeHif8(a: bigint): Exact {
  const negative = (a & hif8.sign) !== 0n;
  const magnitude = Number(BigInt.asUintN(7, a));
  if (magnitude === 0) return negative ? nan : finite(false, 0n, 0);
  if (BigInt(magnitude) === hif8.infinity) return infinite(negative);

  const width = tapers.findLastIndex(({ prefix }) => prefix <= magnitude);
  const taper = tapers[width];
  if (!taper) return finite(negative, 1n, magnitude - hif8.subnormalBias);

  // The exponent's sign stands where the leading 1 of its magnitude would.
  const { prefix, fractionBits } = taper;
  const field = (magnitude - prefix) >> fractionBits;
  const top = (1 << width) >> 1;
  const exponent = field & top ? -field : field | top;

  const one = 1 << fractionBits;
  const significand = BigInt(one + (magnitude % one));
  return finite(negative, significand, exponent - fractionBits);
}

function encodeHif8(
  value: Exact,
  rounding: Rounding,
  saturates: boolean,
): bigint {
  if (value.kind === "nan") return hif8.sign;

  const sign = value.negative ? hif8.sign : 0n;
  const overflow = sign | (saturates ? hif8.largest : hif8.infinity);
  if (value.kind === "infinite") return overflow;

  const magnitude = isZero(value) ? 0n : hif8Magnitude(value, rounding);
  if (magnitude === 0n) return 0n;
  if (magnitude !== hif8.infinity) return sign | magnitude;
  return staysFinite(rounding, value.negative) ? sign | hif8.largest : overflow;
}

function hif8Magnitude(value: Finite, rounding: Rounding): bigint {
  const { subnormalBias, exponentLimit, infinity } = hif8;
  const exponent = leadingBitOf(value);
  if (exponent > exponentLimit) return infinity;
  if (exponent <= -subnormalBias)
    return roundToUnits(value, 1 - subnormalBias, rounding);

  if (exponent < -exponentLimit) {
    const pattern = roundToPower(value, subnormalBias, rounding);
    if (pattern < tapers[0].prefix) return pattern;
    return hif8Magnitude(finite(false, 1n, -exponentLimit), rounding);
  }

  const width = bitLength(BigInt(Math.abs(exponent)));
  const { prefix, fractionBits } = tapers[width] as Taper;
  const unit = exponent - fractionBits;
  const rounded = finite(
    value.negative,
    roundToUnits(value, unit, rounding),
    unit,
  );
  // A carry makes a power of two, whose exponent may have another width.
  if (leadingBitOf(rounded) > exponent) return hif8Magnitude(rounded, rounding);

  const field = exponent < 0 ? -exponent : exponent - ((1 << width) >> 1);
  const fraction = BigInt.asUintN(fractionBits, rounded.significand);
  return BigInt(prefix + (field << fractionBits)) + fraction;
}

export const storageFormats = {
  e8m0,
  hif8: {
    extremes: { least: hif8.sign | hif8.largest, greatest: hif8.largest },
    saturates: false,
    decode: decodeHif8,
    encode: encodeHif8,
  },
} satisfies Record<string, StorageFormat>;
