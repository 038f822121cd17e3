/** The SIMD builder against the interpreter's arithmetic, an operation at a time. */

import { builders, element, expression } from "@linx/isa";
import { convert, formats, fromNumber } from "@linx/numerics";
import { Random, times } from "@linx/test-support/random";
import { everyNth, sized } from "@linx/test-support/sizes";
import { describe, expect, test } from "vitest";
import { denseView } from "../../src/execute/tiles/views.ts";
import { InterpretedKernels } from "../../src/interpreter/tile-kernels.ts";
import { Host } from "../../src/jit/host.ts";
import { CompiledKernels } from "../../src/jit/tiles/kernels.ts";
import { Memory } from "../../src/state/memory.ts";

const { arithmetic, extend } = builders;

const room = 1 << 23;
const baseOf = (index) => 0x1000 + index * room;
const memory = new Memory(baseOf(4), { start: 0, end: 0 }, [], {});
const { buffer } = memory.wasm;
const reference = new InterpretedKernels(buffer);
const noFallback = { map: () => () => expect.fail("it is interpreted") };
const bases = Uint32Array.of(0);

function mappingOf(meaning, sources, columns, bits) {
  const shape = { rows: 1, columns };
  const view = (index) => denseView({ bits }, shape, baseOf(index));
  const views = times(sources, (at) => view(at + 1));
  return { shape, meaning, sources: views, target: view(0) };
}

/** Maps rows of operands, and the last few by scalar code. With `isNative`, a call to a helper is a failure. */
function expectExact(meaning, rows, isNative = true) {
  const all = [...rows, ...rows.slice(0, (7 - (rows.length % 4)) % 4)];
  const { length } = all;
  const at = (index) => new BigInt64Array(buffer, baseOf(index), length);
  for (const index of all[0].keys())
    at(index + 1).set(all.map((row) => row[index]));

  const mapping = mappingOf(meaning, all[0].length, length, 64);
  reference.map(mapping)(bases);
  const expected = at(0).slice();
  at(0).fill(-7n);

  const host = new Host(memory);
  if (isNative) host.addHelper = () => expect.fail("a helper is called");
  new CompiledKernels(host, noFallback, 0).map(mapping)(bases);

  const wrong = at(0).findIndex((value, index) => value !== expected[index]);
  const text = (results) =>
    wrong < 0
      ? []
      : [meaning, [...all[wrong], results[wrong]].map((x) => x.toString(16))];
  expect(text(at(0))).toEqual(text(expected));
}

// biome-ignore format: a line per sort
const modes = [
  "nearestEven", "nearestAway", "nearestUp",
  "towardZero", "down", "up", "toOdd",
];
const options = modes.flatMap((rounding) => [
  { rounding, saturate: false },
  { rounding, saturate: true },
]);
const floatTypes = Object.keys(formats);
const arithmeticTypes = floatTypes.slice(0, 8);
const integerTypes = [4, 8, 16, 32, 64].flatMap((bits) => [
  { bits, signed: false },
  { bits, signed: true },
]);
const samples = sized(150, 3000);

// biome-ignore format: a line per sort
const notable = [
  0, 0.5, 1, 1.5, 2.5, 7.5, 127.5, 255.5, 448, 464, 32767.5, 65504, 65520,
  2 ** 31, 2 ** 32, 2 ** 63, 2 ** 64, 2 ** 128, 88.7, 103.9, Infinity, NaN,
  2 ** -14, 2 ** -25, 2 ** -126, 2 ** -134, 2 ** -149,
];

/** Any bits, an edge or its neighbour, or a number with few bits, which makes ties. Rubbish lies above it. */
function randomValue(type, random) {
  if (typeof type === "object")
    return (
      (random.signed(1 + random.below(26)) << BigInt(random.below(40))) +
      (random.oneIn(2) ? random.word() : BigInt(random.below(3) - 1))
    );
  if (random.oneIn(4)) return random.signed(64);

  const size = random.oneIn(3)
    ? random.pick(notable)
    : random.below(2 ** random.below(14)) * 2 ** (random.below(40) - 30);
  const pattern = fromNumber(formats[type], random.pick([size, -size]));
  const rubbish = random.signed(8) << BigInt(formats[type].bits);
  return pattern + BigInt(random.pick([0, 0, 1, -1])) + rubbish;
}

