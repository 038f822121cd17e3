import { everyNth } from "@linx/test-support/sizes";
import { describe, expect, it } from "vitest";
import {
  add,
  classify,
  convert,
  divide,
  extremes,
  formats,
  fusedMultiplyAdd,
  multiply,
  saturating,
  squareRoot,
  storageFormats,
  toNumber,
} from "../src/index.ts";
import {
  ladders,
  modelled,
  numbersOf,
  roundings,
  spreadOf,
} from "./ladders.ts";

const all = { ...formats, ...storageFormats };

const double = new DataView(new ArrayBuffer(8));

function bitsOf(x) {
  double.setFloat64(0, x);
  return double.getBigUint64(0);
}

describe.each(Object.entries(ladders))("%s", (name, ladder) => {
  const format = all[name];
  const { rungs, sign } = ladder;

  it("gives each finite pattern its value", () => {
    const wrong = numbersOf(ladder).filter(
      ([pattern, x]) => !Object.is(toNumber(format, pattern), x),
    );

    expect(wrong).toEqual([]);
  });

  it("reads each other pattern as an infinity or a NaN", () => {
    const finite = new Set(numbersOf(ladder).map(([a]) => Number(a)));
    const infinities = ladder.infinity
      ? { [ladder.infinity]: Infinity, [ladder.infinity | sign]: -Infinity }
      : {};
    const others = [...Array(sign ? 2 * sign : 256).keys()].filter(
      (a) => !finite.has(a),
    );

    expect(others.map((a) => toNumber(format, BigInt(a)))).toEqual(
      others.map((a) => infinities[a] ?? NaN),
    );
  });

  it("knows its extremes", () => {
    const sorted = numbersOf(ladder).sort(([, x], [, y]) => x - y);

    expect(extremes(format)).toEqual({
      least: sorted[0][0],
      greatest: sorted.at(-1)[0],
    });
  });

  // Rounding can only change at a rung or a midpoint, so these stand for all numbers.
  const gaps = rungs.slice(1).map(({ value: above }, index) => {
    const { value } = rungs[index];
    const middle = (value + above) / 2;
    return [value, middle * (1 - 2 ** -50), middle, middle * (1 + 2 ** -50)];
  });
  const ends = [1e-300, rungs.at(-1).value, 1e300, Infinity, NaN];
  const sizes = [...spreadOf(gaps).flat(), ...ends];

  function misrounded(rounding, saturates) {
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
    expect(misrounded(rounding, false)).toEqual([]);
  });

  it.each(roundings)("saturates when it rounds %s", (rounding) => {
    expect(misrounded(rounding, true)).toEqual([]);
  });

  // From a single, rounding to nearest even takes the way through doubles.
  it("rounds singles at and beside every midpoint", () => {
    const middles = Float32Array.from(spreadOf(gaps), ([, , middle]) => middle);
    const patterns = Uint32Array.from(
      [...new Uint32Array(middles.buffer)].flatMap((a) => [a - 1, a, a + 1]),
    );
    const values = new Float32Array(patterns.buffer);
    const wrong = patterns.filter(
      (a, index) =>
        convert(formats.fp32, format, BigInt(a)) !==
        modelled(ladder, values[index], "nearestEven"),
    );

    expect([...wrong]).toEqual([]);
  });
});

describe.each(["fp16", "bf16"])("every %s", (name) => {
  it.each(["fp16", "bf16", "e4m3", "e5m2", "e2m1"].filter((to) => to !== name))(
    "converts to %s",
    (to) => {
      const wrong = spreadOf(numbersOf(ladders[name])).filter(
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
      const wrong = everyNth(31, operands).flatMap(([a, x]) =>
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
      const wrong = spreadOf(numbersOf(ladders[name])).filter(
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
    const wrong = spreadOf(numbers).filter(([a, x], index) => {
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

it.each([0, -0, -1, -Infinity])(
  "has no e8m0 for %d, unless it saturates",
  (x) => {
    const { e8m0 } = storageFormats;

    expect(convert(formats.fp64, e8m0, bitsOf(x))).toBe(0xffn);
    expect(convert(formats.fp64, saturating(e8m0), bitsOf(x))).toBe(0n);
  },
);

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
