/**
 * A plain model of the small formats, from the manual's formulas. A ladder lists a
 * format's positive numbers in order, and rounding is a choice between two rungs.
 */
import { everyNth } from "@linx/test-support/sizes";

export const roundings = [
  "nearestEven",
  "nearestAway",
  "nearestUp",
  "towardZero",
  "down",
  "up",
  "toOdd",
];

const times = (length, make) => Array.from({ length }, (_, at) => make(at));

/** Up to and including the first pattern that is not finite, which stands for "too large". */
function regular(fractionBits, bias, largest) {
  return times(largest + 2, (pattern) => {
    const exponent = pattern >> fractionBits;
    const fraction = (pattern / 2 ** fractionBits) % 1;
    const value =
      exponent === 0
        ? fraction * 2 ** (1 - bias)
        : (1 + fraction) * 2 ** (exponent - bias);
    return { pattern, value };
  });
}

/** By the text of the seven bits after the sign. */
function hif8Value(pattern) {
  const digits = pattern.toString(2).padStart(7, "0");
  if (digits.startsWith("0000")) return pattern && 2 ** (pattern - 23);

  const prefixes = ["0001", "001", "01", "10", "11"];
  const width = prefixes.findIndex((prefix) => digits.startsWith(prefix));
  const rest = digits.slice(prefixes[width].length);
  const size = width && Number.parseInt(`1${rest.slice(1, width)}`, 2);
  const fraction =
    Number.parseInt(rest.slice(width), 2) / 2 ** (rest.length - width);
  return (1 + fraction) * 2 ** (rest[0] === "1" ? -size : size);
}

const hif8 = times(128, (pattern) => ({
  pattern,
  value: hif8Value(pattern),
})).sort((a, b) => a.value - b.value);

// biome-ignore format: a table
export const ladders = {
  fp16: { rungs: regular(10, 15, 0x7bff), sign: 0x8000, infinity: 0x7c00, nan: 0x7e00 },
  bf16: { rungs: regular(7, 127, 0x7f7f), sign: 0x8000, infinity: 0x7f80, nan: 0x7fc0 },
  e5m2: { rungs: regular(2, 15, 0x7b),    sign: 0x80,   infinity: 0x7c,   nan: 0x7e },
  e4m3: { rungs: regular(3, 7, 0x7e),     sign: 0x80,   nan: 0x7f },
  e3m2: { rungs: regular(2, 3, 0x1f),     sign: 0x20 },
  e2m3: { rungs: regular(3, 1, 0x1f),     sign: 0x20 },
  e2m1: { rungs: regular(1, 1, 7),        sign: 8 },
  e1m2: { rungs: regular(2, 1, 7),        sign: 8 },
  hif8: { rungs: hif8,                    sign: 0x80,   infinity: 0x6f,   nan: 0x80, hasOneZero: true },
  e8m0: { rungs: times(256, (pattern) => ({ pattern, value: 2 ** (pattern - 127) })), nan: 0xff },
};

/** Each finite pattern with its value. */
export function numbersOf({ rungs, sign, hasOneZero }) {
  return rungs.slice(0, -1).flatMap(({ pattern, value }) => {
    const hasTwin = sign && !(hasOneZero && value === 0);
    return [
      [BigInt(pattern), value],
      ...(hasTwin ? [[BigInt(pattern | sign), -value]] : []),
    ];
  });
}

/** All the cases of an 8-bit format. Of a 16-bit format's, a quick run takes an even spread. */
export function spreadOf(cases) {
  return cases.length > 1024 ? everyNth(61, cases) : cases;
}

/** The last finite rung that is at most `size`. */
function rungBelow(rungs, size) {
  let [low, high] = [0, rungs.length - 2];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (rungs[middle].value <= size) low = middle;
    else high = middle - 1;
  }
  return low;
}

function choose(rungs, size, negative, rounding) {
  const index = rungBelow(rungs, size);
  const [below, above] = [rungs[index], rungs[index + 1]];
  return between(
    below,
    above,
    size,
    negative,
    rounding,
    above === rungs.at(-1),
  );
}

/** Chooses one of two rungs. Their values may be numbers or BigInts. */
export function between(below, above, size, negative, rounding, isLastGap) {
  if (size <= below.value) return below;

  const [even, odd] =
    BigInt(below.pattern) % 2n ? [above, below] : [below, above];
  const [down, up] = negative ? [above, below] : [below, above];
  const excess = size + size - (below.value + above.value);
  const nearest = (tie) => (excess < 0 ? below : excess > 0 ? above : tie);

  return {
    nearestEven: nearest(even),
    nearestAway: nearest(above),
    nearestUp: nearest(up),
    towardZero: below,
    down,
    up,
    toOdd: isLastGap ? below : odd,
  }[rounding];
}

/** The pattern for a number. */
export function modelled(ladder, x, rounding, saturates = false) {
  const { rungs, sign, infinity, nan, hasOneZero } = ladder;
  if (Number.isNaN(x)) return BigInt(nan ?? 0);

  const negative = x < 0 || Object.is(x, -0);
  const signed = (pattern) =>
    BigInt(
      negative && !(hasOneZero && pattern === 0) ? pattern | sign : pattern,
    );
  const rung = Number.isFinite(x)
    ? choose(rungs, Math.abs(x), negative, rounding)
    : rungs.at(-1);

  if (rung !== rungs.at(-1)) return signed(rung.pattern);
  if (saturates || nan === undefined) return signed(rungs.at(-2).pattern);
  return infinity ? signed(infinity) : BigInt(nan);
}