function sampled(type, arity, count = samples) {
  const random = new Random(arity);
  return times(count, () => times(arity, () => randomValue(type, random)));
}

/** In a long run: every operand, or pair of them, where there are not too many. */
function operandsOf(type, arity, count) {
  const { bits, padding = 0 } = formats[type] ?? type;
  const width = bits - padding;
  if (sized(true, width * arity > 19)) return sampled(type, arity, count);

  return times(2 ** (width * arity), (all) =>
    times(arity, (at) => BigInt(all >> (width * at)) << BigInt(padding)),
  );
}

const elements = [0, 1, 2].map(element);

// biome-ignore format: a line per sort
const arities = {
  add: 2, sub: 2, mul: 2, div: 2, fma: 3, sqrt: 1, reciprocal: 1,
  min: 2, max: 2, eq: 2, ne: 2, lt: 2, ge: 2, abs: 1, neg: 1,
  exp: 1, rsqrt: 1, log: 1, classify: 1,
};

describe.each(arithmeticTypes)("arithmetic in %s", (type) => {
  const operation = (operator, ...rest) =>
    arithmetic(type, ...rest)(
      operator,
      ...elements.slice(0, arities[operator]),
    );

  test.each(Object.keys(arities))(
    "%s rounds to nearest even",
    (operator) => {
      const mayCall = type === "fp64" ? /fma|exp|rsqrt|log/ : /log/;
      const count = type === "fp64" ? samples : sized(samples, 50000);
      const rows = operandsOf(type, arities[operator], count);
      expectExact(operation(operator), rows, !mayCall.test(operator));
    },
    60000,
  );

  test("rounds in every mode, and saturates", () => {
    const cases = Object.keys(arities)
      .slice(0, 7)
      .flatMap((operator) => options.map((each) => ({ operator, ...each })));
    for (const { operator, rounding, saturate } of everyNth(11, cases)) {
      const rows = sampled(type, arities[operator]);
      expectExact(
        operation(operator, rounding, saturate),
        rows,
        type !== "fp64",
      );
    }
  }, 60000);

  test("rounds each step of a chain", () => {
    const f = arithmetic(type);
    const [a, b, c] = elements;
    const product = f("neg", f("mul", a, b));
    const chosen = builders.select(f("lt", a, c), product, b);
    const meaning = f("div", f("max", f("add", chosen, c), product), a);
    expectExact(meaning, sampled(type, 3));
    expectExact(chosen, sampled(type, 3));
  });
});

describe("conversion", () => {
  const conversion = (from, to, option) => ({
    op: "convert",
    from,
    to,
    ...option,
    value: element(0),
  });

  test.each([...floatTypes, ...integerTypes])(
    "from %o",
    (from) => {
      const isFloat = typeof from === "string";
      const targets = isFloat ? [...floatTypes, ...integerTypes] : floatTypes;
      const cases = targets.flatMap((to) =>
        options.map((option) => conversion(from, to, option)),
      );
      const rows = sampled(from, 1);
      for (const node of everyNth(29, cases))
        expectExact(node, rows, !(from.bits === 64 && node.to === "fp64"));
    },
    120000,
  );

  test("reads and writes the scales of E8M0", () => {
    const scales = times(256, (pattern) => [BigInt(pattern - 256)]);
    for (const to of [...everyNth(3, floatTypes), ...everyNth(3, integerTypes)])
      expectExact(conversion("e8m0", to, options[0]), scales);
    for (const option of everyNth(3, options)) {
      for (const from of ["fp32", "bf16"])
        expectExact(conversion(from, "e8m0", option), sampled(from, 1));
    }
  });

  describe.each(floatTypes.slice(4))("of %s", (type) => {
    const format = formats[type];
    const patterns = times(2 ** format.bits, BigInt);
    const some = format.bits > 8 ? everyNth(61, patterns) : patterns;

    test("widens every pattern", () => {
      const rows = some.map((pattern) => [pattern]);
      expectExact(conversion(type, "fp32", options[0]), rows);
    });

    test.each(everyNth(5, modes))(
      "rounds %s at and beside ties",
      (rounding) => {
        const single = (pattern) => convert(format, formats.fp32, pattern);
        const rows = some.flatMap((pattern) => {
          const tie = (single(pattern) + single(pattern + 1n)) / 2n;
          return [[tie - 1n], [tie], [tie + 1n], [single(pattern)]];
        });
        expectExact(conversion("fp32", type, { rounding }), rows);
      },
      60000,
    );
  });
});

