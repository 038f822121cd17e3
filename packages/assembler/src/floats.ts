/** The bits of the numbers in `.float` and `.double`. */

const decimal = /^[-+]?(?=\.?\d)(\d*)(?:\.(\d*))?(?:e([-+]?\d+))?$/i;
const special = /^([-+]?)(?:(inf|infinity)|nan)$/i;

const view = new DataView(new ArrayBuffer(8));

export function floatBits(
  text: string,
  size: 4 | 8,
): bigint | "malformed" | "too large" {
  const [isSpecial, sign, infinity] = special.exec(text) ?? [];
  if (isSpecial) {
    const quiet = infinity ? 0n : 1n << (size === 4 ? 22n : 51n);
    return bitsOf(sign === "-" ? -Infinity : Infinity, size) | quiet;
  }

  if (!decimal.test(text)) return "malformed";
  const value = size === 4 ? nearestSingle(text) : Number(text);
  return Number.isFinite(value) ? bitsOf(value, size) : "too large";
}

function bitsOf(value: number, size: 4 | 8): bigint {
  if (size === 4) view.setFloat32(0, value);
  else view.setFloat64(0, value);
  return view.getBigUint64(0) >> BigInt(64 - 8 * size);
}

/**
 * Rounding to a double and then to a single can go wrong when the double falls
 * exactly between two singles. Rounding to odd first, which never lands on such
 * a tie unless the digits do, makes the second rounding exact.
 */
function nearestSingle(text: string): number {
  const double = Number(text);
  const bits = bitsOf(double, 8);
  const magnitude = Math.abs(double);
  if (bits & 1n || magnitude < 2 ** -151 || magnitude > 2 ** 128)
    return Math.fround(double);

  // Scaled by 2^256, every double in that range is an integer.
  const [, whole = "", fraction = "", exponent = "0"] =
    decimal.exec(text) ?? [];
  const power = Number(exponent) - fraction.length;
  const exact =
    (BigInt(whole + fraction) << 256n) * 10n ** BigInt(Math.max(power, 0));
  const rounded =
    BigInt(magnitude * 2 ** 256) * 10n ** BigInt(Math.max(-power, 0));

  view.setBigUint64(0, bits + BigInt(Math.sign(Number(exact - rounded))));
  return Math.fround(view.getFloat64(0));
}
