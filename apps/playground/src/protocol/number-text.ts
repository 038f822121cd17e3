/** With all the digits that tell it from any other double, and no zeros in place of digits. */
export function numberText(value: number | bigint): string {
  if (typeof value === "bigint") return String(value);
  if (Object.is(value, -0)) return "-0";
  if (Number.isNaN(value)) return "nan";
  if (!Number.isFinite(value)) return value > 0 ? "inf" : "-inf";

  // From 1e21 on, a number is written with an exponent.
  const isWhole = Number.isInteger(value) && Math.abs(value) < 1e21;
  return String(isWhole ? BigInt(value) : value);
}
