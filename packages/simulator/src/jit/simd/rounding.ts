/** Rounds singles and doubles to whole numbers and to the numbers of a format, in every mode. */
import type { Convert, Float } from "@linx/isa";
import {
  type FloatFormat,
  formats,
  type Rounding,
  saturating,
  staysFinite,
  toNumber,
} from "@linx/numerics";
import {
  type BinaryType,
  encode,
  encodesByRounding,
  extraBias,
  extraBits,
  hasNaN,
  leastNormalOf,
} from "./encodings.ts";
import type { Floats } from "./floats.ts";
import type { Lanes } from "./integers.ts";

/** Code that could run under another dynamic mode than the default is not built from SIMD. */
export function modeOf({ rounding }: Float | Convert): Rounding {
  return rounding === "dynamic" ? "nearestEven" : rounding;
}

/** The result of `node`, given a value that rounds as the exact one does. FP64 must need no rounding. */
export function roundedResult(
  node: Float | Convert,
  type: BinaryType,
  x: Floats,
): Lanes {
  const format = node.saturate ? saturating(formats[type]) : formats[type];
  const mode = modeOf(node);
  if (type === "fp64")
    return encode(type, limited(format, x.to(type), "nearestEven"));

  const bounded = limited(format, x, mode);
  const rounded = roundTo(format, bounded, mode);
  const isDirect =
    encodesByRounding(format) && mode === "nearestEven" && x.type === "fp32";
  return encode(type, rounded, isDirect ? bounded : rounded);
}

/** Brings a value that must not overflow back to the largest number. */
function limited(format: FloatFormat, x: Floats, mode: Rounding): Floats {
  const isLimited = (negative: boolean): boolean =>
    format.saturates || staysFinite(mode, negative);
  if (!isLimited(false) && !isLimited(true)) return x;

  const largest = toNumber(format, format.largest);
  const lowered = isLimited(false) ? x.atMost(largest) : x;
  const finite = isLimited(true) ? lowered.atLeast(-largest) : lowered;
  return format.saturates
    ? finite
    : x.abs().is("eq", Infinity).select(x, finite);
}

function roundTo(format: FloatFormat, x: Floats, mode: Rounding): Floats {
  const isNearestEven = mode === "nearestEven";
  if (extraBits(format) === 0 && (x.type === "fp32" || isNearestEven))
    return x.to("fp32");
  if (extraBias(format) > 0)
    return overflowed(format, roundByScaling(format, x, mode).to("fp32"));

  // Scaling needs a wider range of exponents than the format's.
  return x.type === "fp32" && isNearestEven
    ? roundTopBits(format, x)
    : roundByScaling(format, x.to("fp64"), mode).to("fp32");
}

/** Adds half a unit less one, plus the last bit that is kept, and truncates. */
function roundTopBits(format: FloatFormat, x: Floats): Floats {
  const dropped = extraBits(format);
  const unit = 1n << BigInt(dropped);
  const carried = x.addBits(unit / 2n - 1n).addBits(x.shr(dropped).and(1n));
  return carried.and(-unit).or(x.isNaN());
}

/** Counts in the format's units in the last place, and rounds the count. Both products are exact. */
function roundByScaling(
  format: FloatFormat,
  x: Floats,
  mode: Rounding,
): Floats {
  const places = BigInt(format.fractionBits);
  const { fractionBits, infinity = 0n } = formats[x.type];
  const binade = 1n << BigInt(fractionBits);

  // Subtracting the bits of a power of two from twice those of 1 gives its reciprocal.
  const power = x.and(infinity).atLeast(leastNormalOf(format));
  const perUnit = x.like(infinity + (places - 1n) * binade).subBits(power);
  return toWhole(x.mul(perUnit), mode).mul(power.subBits(places * binade));
}

/** What a format of a narrow range has for singles beyond it. */
function overflowed(format: FloatFormat, x: Floats): Floats {
  if (!hasNaN(format)) return x.and(x.is("eq", x));
  if (format.saturates) return x;
  if (!format.infinity)
    return x.or(x.like(toNumber(format, format.largest)).is("lt", x.abs()));

  // This overflows in singles just where the format does.
  return x.mul(2 ** extraBias(format)).mul(2 ** -extraBias(format));
}

/** A zero has the sign of `x`. */
export function toWhole(x: Floats, mode: Rounding): Floats {
  switch (mode) {
    case "nearestEven":
      return x.compute("nearest");
    case "towardZero":
      return x.compute("trunc");
    case "down":
      return x.compute("floor");
    case "up":
      return x.compute("ceil");
    case "nearestAway": {
      // Adding a full half would round the number just below it up to 1.
      const nearlyHalf = x.like(0.5).subBits(1n);
      return x.add(nearlyHalf.or(x.sign())).compute("trunc");
    }
    case "nearestUp": {
      const nearest = x.compute("nearest");
      return x.sub(nearest).is("eq", 0.5).select(x.compute("ceil"), nearest);
    }
    case "toOdd": {
      const half = (way: "floor" | "ceil"): Floats =>
        x.compute(way).mul(0.5).compute(way);
      return half("floor").add(half("ceil"));
    }
  }
}

/**
 * A sum rounded to odd: toward zero, with the last bit set if anything was lost. Rounding that to
 * a format two bits shorter gives what one rounding of the exact sum would (Boldo and Melquiond, 2008).
 */
export function sumToOdd(a: Floats, b: Floats): Floats {
  const sum = a.add(b);
  const topBit = formats[sum.type].bits - 1;

  // Knuth's two-sum: what the addition lost, exactly.
  const fromB = sum.sub(a);
  const lost = a.sub(sum.sub(fromB)).add(b.sub(fromB));
  const inexact = sum.like(0).is("lt", lost.abs());

  const overshot = lost.xor(sum).and(inexact);
  return sum.subBits(overshot.shr(topBit)).or(inexact.shr(topBit));
}
