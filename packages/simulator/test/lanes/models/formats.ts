/**
 * Floating-point formats as ladders. The magnitudes of a format are its rungs, in
 * ascending order, with one more above the largest to stand for overflow. Rounding
 * searches for the two rungs around an exact value, and lets the mode choose.
 *
 * Every rung is a double. An exact value is a double or a ratio `[n, d]` of BigInts, with d > 0.
 */
import { times } from "../../scalar/random.ts";

const view = new DataView(new ArrayBuffer(8));
const powers = [Number.MIN_VALUE];
while (powers.length < 2098) powers.push(2 * powers.at(-1));
const twoTo = (exponent) => powers[exponent + 1074];

function patternOfDouble(value) {
  view.setFloat64(0, value);
  return view.getBigUint64(0);
}

function doubleOfPattern(pattern) {
  view.setBigUint64(0, pattern);
  return view.getFloat64(0);
}

export const isNegative = (value) => value < 0 || Object.is(value, -0);

export function ratioOf(double) {
  const pattern = patternOfDouble(Math.abs(double));
  const biased = pattern >> 52n;
  const significand = BigInt.asUintN(52, pattern) + (biased ? 1n << 52n : 0n);
  const exponent = double === 0 ? 0n : (biased || 1n) - 1075n;
  const n = double < 0 ? -significand : significand;
  return exponent < 0n ? [n, 1n << -exponent] : [n << exponent, 1n];
}

/** Where a remainder lies between two neighbours. */
function sideOf(remainder, whole) {
  if (remainder === 0n) return "exact";
  if (2n * remainder === whole) return "tie";
  return 2n * remainder < whole ? "under" : "over";
}

/** The greatest double that a positive ratio reaches, and where the rest of it lies. */
function truncate(n, d) {
  const scaled = (exponent) =>
    exponent < 0 ? [n << BigInt(-exponent), d] : [n, d << BigInt(exponent)];
  const estimate = 4 * (n.toString(16).length - d.toString(16).length) - 60;
  const [roughN, roughD] = scaled(estimate);
  const excess = (roughN / roughD).toString(2).length - 53;
  const exponent = Math.max(estimate + excess, -1074);
  if (exponent > 971) return [Infinity, "over"];

  const [top, bottom] = scaled(exponent);
  return [Number(top / bottom) * twoTo(exponent), sideOf(top % bottom, bottom)];
}

/** Whether an inexact magnitude goes up. */
const modes = {
  RNE: (side, _, isOdd) => side === "over" || (side === "tie" && isOdd),
  RNA: (side) => side !== "under",
  RHB: (side, negative) => side === "over" || (side === "tie" && !negative),
  RTZ: () => false,
  RDN: (_, negative) => negative,
  RUP: (_, negative) => !negative,
  RTO: (_side, _negative, isOdd) => !isOdd,
};
export const roundingModes = Object.keys(modes);

export function roundToInteger(double, mode = "RNE") {
  const [n, d] = ratioOf(Math.abs(double));
  const side = sideOf(n % d, d);
  const isUp =
    side !== "exact" && modes[mode](side, double < 0, (n / d) % 2n === 1n);
  return (n / d + BigInt(isUp)) * (double < 0 ? -1n : 1n);
}

class Format {
  /** `top` is the rung of the largest number, and `padding` counts ignored low bits. */
  constructor(traits) {
    Object.assign(
      this,
      { padding: 0n, patternOf: BigInt, rungOf: Number },
      traits,
    );
    this.signBit ??= 1n << BigInt(this.bits - 1);
    this.hasInfinity = this.infinity !== undefined;
  }

  decode(pattern) {
    if (pattern === this.nan) return NaN;
    const magnitude = BigInt.asUintN(this.bits, pattern) & (this.signBit - 1n);
    const sign = pattern & this.signBit ? -1 : 1;
    const rung = this.rungOf(magnitude >> this.padding);
    if (rung <= this.top) return sign * this.heightOf(rung);
    return this.hasInfinity && rung === this.top + 1 ? sign * Infinity : NaN;
  }

  encode(exact, { mode = "RNE", sat = false } = {}) {
    if (Number.isNaN(exact)) return this.nan ?? 0n;
    const isRatio = Array.isArray(exact);
    const negative = isRatio ? exact[0] < 0n : isNegative(exact);
    const sign = negative ? this.signBit : 0n;
    const largest = sign | (this.patternOf(this.top) << this.padding);
    const beyond = this.hasInfinity ? sign | this.infinity : this.nan;
    const overflow = sat ? largest : (beyond ?? largest);
    if (exact === Infinity || exact === -Infinity) return overflow;

    const [double, rest] = isRatio
      ? truncate(negative ? -exact[0] : exact[0], exact[1])
      : [Math.abs(exact), "exact"];
    const [below, side] = this.locate(double, rest);
    const isOdd = this.patternOf(below) % 2n === 1n;
    const isUp = side !== "exact" && modes[mode](side, negative, isOdd);
    if (isUp && below === this.top) return mode === "RTO" ? largest : overflow;

    const pattern =
      this.patternOf(isUp ? this.above(below) : below) << this.padding;
    // Where a NaN has the place of −0, there is one zero.
    return (sign | pattern) === this.nan ? pattern : sign | pattern;
  }

