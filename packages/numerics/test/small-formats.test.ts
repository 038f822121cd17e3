import { describe, expect, it } from "vitest";
import {
  add,
  divide,
  formats,
  fromNumber,
  fusedMultiplyAdd,
  multiply,
  squareRoot,
  toNumber,
} from "../src/index.ts";

const roundings = ["nearestEven", "towardZero", "down", "up", "nearestAway"];

/**
 * The value of each positive pattern by the manual's formulas, up to and including
 * the first that is not finite, which stands for "too large".
 */
function ladder(fractionBits, bias, largest) {
  return Array.from({ length: largest + 2 }, (_, pattern) => {
    const exponent = pattern >> fractionBits;
    const fraction = (pattern / 2 ** fractionBits) % 1;
    return exponent === 0
      ? fraction * 2 ** (1 - bias)
      : (1 + fraction) * 2 ** (exponent - bias);
  });
}

const ladders = {
  e4m3: ladder(3, 7, 0x7e),
  fp16: ladder(10, 15, 0x7bff),
  bf16: ladder(7, 127, 0x7f7f),
};

describe.each(Object.entries(ladders))("%s", (name, values) => {
  const format = formats[name];

  it("gives each finite pattern its value, and back", () => {
    const wrong = values.slice(0, -1).filter((x, index) => {
      const pattern = BigInt(index);
      return (
        toNumber(format, pattern) !== x || fromNumber(format, x) !== pattern
      );
    });

    expect(wrong).toEqual([]);
  });

  it("turns to the next pattern at each midpoint, with ties to even", () => {
    const wrong = values.slice(0, -1).filter((x, index) => {
      const middle = (x + values[index + 1]) / 2;
      const below = BigInt(index);
      return (
        fromNumber(format, middle * (1 - 2 ** -50)) !== below ||
        fromNumber(format, middle) !== below + (below % 2n) ||
        fromNumber(format, middle * (1 + 2 ** -50)) !== below + 1n
      );
    });

    expect(wrong).toEqual([]);
  });
});

describe.each(roundings)("e4m3 arithmetic, rounding %s", (rounding) => {
  const { e4m3 } = formats;
  const values = ladders.e4m3;
  const nan = 0x7f;
  const operands = values.slice(0, nan).flatMap((x, pattern) => [
    [BigInt(pattern), x],
    [BigInt(pattern | 0x80), -x],
  ]);

  /** Chooses between the two patterns that bracket a magnitude. */
  function search(size, negative) {
    const below = values.slice(0, nan).findLastIndex((x) => x <= size);
    if (values[below] === size) return below;

    const above = below + 1;
    const middle = (values[below] + values[above]) / 2;
    const nearest = size < middle ? below : above;

    return {
      nearestEven: size === middle && below % 2 === 0 ? below : nearest,
      nearestAway: nearest,
      towardZero: below,
      down: negative ? above : below,
      up: negative ? below : above,
    }[rounding];
  }

  function expected(x) {
    const negative = x < 0 || Object.is(x, -0);
    const found = Number.isFinite(x) ? search(Math.abs(x), negative) : nan;
    return BigInt(negative && found !== nan ? found | 0x80 : found);
  }

  // The two forms differ only in the sign of a sum that cancels.
  const plus = (x, y) => (rounding === "down" ? -(-x - y) : x + y);

  // Doubles hold these sums and products exactly, and the quotients and roots far
  // more closely than any of them comes to a rounding boundary that it is not on.
  it.each([
    ["adds", add, plus],
    ["multiplies", multiply, (x, y) => x * y],
    ["divides", divide, (x, y) => x / y],
    [
      "takes 1.125 from the product of",
      (format, a, b) => fusedMultiplyAdd(format, a, b, 0xb9n, rounding),
      (x, y) => plus(x * y, -1.125),
    ],
  ])("%s every pair", { timeout: 60_000 }, (_, operation, model) => {
    const wrong = operands.flatMap(([a, x]) =>
      operands
        .filter(
          ([b, y]) => operation(e4m3, a, b, rounding) !== expected(model(x, y)),
        )
        .map(([, y]) => [x, y]),
    );

    expect(wrong).toEqual([]);
  });

  it("takes every root", () => {
    expect(operands.map(([a]) => squareRoot(e4m3, a, rounding))).toEqual(
      operands.map(([, x]) => expected(Math.sqrt(x))),
    );
  });
});
