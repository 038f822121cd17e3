/** Bit patterns to try floating-point instructions on. */
import { times } from "../../scalar/random.ts";
import { product } from "./operands.ts";

const specialsByFormat = new Map();

/** Zero, the ends of the subnormals, 1, the largest number, infinity and two NaNs, with each sign. */
export function specialsOf(format) {
  if (!specialsByFormat.has(format)) {
    const unit = 1n << format.padding;
    const firstNormal = unit << BigInt(format.fractionBits);
    const largest = format.encode(Infinity, { sat: true });
    const infinity = format.encode(Infinity);
    const patterns = [
      0n,
      unit,
      firstNormal - unit,
      firstNormal,
      format.encode(1),
      largest,
      infinity,
      infinity + unit,
      format.encode(NaN),
    ]
      .flatMap((pattern) => [pattern, pattern | format.signBit])
      .map((pattern) => BigInt.asUintN(format.bits, pattern));
    specialsByFormat.set(format, [...new Set(patterns)]);
  }
  return specialsByFormat.get(format);
}

/** An edge, any pattern, or a number near 1, so that sums do not merely give their larger term. */
export function sampleOf(random, format) {
  if (random.oneIn(4)) return random.pick(specialsOf(format));
  if (random.oneIn(4)) return random.unsigned(format.bits);
  return format.encode(Number(random.signed(53)) / 2 ** (49 + random.below(6)));
}

/** Ties above an even and an odd neighbour, overflow, underflow, and exact cancellation. */
export function hardCases(format, arity) {
  const ulp = 2 ** -format.fractionBits;
  const largest = format.decode(format.encode(Infinity, { sat: true }));
  const least = format.decode(1n);
  const lastStep = largest - format.decode(format.encode(largest) - 1n);
  // biome-ignore format: a table
  const values = {
    1: [[2], [3], [4], [1 + ulp], [1 - ulp / 2]],
    2: [
      [1, ulp / 2], [1 + ulp, ulp / 2], [1 + ulp, 1.5], [1 + 3 * ulp, 1.5], [1, 1], [1, 0],
      [largest, largest], [largest, lastStep / 2], [largest, 0.5], [least, 0.5], [3 * least, 2],
    ],
    3: [
      // Just short of a tie, by less than a wider format can hold: rounding twice goes wrong.
      [1 + ulp, ((1 - ulp) * ulp) / 2, 1 + ulp],
      // The product alone would round, or overflow.
      [1 + ulp, 1 - ulp, 1], [largest, 2, largest],
      [1, ulp / 2, 1], [1, 1, 1], [least, least, 0], [least, 0.5, least], [0, 1, 0],
    ],
  }[arity];

  const signs = product(
    ...times(arity, (at) => (arity === 3 && at === 1 ? [1] : [1, -1])),
  );
  return product(values, signs).map(([tuple, sign]) =>
    tuple.map((value, at) => format.encode(value * sign[at])),
  );
}

/** Fills the last row of `cases` with samples. */
export function filled(random, format, cases, width = 64) {
  const sample = () => cases[0].map(() => sampleOf(random, format));
  return [...cases, ...times(width - (cases.length % width), sample)];
}

export function specialCases(random, format, arity) {
  const specials = specialsOf(format);
  if (arity === 1) return product(specials);
  const pairs = product(specials, specials);
  return arity === 2
    ? pairs
    : pairs.map((pair) => [...pair, random.pick(specials)]);
}

/** Every pattern of a byte, or else arguments from underflow to overflow. */
export function exponents(random, format) {
  if (format.bits === 8) return times(256, (pattern) => [BigInt(pattern)]);
  const limits = [format.decode(1n), format.decode(format.infinity - 1n)].map(
    Math.log,
  );
  const around = [...limits, limits[0] - Math.LN2].flatMap((limit) =>
    [-1n, 0n, 1n].map((step) => format.encode(limit) + step),
  );
  const between = times(60, () =>
    format.encode((random.pick(limits) * random.below(2 ** 30)) / 2 ** 30),
  );
  return product([...around, ...between]);
}
