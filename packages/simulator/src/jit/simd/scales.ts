/** E8M0, the format of scales: a biased exponent alone, from 2^−127 to 2^127, or all ones for NaN. */
import { formats, type Rounding, staysFinite } from "@linx/numerics";
import { Floats } from "./floats.ts";
import { fromLow, type Lanes } from "./integers.ts";
import { toWhole } from "./rounding.ts";

const nan = 255;

export function decodeScale({ low }: Lanes): Floats {
  const patterns = new Floats("fp32", [low]).and(BigInt(nan));
  const power = patterns.shl(formats.fp32.fractionBits);
  return power.atLeast(2 ** -127).or(power.is("eq", Infinity));
}

/** Rounds the pattern with the fraction behind it: 3 is 2^1 × 1.5, and so 128.5. */
export function encodeScale(
  singles: Floats,
  mode: Rounding,
  saturates: boolean,
): Lanes {
  // The fields above those of 2^−127, less the 29 bits that no single has, are the pattern in units of 2^−23.
  const x = singles.to("fp64");
  const fields = x
    .atLeast(2 ** -127)
    .subBits(2 ** -127)
    .shr(29);
  const pattern = toWhole(
    fields
      .or(x.magic)
      .sub(x.magic)
      .mul(2 ** -23),
    mode,
  );

  const isLimited = saturates || staysFinite(mode, false);
  const limited = pattern.atMost(isLimited ? nan - 1 : nan);
  const isHeld = saturates
    ? x.is("eq", x)
    : x.like(0).is("lt", x).and(x.is("lt", Infinity));
  const { low } = isHeld.select(limited, nan).toIntegers();
  return fromLow(low, { bits: 8, signed: false });
}
