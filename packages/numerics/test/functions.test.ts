import { everyNth } from "@linx/test-support/sizes";
import { describe, expect, it } from "vitest";
import {
  flooredRemainder,
  formats,
  fromNumber,
  logarithm,
  reciprocalSquareRoot,
  saturating,
  toNumber,
  truncatedRemainder,
} from "../src/index.ts";
import * as model from "./fixed-point.ts";
import {
  ladders,
  modelled,
  numbersOf,
  roundings,
  spreadOf,
} from "./ladders.ts";

describe.each(["e4m3", "e5m2", "fp16", "bf16"])("every positive %s", (name) => {
  const [format, ladder] = [formats[name], ladders[name]];

  it.each([
    ["logarithm", logarithm, model.log],
    ["reciprocal root", reciprocalSquareRoot, model.rsqrt],
  ])("has its %s in each rounding", (_, operation, exact) => {
    const wrong = spreadOf(numbersOf(ladder)).filter(([a, x]) => {
      if (x <= 0) return false;

      const y = model.approximate(exact(model.fixed(x)));
      return roundings.some(
        (rounding) =>
          operation(format, a, rounding) !== modelled(ladder, y, rounding),
      );
    });

    expect(wrong).toEqual([]);
  });
});

describe.each([
  ["e4m3", 1, 1],
  ["e5m2", 1, 1],
  ["fp16", 499, 503],
  ["bf16", 499, 503],
])("remainders in %s", (name, ...strides) => {
  const [format, ladder] = [formats[name], ladders[name]];
  const [dividends, divisors] = strides.map((stride) =>
    numbersOf(ladder)
      .filter(([, x], index) => x !== 0 && index % stride === 0)
      .map(([a, x]) => ({ a, x, exact: model.fixed(x) })),
  );

  // A zero takes its sign from an operand. No double holds every sum of two bf16s, but
  // the nearest double rounds to nearest as the sum does.
  it.each([
    ["truncate", truncatedRemainder, model.truncatedRest, (x) => x],
    ["floor", flooredRemainder, model.flooredRest, (_, y) => y],
  ])("%s the quotient", (_, operation, rest, signer) => {
    const wrong = everyNth(15, dividends).flatMap((p) =>
      divisors
        .filter((q) => {
          const x =
            model.approximate(rest(p.exact, q.exact)) || 0 * signer(p.x, q.x);
          return (
            operation(format, p.a, q.a) !== modelled(ladder, x, "nearestEven")
          );
        })
        .map((q) => [p.x, q.x]),
    );

    expect(wrong).toEqual([]);
  });
});

// From IEEE 754 §9.2.1, C's Annex F and Python's float type.
// biome-ignore format: a table
const special = [
  [logarithm, [1], 0], [logarithm, [0], -Infinity], [logarithm, [-0], -Infinity],
  [logarithm, [Infinity], Infinity], [logarithm, [-Infinity], NaN],
  [logarithm, [-1], NaN], [logarithm, [NaN], NaN],

  [reciprocalSquareRoot, [0], Infinity], [reciprocalSquareRoot, [-0], -Infinity],
  [reciprocalSquareRoot, [Infinity], 0], [reciprocalSquareRoot, [-Infinity], NaN],
  [reciprocalSquareRoot, [-1], NaN], [reciprocalSquareRoot, [NaN], NaN],

  [truncatedRemainder, [-4, 2], -0], [truncatedRemainder, [4, -2], 0], [truncatedRemainder, [-0, 2], -0],
  [truncatedRemainder, [1, 0], NaN], [truncatedRemainder, [Infinity, 1], NaN],
  [truncatedRemainder, [-1, Infinity], -1], [truncatedRemainder, [NaN, 1], NaN], [truncatedRemainder, [0, NaN], NaN],

  [flooredRemainder, [-4, 2], 0], [flooredRemainder, [4, -2], -0], [flooredRemainder, [-0, 2], 0],
  [flooredRemainder, [1, -0], NaN], [flooredRemainder, [Infinity, -1], NaN],
  [flooredRemainder, [1, Infinity], 1], [flooredRemainder, [-1, Infinity], Infinity],
  [flooredRemainder, [0, -Infinity], -0], [flooredRemainder, [NaN, -1], NaN], [flooredRemainder, [-1, NaN], NaN],
];

describe.each(["fp64", "fp32", "hf32", "tf32", "fp16", "bf16", "e5m2"])(
  "special operands in %s",
  (name) => {
    const format = formats[name];

    it.each(roundings)("give exact results when rounding %s", (rounding) => {
      const results = special.map(([operation, operands]) =>
        toNumber(
          format,
          operation(
            format,
            ...operands.map((x) => fromNumber(format, x)),
            rounding,
          ),
        ),
      );

      expect(results).toEqual(special.map(([, , expected]) => expected));
    });
  },
);

it("gives e4m3 a NaN for an infinite result, or its end if it saturates", () => {
  const { e4m3 } = formats;

  expect(logarithm(e4m3, 0n)).toBe(0x7fn);
  expect(logarithm(saturating(e4m3), 0n)).toBe(0xfen);
  expect(reciprocalSquareRoot(e4m3, 0n)).toBe(0x7fn);
  expect(reciprocalSquareRoot(saturating(e4m3), 0n)).toBe(0x7en);
});
