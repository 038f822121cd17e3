import { describe, expect, it } from "vitest";
import {
  add,
  classify,
  convert,
  divide,
  formats,
  fusedMultiplyAdd,
  multiply,
  saturating,
  squareRoot,
  storageFormats,
  toNumber,
} from "../src/index.ts";
import { ladders, modelled, numbersOf, roundings } from "./ladders.ts";

const all = { ...formats, ...storageFormats };

const bitsOf = (x) => new BigUint64Array(Float64Array.of(x).buffer)[0];

describe.each(Object.entries(ladders))("%s", (name, ladder) => {
  const format = all[name];
  const { rungs, sign } = ladder;

  it("gives each finite pattern its value", () => {
    const wrong = numbersOf(ladder).filter(
      ([pattern, x]) => !Object.is(toNumber(format, pattern), x),
    );

    expect(wrong).toEqual([]);
  });

  // Rounding can only change at a rung or a midpoint, so these stand for all numbers.
  const gaps = rungs.slice(1).map(({ value: above }, index) => {
    const { value } = rungs[index];
    const middle = (value + above) / 2;
    return [value, middle * (1 - 2 ** -50), middle, middle * (1 + 2 ** -50)];
  });
  const extremes = [1e-300, rungs.at(-1).value, 1e300, Infinity, NaN];

  function misrounded(sizes, rounding, saturates) {
    const to = saturates ? saturating(format) : format;
    return sizes
      .flatMap((x) => (sign ? [x, -x] : [x]))
      .filter(
        (x) =>
          convert(formats.fp64, to, bitsOf(x), rounding) !==
          modelled(ladder, x, rounding, saturates),
      );
  }

  it.each(roundings)("rounds %s in every gap", (rounding) => {
    expect(misrounded([...gaps.flat(), ...extremes], rounding, false)).toEqual(
      [],
    );
  });

  it.each(roundings)("saturates when it rounds %s", (rounding) => {
    const sizes = [...gaps.slice(-3).flat(), ...extremes];

    expect(misrounded(sizes, rounding, true)).toEqual([]);
  });
});

describe.each(["fp16", "bf16"])("every %s", (name) => {
  it.each(["fp16", "bf16", "e4m3", "e5m2", "e2m1"].filter((to) => to !== name))(
    "converts to %s",
    (to) => {
      const wrong = numbersOf(ladders[name]).filter(
        ([a, x]) =>
          convert(formats[name], formats[to], a) !==
          modelled(ladders[to], x, "nearestEven"),
      );

      expect(wrong).toEqual([]);
    },
  );
});

describe.each(roundings)("arithmetic that rounds %s", (rounding) => {
  // The two forms differ only in the sign of a sum that cancels.
  const plus = (x, y) => (rounding === "down" ? -(-x - y) : x + y);

  describe.each([
    ["e4m3", 0xban],
    ["e5m2", 0xbdn],
  ])("in %s", (name, minusFiveQuarters) => {
    const [format, ladder] = [formats[name], ladders[name]];
    const operands = numbersOf(ladder);

    // Doubles hold these sums and products exactly, and the quotients and roots far
    // more closely than any of them comes to a rounding boundary that it is not on.
    it.each([
      ["adds", add, plus],
      ["multiplies", multiply, (x, y) => x * y],
      ["divides", divide, (x, y) => x / y],
      [
        "takes 1.25 from the product of",
        (format, a, b) =>
          fusedMultiplyAdd(format, a, b, minusFiveQuarters, rounding),
        (x, y) => plus(x * y, -1.25),
      ],
    ])("%s every pair", (_, operation, model) => {
      const wrong = operands.flatMap(([a, x]) =>
        operands
          .filter(
            ([b, y]) =>
              operation(format, a, b, rounding) !==
              modelled(ladder, model(x, y), rounding),
          )
          .map(([, y]) => [x, y]),
      );

      expect(wrong).toEqual([]);
    });
  });

  it.each(["e4m3", "e5m2", "fp16", "bf16"])(
    "takes every root in %s",
    (name) => {
      const wrong = numbersOf(ladders[name]).filter(
        ([a, x]) =>
          squareRoot(formats[name], a, rounding) !==
          modelled(ladders[name], Math.sqrt(x), rounding),
      );

      expect(wrong).toEqual([]);
    },
  );
});

// Each number meets a different partner, and doubles are again precise enough.
describe.each(["fp16", "bf16"])("every %s with a partner", (name) => {
  const ladder = ladders[name];
  const numbers = numbersOf(ladder);

  it.each([
    ["adds", add, (x, y) => x + y],
    ["multiplies", multiply, (x, y) => x * y],
    ["divides", divide, (x, y) => x / y],
  ])("%s", (_, operation, model) => {
    const wrong = numbers.filter(([a, x], index) => {
      const [b, y] = numbers[(index * 7919) % numbers.length];
      return (
        operation(formats[name], a, b) !==
        modelled(ladder, model(x, y), "nearestEven")
      );
    });

    expect(wrong).toEqual([]);
  });
});

it("saturates arithmetic, but keeps a NaN", () => {
  const [e4m3, fp16] = [saturating(formats.e4m3), saturating(formats.fp16)];

  expect(add(e4m3, 0x7en, 0x7en)).toBe(0x7en);
  expect(multiply(e4m3, 0xfen, 0x7en, "down")).toBe(0xfen);
  expect(divide(fp16, 0xbc00n, 0n)).toBe(0xfbffn);
  expect(divide(fp16, 0n, 0n)).toBe(0x7e00n);
});

it("reads the infinities and NaNs of hif8 and e8m0", () => {
  const { hif8, e8m0 } = storageFormats;

  expect([0x6fn, 0xefn, 0x80n].map((a) => toNumber(hif8, a))).toEqual([
    Infinity,
    -Infinity,
    NaN,
  ]);
  expect(toNumber(e8m0, 0xffn)).toBeNaN();
});

it.each([0, -0, -1, -Infinity])(
  "has no e8m0 for %d, unless it saturates",
  (x) => {
    const { e8m0 } = storageFormats;

    expect(convert(formats.fp64, e8m0, bitsOf(x))).toBe(0xffn);
    expect(convert(formats.fp64, saturating(e8m0), bitsOf(x))).toBe(0n);
  },
);

it.each([
  ["tf32", 0x2000n],
  ["hf32", 0x1000n],
])("keeps %s in the top bits of an fp32", (name, last) => {
  const [format, one] = [formats[name], 0x3f80_0000n];
  const narrowed = (a, to = format) => convert(formats.fp32, to, a);

  expect(narrowed(one + last / 2n)).toBe(one);
  expect(narrowed(one + last / 2n + 1n)).toBe(one + last);
  expect(narrowed(0x7f7f_ffffn)).toBe(0x7f80_0000n);
  expect(narrowed(0x7f7f_ffffn, saturating(format))).toBe(0x7f80_0000n - last);
  expect(convert(format, formats.fp32, one + last - 1n)).toBe(one);
});

it.each([
  ["e4m3", { zero: 2, subnormal: 14, normal: 238, quietNaN: 2 }],
  [
    "e5m2",
    {
      zero: 2,
      subnormal: 6,
      normal: 240,
      infinite: 2,
      signallingNaN: 2,
      quietNaN: 4,
    },
  ],
])("sorts the patterns of %s into classes", (name, expected) => {
  const counts = {};
  for (let a = 0n; a < 256n; a++) {
    const kind = classify(formats[name], a);
    counts[kind] = (counts[kind] ?? 0) + 1;
  }

  expect(counts).toEqual(expected);
});
