/** The values that models are tried on, and the widths that they compute in. */
import { edges, times } from "../random.ts";

export const s32 = (value) => BigInt.asIntN(32, value);
export const u32 = (value) => BigInt.asUintN(32, value);
export const s64 = (value) => BigInt.asIntN(64, value);
export const u64 = (value) => BigInt.asUintN(64, value);

const ascending = (values) => values.toSorted((a, b) => Number(a - b));

/** Math.min and Math.max do not take a bigint. */
export const lesser = (...values) => ascending(values).at(0);
export const greater = (...values) => ascending(values).at(-1);

/** The letter that names an access, and its size in bytes. */
export const sizes = Object.entries({ b: 1, h: 2, w: 4, d: 8 });

/** What a suffix does to the right source, before it is shifted. */
export const modifiers = {
  "": (value) => value,
  ".sw": s32,
  ".uw": u32,
  ".neg": (value) => -value,
  ".not": (value) => -value - 1n,
};

export function randomRows(random, count, width) {
  return times(count, () => times(width, () => random.word()));
}

/** Each edge, and some random words. */
export function singles(random) {
  return [...edges.map((edge) => [edge]), ...randomRows(random, 6, 1)];
}

/** Each edge with each, and some random words. */
export function pairs(random) {
  const crossed = edges.flatMap((left) => edges.map((right) => [left, right]));
  return [...crossed, ...randomRows(random, 30, 2)];
}

/** The least, the greatest and a random value of a field. */
export function signedField(random, width) {
  const half = 1n << BigInt(width - 1);
  return [-half, half - 1n, random.signed(width)];
}

export function unsignedField(random, width) {
  return [0n, (1n << BigInt(width)) - 1n, random.unsigned(width)];
}
