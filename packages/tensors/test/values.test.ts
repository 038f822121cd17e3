import { fromNumber, toNumber } from "@linx/numerics";
import { describe, expect, it } from "vitest";
import {
  bytesOf,
  compare,
  decode,
  elementTypes,
  indexText,
} from "../src/index.ts";

describe("data", () => {
  it.each([
    ["f16", [1, -2, 65504], [0x00, 0x3c, 0x00, 0xc0, 0xff, 0x7b]],
    ["bf16", [1, -Infinity], [0x80, 0x3f, 0x80, 0xff]],
    ["e4m3", [448, NaN], [0x7e, 0x7f]],
    ["e5m2", [1, Infinity], [0x3c, 0x7c]],
    ["e8m0", [1, 2 ** -127], [127, 0]],
    ["i16", [-2], [0xfe, 0xff]],
    ["u64", [2n ** 64n - 1n], Array(8).fill(0xff)],
  ])("of %s has the bits of its format", (type, values, bytes) => {
    expect([...bytesOf({ type, values })]).toEqual(bytes);
    const unaligned = Uint8Array.of(0, ...bytes).subarray(1);
    expect([...decode(type, unaligned)]).toEqual(values);
  });

  it.each(["f16", "bf16", "e4m3", "e5m2", "e8m0", "hif8"])(
    "of %s is rounded once, at and beside ties",
    (type) => {
      const { format, size } = elementTypes[type];
      const patterns = Array.from({ length: 256 }, (_, at) =>
        BigInt(size === 1 ? at : at * 251),
      );
      const values = patterns
        .map((at) => (toNumber(format, at) + toNumber(format, at + 1n)) / 2)
        .flatMap((tie) => [0, 1, -1].map((side) => tie * (1 + side * 2 ** -40)))
        .filter((x) =>
          Number.isFinite(toNumber(format, fromNumber(format, x))),
        );

      const { buffer } = bytesOf({ type, values });
      const stored = new (size === 1 ? Uint8Array : Uint16Array)(buffer);
      expect([...stored]).toEqual(
        values.map((x) => Number(fromNumber(format, x))),
      );
    },
  );

  it("rounds a long integer once, and makes a NaN canonical", () => {
    const [nan] = new Float64Array(BigInt64Array.of(-1n).buffer);
    const aboveTie = 2n ** 60n + 2n ** 36n + 1n;
    const { buffer } = bytesOf({ type: "f32", values: [aboveTie, nan] });
    expect([...new Uint32Array(buffer)]).toEqual([0x5d800001, 0x7fc00000]);
  });

  it("is only the part of a buffer that a typed array shows", () => {
    expect([...bytesOf(Int16Array.of(1, 2, 3).subarray(1, 2))]).toEqual([2, 0]);
  });

  // biome-ignore format: a table
  it.each([
    [{ type: "f16", shape: [2, 1], values: [0, 65520] }, "65520 at [1, 0] does not fit in f16"],
    [{ type: "f32", values: [1e39] },                    "1e+39 does not fit in f32"],
    [{ type: "f16", values: [2n ** 60n] },               "1152921504606846976 does not fit in f16"],
    [{ type: "e4m3", values: [Infinity] },               "Infinity does not fit in e4m3"],
    [{ type: "e8m0", values: [0] },                      "0 does not fit in e8m0"],
    [{ type: "u8", values: [-1] },                       "-1 does not fit in u8"],
    [{ type: "i32", values: [0.5] },                     "0.5 does not fit in i32"],
    [{ type: "i64", values: [NaN] },                     "NaN does not fit in i64"],
    [{ type: "f32", values: [[1, 2]] },                  "`values[0]` is not a number"],
    [{ type: "f32", shape: [2, 2], values: [1] },        "the shape 2x2 has 4 elements, and the data has 1"],
    [{ type: "f32", shape: [-1], values: [1] },          "a shape is a list of lengths"],
    [{ type: "f32", bytes: new Uint8Array(5) },          "5 bytes are no whole number of f32"],
    [{ type: "fp16", values: [1] },                      "there is no type `fp16`"],
    [{ values: [1] },                                    "the values have no `type`"],
    [[1, 2],                                             "the data is no typed array"],
    [undefined,                                          "the data is no typed array"],
  ])("is refused: %o", (data, message) => {
    expect(() => bytesOf(data)).toThrow(message);
  });
});

describe("a comparison", () => {
  const exact = { rtol: 0, atol: 0 };
  const loose = { rtol: 1e300, atol: 1e300 };

  // biome-ignore format: a table
  it.each([
    ["f64", 10,            8,             { rtol: 0.125, atol: 1 }, true],
    ["f64", 10.001,        8,             { rtol: 0.125, atol: 1 }, false],
    ["f64", 1,             2,             { rtol: 0.5, atol: 0 },   true],
    ["f64", 2,             1,             { rtol: 0.5, atol: 0 },   false],
    ["f32", 0,             -0,            exact, true],
    ["f32", NaN,           NaN,           exact, true],
    ["f32", NaN,           1,             loose, false],
    ["f32", 1,             NaN,           loose, false],
    ["f32", Infinity,      Infinity,      exact, true],
    ["f32", -Infinity,     Infinity,      loose, false],
    ["f32", 1,             Infinity,      loose, false],
    ["f16", Infinity,      1e6,           exact, false],
    ["f16", 1638 / 16384,  0.1,           exact, true],
    ["f16", 1639 / 16384,  0.1,           exact, false],
    ["i32", 2,             2.25,          exact, false],
    ["i32", 2,             2n,            exact, true],
    ["i64", 2n ** 62n + 1n, 2n ** 62n,    exact, false],
    ["i64", 2n ** 62n + 1n, 2 ** 62,      exact, false],
    ["i64", 2n ** 62n + 1n, 2n ** 62n,    { rtol: 0, atol: 1 }, true],
  ])("as %s of %s with %s at %o passes: %s", (type, actual, expected, tolerance, passes) => {
    expect(!compare(type, [actual], [expected], tolerance)).toBe(passes);
  });

  it("counts the mismatches, and finds the first and the worst", () => {
    expect(compare("f32", [0, 1, -5, 5, 2], [0, 0, 0, 0, 0], exact)).toEqual({
      count: 4,
      first: { position: 1, actual: 1, expected: 0, distance: 1 },
      worst: { position: 2, actual: -5, expected: 0, distance: 5 },
    });
    expect(compare("f32", [1e30, NaN], [0, 0], exact).worst.position).toBe(1);
  });

  it("names an element by its row-major index", () => {
    expect(indexText([2, 3, 4], 1 * 12 + 2 * 4 + 3)).toBe("[1, 2, 3]");
    expect(indexText([], 0)).toBe("");
  });
});
