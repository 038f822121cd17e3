import { caseCount } from "@linx/test-support/sizes";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import {
  absolute,
  add,
  classify,
  compare,
  convert,
  divide,
  exponential,
  extremes,
  flooredRemainder,
  formats,
  fromInteger,
  fromNumber,
  fusedMultiplyAdd,
  logarithm,
  maximum,
  minimum,
  multiply,
  negate,
  reciprocalSquareRoot,
  saturating,
  squareRoot,
  subtract,
  toNumber,
  truncatedRemainder,
} from "../src/index.ts";
import * as model from "./fixed-point.ts";
import { roundings } from "./ladders.ts";

describe.each(Object.entries(model.layouts))("%s", (name, layout) => {
  const format = formats[name];
  const count = model.countOf(layout);
  const binade = 1n << layout.fraction;
  const unity = (count - binade) / 2n;

  // Magnitudes by their place in order: the edges, any at all, and those near 1.
  const edges = [
    1n,
    2n,
    binade - 1n,
    binade,
    unity - 1n,
    unity,
    unity + 1n,
    count - 1n,
  ];
  const sample = (min, max) =>
    fc.sample(fc.noBias(fc.bigInt({ min, max })), {
      seed: 1,
      numRuns: caseCount(8, 40),
    });
  const places = [
    ...edges,
    ...sample(1n, count - 1n),
    ...sample(unity - 4n * binade, unity + 4n * binade),
  ];

  const positives = places.map((n) => [
    model.patternAt(layout, n, false),
    model.sizeAt(layout, n),
  ]);
  const numbers = places.flatMap((n, at) => [
    positives[at],
    [model.patternAt(layout, n, true), -model.sizeAt(layout, n)],
  ]);

  /** The modes in which `compute` does not give x. A zero may have either sign. */
  function misrounded(x, compute) {
    const expected = model.rounderOf(layout, x);
    return [format, saturating(format)].flatMap((to) =>
      roundings.filter((rounding) => {
        const result = compute(to, rounding);
        if (x === 0n) return absolute(format, result) !== 0n;
        return result !== expected(rounding, to.saturates);
      }),
    );
  }

  it("gives each pattern its value", () => {
    const wrong = numbers.filter(
      ([a, x]) => model.fixed(toNumber(format, a)) !== x,
    );

    expect(wrong).toEqual([]);
  });

  it("knows its extremes", () => {
    expect(extremes(format)).toEqual({
      least: model.patternAt(layout, count - 1n, true),
      greatest: model.patternAt(layout, count - 1n, false),
    });
  });

  it("rounds at and beside midpoints", () => {
    const wrong = [0n, ...places].flatMap((n) => {
      const middle =
        (model.sizeAt(layout, n) + model.sizeAt(layout, n + 1n)) / 2n;
      // The source must be finer than the format: an integer, or else a double.
      const isWhole = middle % model.one === 0n;
      if (!isWhole && name === "fp64") return [];

      const step = isWhole
        ? model.one
        : model.fixed(model.approximate(middle) * 2 ** -24);
      return [middle - step, middle, middle + step]
        .flatMap((x) => [x, -x])
        .flatMap((x) =>
          misrounded(x, (to, rounding) =>
            isWhole
              ? fromInteger(to, x / model.one, rounding)
              : convert(
                  formats.fp64,
                  to,
                  model.rounderOf(model.layouts.fp64, x)("nearestEven"),
                  rounding,
                ),
          ).map((rounding) => [n, rounding]),
        );
    });

    expect(wrong).toEqual([]);
  });

  it.each([
    ["logarithms", logarithm, model.log],
    ["roots", squareRoot, model.sqrt],
    ["reciprocal roots", reciprocalSquareRoot, model.rsqrt],
  ])("rounds %s", (_, operation, exact) => {
    const wrong = positives.filter(
      ([a, x]) =>
        misrounded(exact(x), (to, rounding) => operation(to, a, rounding))
          .length > 0,
    );

    expect(wrong).toEqual([]);
  });

  it.each([
    ["sums", add, (x, y) => x + y],
    ["differences", subtract, (x, y) => x - y],
    ["products", multiply, model.product],
    ["quotients", divide, model.quotient],
    [
      "fused sums",
      (to, a, b, rounding) => fusedMultiplyAdd(to, a, b, a, rounding),
      (x, y) => model.product(x, y) + x,
    ],
    ["truncated remainders", truncatedRemainder, model.truncatedRest],
    ["floored remainders", flooredRemainder, model.flooredRest],
  ])("rounds %s", (_, operation, exact) => {
    const wrong = numbers.filter(([a, x], index) => {
      const [b, y] = numbers[(index * 37 + (index >> 1)) % numbers.length];
      return (
        misrounded(exact(x, y), (to, rounding) => operation(to, a, b, rounding))
          .length > 0
      );
    });

    expect(wrong).toEqual([]);
  });
});

// Doubles are far more precise than these formats.
it.each(["fp32", "hf32", "tf32"])("rounds powers in %s", (name) => {
  const format = formats[name];

  for (let x = -104.25; x < 90; x += 1.625) {
    const expected = model.rounderOf(
      model.layouts[name],
      model.fixed(Math.exp(x)),
    );

    expect(
      roundings.map((rounding) =>
        exponential(format, fromNumber(format, x), rounding),
      ),
    ).toEqual(roundings.map((rounding) => expected(rounding, false)));
  }
});

describe.each([
  ["tf32", 0x1fffn],
  ["hf32", 0x0fffn],
])("the bits below a %s", (name, low) => {
  const format = formats[name];
  const [one, two, infinity] = [1, 2, Infinity].map((x) =>
    fromNumber(formats.fp32, x),
  );

  it.each(roundings)("do not count when rounding %s", (rounding) => {
    expect(add(format, one | low, one | low, rounding)).toBe(two);
    expect(convert(format, formats.fp32, one | low, rounding)).toBe(one);
    expect(convert(format, formats.fp32, infinity | low, rounding)).toBe(
      infinity,
    );
  });

  it("do not count in comparisons and classes", () => {
    expect(compare(format, one | low, one)).toBe("equal");
    expect(compare(format, low, 0x8000_0000n)).toBe("equal");
    expect(
      [low, 0x007f_ffffn, 0x0080_0000n, infinity | low].map((a) =>
        classify(format, a),
      ),
    ).toEqual(["zero", "subnormal", "normal", "infinite"]);
  });

  it("are zero in every result", () => {
    expect(negate(format, one | low)).toBe(0xbf80_0000n);
    expect(absolute(format, 0xbf80_0000n | low)).toBe(one);
    expect(minimum(format, one | low, two | low)).toBe(one);
    expect(maximum(format, one | low, two | low)).toBe(two);
    expect(add(format, -1n, one)).toBe(0x7fc0_0000n);
  });
});
