import { caseCount, everyNth } from "@linx/test-support/sizes";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { dialects, runCalls } from "./programs.ts";

const edges = [0, -0, 1, -1.5, 2 ** 31, 2 ** 63, Infinity, -Infinity, NaN];

const double = {
  mode: "df",
  suffix: "",
  precision: 53,
  arbitrary: fc.oneof(fc.double(), fc.double({ min: 1, max: 1e6 })),
  round: (value) => value,
  encode: (value) => new BigInt64Array(Float64Array.of(value).buffer)[0],
  decode: (bits) => new Float64Array(BigInt64Array.of(bits).buffer)[0],
};

// A double has over twice the precision, so rounding its result again is exact.
const single = {
  mode: "sf",
  suffix: "f",
  precision: 24,
  arbitrary: fc.oneof(fc.float(), fc.float({ min: 1, max: 1e6 })),
  round: Math.fround,
  encode: (value) =>
    withNoise(new Uint32Array(Float32Array.of(value).buffer)[0]),
  decode: (bits) => new Float32Array(BigInt64Array.of(bits).buffer)[0],
};

/** The upper half of a register that holds 32 bits must not count. */
const withNoise = (word) =>
  0x5a5a_5a5a_0000_0000n | BigInt.asUintN(32, BigInt(word));

const sample = (arbitrary) =>
  fc.sample(arbitrary, { seed: 1, numRuns: caseCount(8, 40) });
const valuesOf = ({ arbitrary }) => [...edges, ...sample(arbitrary)];
const pairsOf = ({ arbitrary }) => [
  ...everyNth(
    7,
    edges.flatMap((left) => edges.map((right) => [left, right])),
  ),
  ...sample(fc.tuple(arbitrary, arbitrary)),
];

/** Rounds an integer to nearest, ties to even, in one step. */
function roundInteger(value, precision) {
  if (value < 0n) return -roundInteger(-value, precision);

  const unit = 1n << BigInt(Math.max(value.toString(2).length - precision, 0));
  const below = value / unit;
  const excess = 2n * (value % unit) - unit;
  const goesUp = excess > 0n || (excess === 0n && below % 2n === 1n);
  return Number((goesUp ? below + 1n : below) * unit);
}

// biome-ignore format: a table
const integers = [
  { mode: "si", signed: true,  bits: 32, min: -(2n ** 31n), max: 2n ** 31n - 1n },
  { mode: "si", signed: false, bits: 32, min: 0n,           max: 2n ** 32n - 1n },
  { mode: "di", signed: true,  bits: 64, min: -(2n ** 63n), max: 2n ** 63n - 1n },
  { mode: "di", signed: false, bits: 64, min: 0n,           max: 2n ** 64n - 1n },
];

describe.each(dialects)("in the %s dialect", (dialect) => {
  /** Runs cases of `[call, expected]`, and reads each result with `decode`. */
  function check(cases, decode) {
    const { results } = runCalls(
      dialect,
      cases.map(([call]) => call),
    );
    expect(cases.map(([call], at) => [call, decode(results[at])])).toEqual(
      cases,
    );
  }

  describe.each([double, single])("on $mode", (format) => {
    const { mode, suffix, encode, decode, round } = format;

    it("computes as JavaScript does", () => {
      const binary = pairsOf(format).flatMap(([a, b]) =>
        Object.entries({ add: a + b, sub: a - b, mul: a * b, div: a / b }).map(
          ([name, value]) => [
            [`__${name}${mode}3`, encode(a), encode(b)],
            round(value),
          ],
        ),
      );
      const unary = valuesOf(format).flatMap((a) => [
        [[`__neg${mode}2`, encode(a)], -a],
        [[`sqrt${suffix}`, encode(a)], round(Math.sqrt(a))],
        [[`fabs${suffix}`, encode(a)], Math.abs(a)],
      ]);
      check([...binary, ...unary], decode);
    });

    it("compares as JavaScript does, NaNs included", () => {
      const tests = {
        eq: (a, b) => a === b,
        ne: (a, b) => a !== b,
        lt: (a, b) => a < b,
        le: (a, b) => a <= b,
        gt: (a, b) => a > b,
        ge: (a, b) => a >= b,
      };
      const pairs = pairsOf(format);

      // A compiler makes the same test on the result and zero.
      for (const [name, test] of Object.entries(tests)) {
        check(
          pairs.map(([a, b]) => [
            [`__${name}${mode}2`, encode(a), encode(b)],
            test(a, b),
          ]),
          (result) => test(result, 0n),
        );
      }
      check(
        pairs.map(([a, b]) => [
          [`__unord${mode}2`, encode(a), encode(b)],
          Number.isNaN(a) || Number.isNaN(b),
        ]),
        Boolean,
      );
    });

    it.each(integers)(
      "converts to and from integers in $min to $max",
      (integer) => {
        const { signed, bits, min, max } = integer;
        const values = [min, max, 0n, ...sample(fc.bigInt({ min, max }))];

        check(
          values.map((value) => [
            [
              `__float${signed ? "" : "un"}${integer.mode}${mode}`,
              bits === 32 ? withNoise(value) : value,
            ],
            roundInteger(value, format.precision),
          ]),
          decode,
        );

        const inRange = [
          ...values.map((value) => round(Number(value))),
          ...valuesOf(format),
        ].filter(
          (value) => Math.trunc(value) >= min && Math.trunc(value) <= max,
        );
        check(
          inRange.map((value) => [
            [
              `__fix${signed ? "" : "uns"}${mode}${integer.mode}`,
              encode(value),
            ],
            BigInt.asIntN(bits, BigInt(Math.trunc(value))),
          ]),
          BigInt,
        );
      },
    );
  });

  it("converts between the two precisions", () => {
    check(
      valuesOf(single).map((a) => [["__extendsfdf2", single.encode(a)], a]),
      double.decode,
    );
    check(
      valuesOf(double).map((a) => [
        ["__truncdfsf2", double.encode(a)],
        Math.fround(a),
      ]),
      single.decode,
    );
  });
});
