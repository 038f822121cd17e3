import { describe, expect, it } from "vitest";
import {
  absolute,
  add,
  compare,
  convert,
  divide,
  formats,
  fromInteger,
  fromNumber,
  fusedMultiplyAdd,
  isNotANumber,
  maximum,
  minimum,
  multiply,
  negate,
  toInteger,
  toNumber,
} from "../src/index.ts";

const { fp64, fp32, e4m3 } = formats;
const double = (x) => fromNumber(fp64, x);

describe("NaN", () => {
  it.each([
    ["fp64", 0x7ff8_0000_0000_0000n],
    ["fp32", 0x7fc0_0000n],
    ["fp16", 0x7e00n],
    ["bf16", 0x7fc0n],
    ["e4m3", 0x7fn],
  ])("loses its sign and payload in %s arithmetic", (name, canonical) => {
    const format = formats[name];

    expect(format.quietNaN).toBe(canonical);
    expect(add(format, -1n, 0n)).toBe(canonical);
    expect(maximum(format, -1n, -1n)).toBe(canonical);
    expect(convert(fp32, format, 0xff80_0001n)).toBe(canonical);
  });

  it("keeps its payload when only the sign changes", () => {
    expect(negate(fp32, 0x7f80_0001n)).toBe(0xff80_0001n);
    expect(absolute(fp32, 0xff80_0001n)).toBe(0x7f80_0001n);
  });

  it("has two patterns in e4m3, and takes the place of infinity", () => {
    const patterns = Array.from({ length: 256 }, (_, n) => BigInt(n));

    expect(patterns.filter((a) => isNotANumber(e4m3, a))).toEqual([127n, 255n]);
    expect(convert(fp64, e4m3, double(-Infinity), "towardZero")).toBe(0x7fn);
  });
});

it("ignores bits above the format's width", () => {
  const one = 0xffff_ffff_3f80_0000n;

  expect(add(fp32, one, one)).toBe(0x4000_0000n);
  expect(negate(fp32, one)).toBe(0xbf80_0000n);
  expect(absolute(fp32, one)).toBe(0x3f80_0000n);
  expect(minimum(fp32, one, 0x4000_0000n)).toBe(0x3f80_0000n);
  expect(compare(fp32, one, 0x3f80_0000n)).toBe("equal");
});

describe("directed rounding", () => {
  it("brackets a third", () => {
    const third = (rounding) => divide(fp64, double(1), double(3), rounding);

    expect(third("down")).toBe(0x3fd5_5555_5555_5555n);
    expect(third("up")).toBe(0x3fd5_5555_5555_5556n);
  });

  it("overflows to infinity only when it rounds away from zero", () => {
    const huge = (rounding) => fromInteger(fp32, -(2n ** 200n), rounding);

    expect(huge("down")).toBe(0xff80_0000n);
    expect(huge("up")).toBe(0xff7f_ffffn);
    expect(huge("towardZero")).toBe(0xff7f_ffffn);
  });

  it("keeps the least subnormal when it rounds away from zero", () => {
    expect(multiply(fp64, 1n, 1n, "up")).toBe(1n);
    expect(multiply(fp64, 1n, 1n, "down")).toBe(0n);
  });
});

describe("fused multiply-add", () => {
  const fused = (...operands) =>
    toNumber(fp64, fusedMultiplyAdd(fp64, ...operands.map(double)));

  it("keeps the low half of the product", () => {
    expect(fused(1 + 2 ** -52, 1 - 2 ** -52, -1)).toBe(-(2 ** -104));
  });

  it("lets the least addend break a tie", () => {
    // The product is 1.5 + 1.5 units in the last place.
    expect(fused(1.5, 1 + 2 ** -52, 0)).toBe(1.5 + 2 ** -51);
    expect(fused(1.5, 1 + 2 ** -52, -Number.MIN_VALUE)).toBe(1.5 + 2 ** -52);
  });

  it("does not overflow in the product", () => {
    expect(fused(2 ** 1023, 2, -(2 ** 1023))).toBe(2 ** 1023);
    expect(fused(2 ** 1023, 2, -Infinity)).toBe(-Infinity);
  });

  it("has no value for 0 · ∞ or ∞ − ∞", () => {
    expect(fused(0, Infinity, 1)).toBeNaN();
    expect(fused(1, Infinity, -Infinity)).toBeNaN();
  });
});

describe("integers", () => {
  it("round once on the way to a single", () => {
    // By way of a double, the last 1 would be lost and leave a tie.
    expect(fromInteger(fp32, 2n ** 60n + 2n ** 36n + 1n)).toBe(0x5d80_0001n);
  });

  it.each([
    ["nearestEven", [-2n, 0n, 0n, 2n, 2n, 3n]],
    ["nearestAway", [-3n, 0n, 1n, 2n, 3n, 3n]],
    ["towardZero", [-2n, 0n, 0n, 1n, 2n, 2n]],
    ["down", [-3n, -1n, 0n, 1n, 2n, 2n]],
    ["up", [-2n, 0n, 1n, 2n, 3n, 3n]],
  ])("come from rounding %s", (rounding, expected) => {
    const results = [-2.5, -0.25, 0.5, 1.5, 2.5, 2.75].map((x) =>
      toInteger(fp64, double(x), { bits: 32, signed: true }, rounding),
    );

    expect(results).toEqual(expected);
  });

  it.each([
    [127.5, 8, true, 127n],
    [-129, 8, true, -128n],
    [-1, 8, false, 0n],
    [2 ** 63, 64, true, 2n ** 63n - 1n],
    [2 ** 63, 64, false, 2n ** 63n],
    [Infinity, 16, false, 65535n],
    [-Infinity, 16, true, -32768n],
    [NaN, 32, true, 2n ** 31n - 1n],
  ])("hold %d in %i bits, signed %s, as %s", (x, bits, signed, expected) => {
    expect(toInteger(fp64, double(x), { bits, signed })).toBe(expected);
  });
});