  above(rung) {
    return rung + 1;
  }

  locate(double, rest) {
    let [low, high] = [0, this.top + 1];
    while (high - low > 1) {
      const middle = Math.floor((low + high) / 2);
      if (this.heightOf(middle) <= double) low = middle;
      else high = middle;
    }

    const [floor, ceiling] = [this.heightOf(low), this.heightOf(high)];
    const halfway = (floor + ceiling) / 2;
    if (double === floor && rest === "exact") return [low, "exact"];
    if (double === halfway && rest === "exact") return [low, "tie"];
    return [low, double < halfway ? "under" : "over"];
  }
}

/** Its rungs are the patterns of the host's doubles, so no search is needed. */
class Double extends Format {
  decode = doubleOfPattern;
  above = (rung) => rung + 1n;
  locate = (double, rest) => [
    patternOfDouble(Math.min(double, Number.MAX_VALUE)),
    rest,
  ];
}

/** Powers of two alone, with no sign and no zero. */
class Scale extends Format {
  encode(exact, options = {}) {
    const double = Array.isArray(exact)
      ? Number(exact[0]) / Number(exact[1])
      : exact;
    if (double <= 0) return options.sat ? 0n : this.nan;
    return double < this.heightOf(0) ? 0n : super.encode(exact, options);
  }
}

/** `specials` says what the top of the range holds: "both", "nan" or "neither". */
function binary(
  exponentBits,
  fractionBits,
  { specials = "both", padding = 0, bias = 2 ** (exponentBits - 1) - 1 } = {},
) {
  const steps = 2 ** fractionBits;
  const rungs = 2 ** exponentBits * steps;
  const top = rungs - 1 - { both: steps, nan: 1, neither: 0 }[specials];
  const padded = (rung) => BigInt(rung) << BigInt(padding);

  return new Format({
    bits: 1 + exponentBits + fractionBits + padding,
    fractionBits,
    padding: BigInt(padding),
    top,
    infinity: specials === "both" ? padded(top + 1) : undefined,
    nan: { both: padded(top + 1 + steps / 2), nan: padded(top + 1) }[specials],
    heightOf(rung) {
      const exponent = Math.floor(rung / steps);
      const significand = (rung % steps) + (exponent ? steps : 0);
      return significand * twoTo((exponent || 1) - bias - fractionBits);
    },
  });
}

/** A prefix gives the length of the exponent, which is a sign and a magnitude with its top 1 left out. */
function hif8Height(pattern) {
  const text = pattern.toString(2).padStart(7, "0");
  const prefixes = ["0001", "001", "01", "10", "11"];
  const length = prefixes.findIndex((prefix) => text.startsWith(prefix));
  if (length < 0) return pattern === 0 ? 0 : twoTo(pattern - 23);

  const fields = text.slice(prefixes[length].length);
  const size =
    length === 0 ? 0 : Number.parseInt(`1${fields.slice(1, length)}`, 2);
  const fraction = fields.slice(length);
  const exponent = fields[0] === "1" ? -size : size;
  return Number.parseInt(`1${fraction}`, 2) * twoTo(exponent - fraction.length);
}

const hif8Patterns = times(128, (pattern) => pattern).sort(
  (a, b) => hif8Height(a) - hif8Height(b),
);
const hif8Heights = hif8Patterns.map(hif8Height);

export const formats = {
  fp64: new Double({
    bits: 64,
    fractionBits: 52,
    top: patternOfDouble(Number.MAX_VALUE),
    infinity: 0x7ffn << 52n,
    nan: 0xfffn << 51n,
  }),
  fp32: binary(8, 23),
  tf32: binary(8, 10, { padding: 13 }),
  hf32: binary(8, 11, { padding: 12 }),
  fp16: binary(5, 10),
  bf16: binary(8, 7),
  e5m2: binary(5, 2),
  e4m3: binary(4, 3, { specials: "nan" }),
  e3m2: binary(3, 2, { specials: "neither" }),
  e2m3: binary(2, 3, { specials: "neither" }),
  e2m1: binary(2, 1, { specials: "neither" }),
  e1m2: binary(1, 2, { specials: "neither", bias: 1 }),
  hif4: binary(1, 2, { specials: "neither", bias: 1 }),
  hif8: new Format({
    bits: 8,
    fractionBits: 3,
    top: 126,
    infinity: 0x6fn,
    nan: 0x80n,
    heightOf: (rung) => hif8Heights[rung],
    patternOf: (rung) => BigInt(hif8Patterns[rung]),
    rungOf: (pattern) => hif8Patterns.indexOf(Number(pattern)),
  }),
  e8m0: new Scale({
    bits: 8,
    fractionBits: 0,
    signBit: 0x100n,
    top: 254,
    nan: 0xffn,
    heightOf: (rung) => twoTo(rung - 127),
  }),
};
