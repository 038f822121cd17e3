import { describe, expect, it } from "vitest";
import { exponential, formats, fromNumber, saturating } from "../src/index.ts";
import {
  ladders,
  modelled,
  numbersOf,
  roundings,
  spreadOf,
} from "./ladders.ts";

/**
 * Math.exp is far more precise than these formats. But it gives 1, 0 or infinity for
 * powers that are only near them, and those are moved back to the proper side.
 */
function power(x) {
  if (x !== 0 && Math.abs(x) < 2 ** -40) return 1 + Math.sign(x) * 2 ** -40;
  return Math.exp(Math.min(Math.max(x, -700), 700));
}

describe.each(["e4m3", "e5m2", "fp16", "bf16"])("every power in %s", (name) => {
  it.each(roundings)("is rounded %s", (rounding) => {
    const ladder = ladders[name];
    const wrong = spreadOf(numbersOf(ladder)).filter(
      ([a, x]) =>
        exponential(formats[name], a, rounding) !==
        modelled(ladder, power(x), rounding),
    );

    expect(wrong).toEqual([]);
  });
});

// From Python's decimal module at 120 digits: x, the pattern below e^x, and the nearer neighbour.
// biome-ignore format: a table
const wide = [
  ["fp64", 0x3ff0000000000000n, 0x4005bf0a8b145769n, "below"], // 1
  ["fp64", 0xbff0000000000000n, 0x3fd78b56362cef37n, "above"], // -1
  ["fp64", 0x3fe0000000000000n, 0x3ffa61298e1e069bn, "above"], // 0.5
  ["fp64", 0x3fe62e42fefa39efn, 0x3fffffffffffffffn, "above"], // 0.6931472
  ["fp64", 0x4024000000000000n, 0x40d5829dcf95055fn, "above"], // 10
  ["fp64", 0xc042a00000000000n, 0x3c93278bcd70e980n, "above"], // -37.25
  ["fp64", 0x40862e3d70a3d70an, 0x7fefe9ce5c4c52b4n, "below"], // 709.78
  ["fp64", 0xc086240000000000n, 0x000e6cf6d08897abn, "above"], // -708.5
  ["fp64", 0xc08748cccccccccdn, 0x0000000000000000n, "above"], // -745.1
  ["fp64", 0x3ca0000000000000n, 0x3ff0000000000000n, "above"], // 1.110223e-16
  ["fp64", 0xbc90000000000000n, 0x3fefffffffffffffn, "above"], // -5.551115e-17
  ["fp64", 0x39b4484bfeebc2a0n, 0x3ff0000000000000n, "below"], // 1e-30
  ["fp64", 0x405edd2f1a9fbe77n, 0x4b11428e1cbc0143n, "below"], // 123.456
  ["fp32", 0x3f800000n, 0x402df854n, "below"], // 1
  ["fp32", 0xbf800000n, 0x3ebc5ab1n, "above"], // -1
  ["fp32", 0x42b170a4n, 0x7f7f4647n, "above"], // 88.72
  ["fp32", 0xc2aecccdn, 0x0078213fn, "above"], // -87.4
  ["fp32", 0xc2cfcccdn, 0x00000000n, "above"], // -103.9
  ["fp32", 0x33800000n, 0x3f800000n, "above"], // 5.960464e-08
  ["fp32", 0xb3000000n, 0x3f7fffffn, "above"], // -2.980232e-08
  ["fp32", 0x3f317218n, 0x40000000n, "below"], // 0.6931472
];

it.each(wide)(
  "brackets the power of the %s pattern %s",
  (name, a, below, nearer) => {
    const format = formats[name];

    expect(exponential(format, a, "down")).toBe(below);
    expect(exponential(format, a, "up")).toBe(below + 1n);
    expect(exponential(format, a)).toBe(
      nearer === "below" ? below : below + 1n,
    );
  },
);

describe.each(["fp32", "fp64"])("the ends of %s", (name) => {
  const format = formats[name];
  const at = (x, rounding, to = format) =>
    exponential(to, fromNumber(format, x), rounding);

  it.each(roundings)("are exact when rounding %s", (rounding) => {
    const results = [-Infinity, -0, 0, Infinity, NaN].map((x) =>
      at(x, rounding),
    );

    expect(results).toEqual(
      [0, 1, 1, Infinity, NaN].map((x) => fromNumber(format, x)),
    );
  });

  it.each([746, 2047, 1e30])("overflow and underflow at ±%d", (x) => {
    expect(at(x)).toBe(format.infinity);
    expect(at(x, "towardZero")).toBe(format.largest);
    expect(at(x, "nearestEven", saturating(format))).toBe(format.largest);
    expect(at(-x)).toBe(0n);
    expect(at(-x, "up")).toBe(1n);
  });
});

it("brackets the power of the least double", () => {
  const one = fromNumber(formats.fp64, 1);

  expect(exponential(formats.fp64, 1n, "down")).toBe(one);
  expect(exponential(formats.fp64, 1n, "up")).toBe(one + 1n);
});
