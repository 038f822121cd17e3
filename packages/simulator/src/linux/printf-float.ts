/**
 * The digits of printf's floating-point conversions. Every double has a finite
 * decimal expansion, since 2^-n is 5^n / 10^n, so we take all of it and round once,
 * with ties to even. JavaScript's toFixed rounds ties away and stops at 100 places.
 */

export type FloatStyle = "f" | "e" | "g" | "a";

/** The number digits / 10^places. */
interface Decimal {
  readonly digits: bigint;
  readonly places: number;
}

/** A number as it is written: whole, a point, fraction, suffix. */
interface Numeral {
  readonly whole: string;
  readonly fraction: string;
  readonly suffix: string;
}

const fractionBits = 52;
const hexPlaces = fractionBits / 4;
const defaultPrecision = 6;

/** A finite double's magnitude in lower case, with no sign and no `0x`. */
export function floatDigits(
  bits: bigint,
  style: FloatStyle,
  precision: number | undefined,
  alternate: boolean,
): string {
  const numeral = spell(bits, style, precision);

  const trims =
    style === "g" ? !alternate : style === "a" && precision === undefined;
  const fraction = trims
    ? numeral.fraction.replace(/0+$/, "")
    : numeral.fraction;
  const point = fraction !== "" || alternate ? "." : "";

  return numeral.whole + point + fraction + numeral.suffix;
}

function spell(
  bits: bigint,
  style: FloatStyle,
  precision: number | undefined,
): Numeral {
  const field = Number(BigInt.asUintN(11, bits >> BigInt(fractionBits)));
  const hidden = field === 0 ? 0n : 1n << BigInt(fractionBits);
  const significand = hidden | BigInt.asUintN(fractionBits, bits);
  const exponent = significand === 0n ? 0 : Math.max(field, 1) - 1023;
  const decimal = expand(significand, exponent - fractionBits);

  switch (style) {
    case "f":
      return fixed(decimal, precision ?? defaultPrecision);
    case "e":
      return scientific(decimal, precision ?? defaultPrecision);
    case "g":
      return general(decimal, Math.max(precision ?? defaultPrecision, 1));
    case "a":
      return hexadecimal(significand, exponent, precision ?? hexPlaces);
  }
}

function expand(significand: bigint, exponent: number): Decimal {
  if (significand === 0n) return { digits: 0n, places: 0 };

  return exponent >= 0
    ? { digits: significand << BigInt(exponent), places: 0 }
    : { digits: significand * 5n ** BigInt(-exponent), places: -exponent };
}

function fixed(decimal: Decimal, places: number): Numeral {
  const rounded = dropDigits(decimal.digits, 10, decimal.places - places);
  return withPoint(rounded, places, "");
}

function scientific(decimal: Decimal, places: number): Numeral {
  const { digits, exponent } = significant(decimal, places + 1);
  return withPoint(digits, places, `e${signed(exponent, 2)}`);
}

function general(decimal: Decimal, count: number): Numeral {
  const { exponent } = significant(decimal, count);

  return exponent >= -4 && exponent < count
    ? fixed(decimal, count - 1 - exponent)
    : scientific(decimal, count - 1);
}

function hexadecimal(
  significand: bigint,
  exponent: number,
  places: number,
): Numeral {
  const rounded = dropDigits(significand, 16, hexPlaces - places);
  return withPoint(rounded, places, `p${signed(exponent, 1)}`);
}

/** The leading digits, and the power of ten of the first, after rounding. */
function significant(
  decimal: Decimal,
  count: number,
): { digits: string; exponent: number } {
  const length = decimal.digits.toString().length;
  const rounded = dropDigits(decimal.digits, 10, length - count);
  const carry = rounded.length - count;

  return {
    digits: rounded.slice(0, count),
    exponent: length - 1 - decimal.places + carry,
  };
}

/** Rounds off the last digits, ties to even. A negative count appends zeros. */
function dropDigits(value: bigint, radix: number, count: number): string {
  if (count <= 0) return value.toString(radix) + "0".repeat(-count);

  const unit = BigInt(radix) ** BigInt(count);
  const kept = value / unit;
  const roundsUp = (value % unit) + (kept & 1n) > unit / 2n;

  return (roundsUp ? kept + 1n : kept).toString(radix);
}

function withPoint(digits: string, places: number, suffix: string): Numeral {
  const padded = digits.padStart(places + 1, "0");
  const point = padded.length - places;

  return {
    whole: padded.slice(0, point),
    fraction: padded.slice(point),
    suffix,
  };
}

function signed(exponent: number, width: number): string {
  const magnitude = String(Math.abs(exponent)).padStart(width, "0");
  return (exponent < 0 ? "-" : "+") + magnitude;
}
