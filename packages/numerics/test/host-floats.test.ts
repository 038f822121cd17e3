import { caseCount } from "@linx/test-support/sizes";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import {
  add,
  compare,
  convert,
  divide,
  formats,
  fromInteger,
  fromNumber,
  maximum,
  minimum,
  multiply,
  squareRoot,
  subtract,
  toNumber,
} from "../src/index.ts";

const bitsOfDouble = (x) =>
  Number.isNaN(x)
    ? 0x7ff8_0000_0000_0000n
    : new BigUint64Array(Float64Array.of(x).buffer)[0];

const bitsOfSingle = (x) =>
  Number.isNaN(x)
    ? 0x7fc0_0000n
    : BigInt(new Uint32Array(Float32Array.of(x).buffer)[0]);

const check = (...parts) =>
  fc.assert(fc.property(...parts), { seed: 1, numRuns: caseCount(100, 1000) });

// A double has over twice a single's precision, so rounding these operations first
// to double and then to single gives the exactly rounded single.
describe.each([
  {
    name: "fp64",
    bits: bitsOfDouble,
    any: fc.double(),
    near: fc.double({ min: 1, max: 64 }),
    edges: [2 ** -1074, 2 ** -1022, 2 ** -53, 1 + 2 ** -52, Number.MAX_VALUE],
  },
  {
    name: "fp32",
    bits: bitsOfSingle,
    any: fc.float(),
    near: fc.float({ min: 1, max: 64 }),
    edges: [2 ** -149, 2 ** -126, 2 ** -24, 1 + 2 ** -23, 2 ** 128 - 2 ** 104],
  },
])("$name agrees with JavaScript", ({ name, bits, any, near, edges }) => {
  const format = formats[name];

  function agree(x, y) {
    const [a, b] = [bits(x), bits(y)];

    expect(add(format, a, b)).toBe(bits(x + y));
    expect(subtract(format, a, b)).toBe(bits(x - y));
    expect(multiply(format, a, b)).toBe(bits(x * y));
    expect(divide(format, a, b)).toBe(bits(x / y));
    expect(squareRoot(format, a)).toBe(bits(Math.sqrt(x)));
    expect(toNumber(format, a)).toBe(x);

    const ordering = compare(format, a, b);
    expect(ordering === "less").toBe(x < y);
    expect(ordering === "equal").toBe(x === y);
    expect(ordering === "greater").toBe(x > y);

    const numbers = [x, y].filter((n) => !Number.isNaN(n));
    if (numbers.length === 0) numbers.push(NaN);
    expect(minimum(format, a, b)).toBe(bits(Math.min(...numbers)));
    expect(maximum(format, a, b)).toBe(bits(Math.max(...numbers)));
  }

  it("on every pair of edge cases", () => {
    const positive = [0, 0.5, 1, 1.5, 2, 3, Infinity, NaN, ...edges];
    const values = positive.flatMap((x) => [x, -x]);

    for (const x of values) {
      for (const y of values) agree(x, y);
    }
  });

  it("on operands of any size", () => check(any, any, agree));

  it("on operands of like size", () => check(near, near, agree));

  it("on conversion from a double", () => {
    const singleRange = fc.double({ min: 2 ** -152, max: 2 ** 129 });

    check(fc.oneof(fc.double(), singleRange), (x) => {
      expect(convert(formats.fp64, format, bitsOfDouble(x))).toBe(bits(x));
      expect(fromNumber(format, -x)).toBe(bits(-x));
    });
  });
});

it("converts integers to doubles as Number() does", () => {
  check(fc.bigInt(), (n) => {
    expect(fromInteger(formats.fp64, n)).toBe(bitsOfDouble(Number(n)));
  });
});
