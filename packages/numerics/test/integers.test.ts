import { describe, expect, it } from "vitest";
import {
  formats,
  fromInteger,
  fromNumber,
  saturating,
  storageFormats,
  toInteger,
} from "../src/index.ts";
import { ladders, modelled, numbersOf, roundings } from "./ladders.ts";

const all = { ...formats, ...storageFormats };

/** From the manual's overview of the types. */
// biome-ignore format: a table
const types = [
  { bits: 4,  signed: true,  least: -8n,          greatest: 7n },
  { bits: 8,  signed: true,  least: -128n,        greatest: 127n },
  { bits: 16, signed: true,  least: -32768n,      greatest: 32767n },
  { bits: 32, signed: true,  least: -(2n ** 31n), greatest: 2n ** 31n - 1n },
  { bits: 64, signed: true,  least: -(2n ** 63n), greatest: 2n ** 63n - 1n },
  { bits: 4,  signed: false, least: 0n,           greatest: 15n },
  { bits: 8,  signed: false, least: 0n,           greatest: 255n },
  { bits: 16, signed: false, least: 0n,           greatest: 65535n },
  { bits: 32, signed: false, least: 0n,           greatest: 2n ** 32n - 1n },
  { bits: 64, signed: false, least: 0n,           greatest: 2n ** 64n - 1n },
];

function whole(x, rounding) {
  const [down, up] = [Math.floor(x), Math.ceil(x)];
  const [even, odd] = down % 2 ? [up, down] : [down, up];
  const nearest = (tie) =>
    x === down + 0.5 && x !== down ? tie : Math.round(x);

  return BigInt(
    {
      nearestEven: nearest(even),
      nearestAway: nearest(x < 0 ? down : up),
      nearestUp: nearest(up),
      towardZero: Math.trunc(x),
      down,
      up,
      toOdd: odd,
    }[rounding],
  );
}

function clamped(n, { least, greatest }) {
  if (n < least) return least;
  if (n > greatest) return greatest;
  return n;
}

describe.each(Object.entries(ladders))("%s", (name, ladder) => {
  const format = all[name];
  const numbers = numbersOf(ladder);
  // The numbers of a 16-bit format take turns at the integer types.
  const typesFor = (index) =>
    numbers.length > 256 ? [types[(index >> 1) % types.length]] : types;

  it.each(roundings)("becomes an integer, rounding %s", (rounding) => {
    const wrong = numbers.filter(([a, x], index) =>
      typesFor(index).some(
        (type) =>
          toInteger(format, a, type, rounding) !==
          clamped(whole(x, rounding), type),
      ),
    );

    expect(wrong).toEqual([]);
  });

  it.each(roundings)("comes from an integer, rounding %s", (rounding) => {
    const eightBits = Array.from({ length: 384 }, (_, n) => n - 128);
    const ends = [15, 16, 31, 32].flatMap((n) => [2 ** n - 1, -(2 ** n)]);
    const integers = [...eightBits, ...ends, 2 ** 63, -(2 ** 63)].filter(
      (n) => ladder.sign || n > 0,
    );

    for (const saturates of [false, true]) {
      const to = saturates ? saturating(format) : format;

      expect(integers.map((n) => fromInteger(to, BigInt(n), rounding))).toEqual(
        integers.map((n) => modelled(ladder, n, rounding, saturates)),
      );
    }
  });
});

describe.each(types)("$bits bits, signed $signed", (type) => {
  const from = (x, rounding) =>
    toInteger(formats.fp64, fromNumber(formats.fp64, x), type, rounding);

  it.each(roundings)("clamp after rounding %s", (rounding) => {
    const values = [type.least, type.greatest].flatMap((end) =>
      [-4096, -1, -0.75, -0.5, -0.25, 0, 0.25, 0.5, 0.75, 1].map(
        (step) => Number(end) + step,
      ),
    );

    expect(values.map((x) => from(x, rounding))).toEqual(
      values.map((x) => clamped(whole(x, rounding), type)),
    );
  });

  it("take infinities to their ends, and a NaN to the greatest", () => {
    expect([-Infinity, Infinity, NaN].map((x) => from(x))).toEqual([
      type.least,
      type.greatest,
      type.greatest,
    ]);
  });
});
