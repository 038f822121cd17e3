/**
 * The bits of the numbers in `%f32(..)`, `.float` and their like. The digits are taken as
 * an exact fraction and rounded once, since rounding to a double first can
 * land on a tie that the digits are not on.
 */

export interface FloatFormat {
  readonly exponentBits: number;
  readonly fractionBits: number;
}

export const floatFormats = {
  fp16: { exponentBits: 5, fractionBits: 10 },
  bf16: { exponentBits: 8, fractionBits: 7 },
  fp32: { exponentBits: 8, fractionBits: 23 },
  fp64: { exponentBits: 11, fractionBits: 52 },
} satisfies Record<string, FloatFormat>;

const decimal = /^(?=\.?\d)(\d*)(?:\.(\d*))?(?:e([-+]?\d+))?$/;
const hexadecimal = /^0x(?=\.?[\da-f])([\da-f]*)(?:\.([\da-f]*))?p([-+]?\d+)$/;

/** Exponents are clamped to this, plus the digits. Beyond it every format overflows or gives zero. */
const maxPower = 1200;

type Fraction = readonly [numerator: bigint, denominator: bigint];

export function floatBits(
  written: string,
  format: FloatFormat,
): bigint | "malformed" | "too large" {
  const { exponentBits, fractionBits } = format;
  const sign =
    BigInt(written.startsWith("-")) << BigInt(exponentBits + fractionBits);
  const infinity = BigInt(2 ** exponentBits - 1) << BigInt(fractionBits);

  const text = written.replace(/^[-+]/, "").toLowerCase();
  if (text === "inf" || text === "infinity") return sign | infinity;
  if (text === "nan") return sign | infinity | (1n << BigInt(fractionBits - 1));

  const fraction = fractionOf(text);
  if (!fraction) return "malformed";
  const magnitude = nearest(fraction, format);
  return magnitude < infinity ? sign | magnitude : "too large";
}

function fractionOf(text: string): Fraction | undefined {
  const isHex = text.startsWith("0x");
  const parts = (isHex ? hexadecimal : decimal).exec(text);
  if (!parts) return undefined;

  const [, whole = "", part = "", exponent = "0"] = parts;
  const digits = BigInt((isHex ? "0x" : "") + whole + part);
  const power = Number(exponent) - (isHex ? 4 : 1) * part.length;
  const reach = Math.min(Math.abs(power), maxPower + 4 * text.length);
  const scale = (isHex ? 2n : 10n) ** BigInt(reach);
  return power < 0 ? [digits, scale] : [digits * scale, 1n];
}

/** Ties go to even. A carry out of the fraction lands in the exponent, where it belongs. */
function nearest(
  fraction: Fraction,
  { exponentBits, fractionBits }: FloatFormat,
): bigint {
  if (fraction[0] === 0n) return 0n;

  const least = 2 - 2 ** (exponentBits - 1);
  const exponent = Math.max(least, floorOfLog2(fraction));
  const [numerator, denominator] = scaled(fraction, fractionBits - exponent);

  const units = numerator / denominator;
  const excess = 2n * (numerator % denominator) - denominator;
  const roundsUp = excess > 0n || (excess === 0n && units % 2n === 1n);
  const binade = BigInt(exponent - least) << BigInt(fractionBits);
  return binade + units + BigInt(roundsUp);
}

function floorOfLog2(fraction: Fraction): number {
  const [above, below] = fraction.map((part) => part.toString(2).length);
  const estimate = (above ?? 0) - (below ?? 0);
  const [numerator, denominator] = scaled(fraction, -estimate);
  return numerator < denominator ? estimate - 1 : estimate;
}

/** Times a power of two. */
function scaled([numerator, denominator]: Fraction, power: number): Fraction {
  return power < 0
    ? [numerator, denominator << BigInt(-power)]
    : [numerator << BigInt(power), denominator];
}