test("integer expressions agree, whatever is known of their ranges", () => {
  // biome-ignore format: a line per sort
  const operators = [
    "add", "sub", "mul", "divS", "divU", "remS", "remU",
    "and", "or", "xor", "shl", "shrS", "shrU", "rotateRight",
    "eq", "ne", "ltS", "geS", "ltU", "geU", "minS", "minU", "maxS", "maxU",
    "clz", "ctz", "popcount", "select",
  ];
  const random = new Random(1);
  const tree = (depth) => {
    if (depth === 0 && random.oneIn(4)) return expression(random.word());
    const value =
      depth === 0
        ? random.pick(elements)
        : builders[random.pick(operators)](
            ...times(3, () => tree(random.below(depth))),
          );
    const widths = depth === 0 ? [8, 16, 32, 32, 64] : [32, 64, 64, 64];
    return extend(value, random.pick(widths), random.oneIn(2));
  };

  for (let count = sized(150, 10000); count > 0; count--) {
    const rows = times(63, () => times(3, () => random.word()));
    expectExact(tree(1 + random.below(3)), rows);
  }
}, 120000);

test("FP16 exp is right where a single would land on a tie", () => {
  expectExact(arithmetic("fp16")("exp", element(0)), [[0x1f79n], [0x25cfn]]);
});

test("FP64 exp is correctly rounded, from underflow to overflow", () => {
  const random = new Random(1);
  const fraction = () => Number(random.signed(54)) / 2 ** 53;
  const xs = Float64Array.from(
    { length: sized(2000, 1_000_000) },
    () => fraction() * random.pick([2 ** -50, 2 ** -20, 1, 30, 750]),
  );
  const rows = [...new BigInt64Array(xs.buffer)].map((bits) => [bits]);
  expectExact(arithmetic("fp64")("exp", element(0)), rows, false);
}, 120000);

/**
 * These two have no guard. The host's own function in doubles settles nearly every FP32 number, and
 * the interpreter is asked only where that disagrees with the kernel or lies near a tie.
 */
test.each([
  ["exp", Math.exp, [2 ** -26, 105]],
  ["exp", Math.exp, [-(2 ** -26), -105]],
  ["rsqrt", (x) => 1 / Math.sqrt(x), [1, 4]],
])(
  "FP32 %s is correctly rounded for every number",
  (operator, estimate, ends) => {
    const meaning = arithmetic("fp32")(operator, element(0));
    const [first, last] = new Uint32Array(Float32Array.from(ends).buffer);
    const [count, step] = [1 << 16, sized(4099, 1)];
    const patterns = new Uint32Array(buffer, baseOf(1), count);
    const xs = new Float32Array(buffer, baseOf(1), count);
    const ys = new Float32Array(buffer, baseOf(0), count);
    const kernels = new CompiledKernels(new Host(memory), noFallback, 0);

    const doubtful = [[BigInt(first)]];
    for (let start = first; start < last; start += count * step) {
      for (let at = 0; at < count; at++)
        patterns[at] = Math.min(start + at * step, last);
      kernels.map(mappingOf(meaning, 1, count, 32))(bases);
      for (let at = 0; at < count; at++) {
        const y = estimate(xs[at]);
        const isSettled =
          Math.fround(y * (1 - 2 ** -46)) === ys[at] &&
          Math.fround(y * (1 + 2 ** -46)) === ys[at];
        if (!isSettled) doubtful.push([BigInt(patterns[at])]);
      }
    }
    expectExact(meaning, doubtful);
  },
  300000,
);
