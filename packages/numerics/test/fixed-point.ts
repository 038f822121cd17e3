/**
 * A plain model of the wide formats and of the operators. A number is a BigInt count of
 * 2^−2400, which holds any product of two doubles. An inexact result is made odd, so
 * that it lies on no rounding boundary.
 */
import { between } from "./ladders.ts";

const point = 2400n;
export const one = 1n << point;

/** From the manual's pages. */
// biome-ignore format: a table
export const layouts = {
  fp64: { exponent: 11n, fraction: 52n, padding: 0n },
  fp32: { exponent: 8n,  fraction: 23n, padding: 0n },
  hf32: { exponent: 8n,  fraction: 11n, padding: 12n },
  tf32: { exponent: 8n,  fraction: 10n, padding: 13n },
};

const abs = (x) => (x < 0n ? -x : x);

/** How many finite magnitudes there are. The next stands for "too large". */
export const countOf = ({ exponent, fraction }) =>
  ((1n << exponent) - 1n) << fraction;

/** The value of the nth magnitude. */
export function sizeAt({ exponent, fraction }, n) {
  const bias = (1n << (exponent - 1n)) - 1n;
  const [e, m] = [n >> fraction, n % (1n << fraction)];
  const scale = point - bias - fraction;
  return e === 0n ? m << (scale + 1n) : ((1n << fraction) + m) << (scale + e);
}

export function patternAt({ exponent, fraction, padding }, n, negative) {
  return ((negative ? 1n << (exponent + fraction) : 0n) + n) << padding;
}

/** Gives the pattern for x, by rounding and saturation. */
export function rounderOf(layout, x) {
  const [size, count] = [abs(x), countOf(layout)];
  let [low, high] = [0n, count - 1n];
  while (low < high) {
    const middle = (low + high + 1n) / 2n;
    if (sizeAt(layout, middle) <= size) low = middle;
    else high = middle - 1n;
  }

  const [below, above] = [low, low + 1n].map((n) => ({
    pattern: n,
    value: sizeAt(layout, n),
  }));
  const isLastGap = above.pattern === count;

  return (rounding, saturates) => {
    const { pattern } =
      saturates && isLastGap
        ? below
        : between(below, above, size, x < 0n, rounding, isLastGap);
    return patternAt(layout, pattern, x < 0n);
  };
}

export function fixed(double) {
  const [bits] = new BigUint64Array(Float64Array.of(Math.abs(double)).buffer);
  return BigInt(Math.sign(double)) * sizeAt(layouts.fp64, bits);
}

/** The nearest double, for numbers of moderate size. */
export const approximate = (x) => Number(x >> (point - 400n)) * 2 ** -400;

export const product = (x, y) => (x * y) >> point;

export function quotient(x, y) {
  const cut = (x << point) / y;
  return cut * y === x << point ? cut : cut | 1n;
}

export const truncatedRest = (x, y) => x - y * (x / y);

export function flooredRest(x, y) {
  const isRoundedUp = x < 0n !== y < 0n && x % y !== 0n;
  return x - y * (x / y - (isRoundedUp ? 1n : 0n));
}

/** Roots and logarithms are found a bit at a time, to this many places. */
const places = 192n;

/** A positive x as m · 2^n, where m has `places` places and is from 1 to 2. */
function split(x) {
  const hex = x.toString(16);
  const top = BigInt(4 * hex.length + 27 - Math.clz32(Number(`0x${hex[0]}`)));
  return [x >> (top - places), top - point];
}

/** The small formats have few significands, and each comes many times. */
function remembered(find) {
  const known = new Map();
  return (m) => {
    const key = m.toString(16);
    return known.get(key) ?? known.set(key, find(m)).get(key);
  };
}

/** The r below 2 for which r² · q = p. */
function rootOfRatio(p, q) {
  const limit = p << (2n * places);
  let r = 0n;
  for (let bit = 1n << places; bit > 0n; bit >>= 1n) {
    if ((r + bit) ** 2n * q <= limit) r += bit;
  }
  return r * r * q === limit ? r : r | 1n;
}

export function sqrt(x) {
  const [m, n] = split(x);
  const root = rootOfRatio(m << (n & 1n), 1n << places);
  return root << (point - places + (n >> 1n));
}

const inverseRoot = remembered((m) => rootOfRatio(1n << places, m));

export function rsqrt(x) {
  const [m, n] = split(x);
  return inverseRoot(m << (n & 1n)) << (point - places - (n >> 1n));
}

/** Squaring m doubles its logarithm, which brings the next bit before the point. */
const log2 = remembered((m) => {
  let [bits, power] = [0n, m];
  for (let place = 0n; place < places; place++) {
    power = (power * power) >> places;
    const bit = power >> (places + 1n);
    bits = 2n * bits + bit;
    power >>= bit;
  }
  return bits;
});

/** The sum of 1 / (k · 2^k). */
let ln2 = 0n;
for (let k = 1n; k <= places; k++) ln2 += (1n << (places - k)) / k;

export function log(x) {
  const [m, n] = split(x);
  return (((n << places) + log2(m)) * ln2) << (point - 2n * places);
}
