/** The compiled tile kernels against the reference ones, which define them. */

import {
  allTypes,
  dataTypes,
  element,
  elementsOf,
  fractalOf,
  maskType,
  scalar,
  tileOperations,
  typesNamed,
} from "@linx/isa";
import { formats, fromNumber, storageFormats } from "@linx/numerics";
import { sized } from "@linx/test-support/sizes";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import {
  denseView,
  panelWidth,
  repeating,
  stepping,
  transposed,
  viewOf,
  writeElement,
} from "../../src/execute/tiles/views.ts";
import { InterpretedKernels } from "../../src/interpreter/tile-kernels.ts";
import { Host } from "../../src/jit/host.ts";
import { CompiledKernels } from "../../src/jit/tiles/kernels.ts";
import { Memory } from "../../src/state/memory.ts";

const scale = Number(process.env.LINX_SEEDS ?? sized(0.25, 1));
const { FP32, S32 } = dataTypes;

/** Operands lie in rooms of their own, after the kernels' arguments. */
const room = 1 << 18;
const baseOf = (index) => 0x1000 + index * room;
const memory = new Memory(baseOf(4), { start: 0, end: 0 }, [], {});
const { buffer } = memory.wasm;
const reference = new InterpretedKernels(buffer);

/** With no fallback, unless one is given: what is compared must have been compiled. */
const compiled = (fallback = { map() {}, multiply() {} }) =>
  new CompiledKernels(new Host(memory), fallback, 0);

/** All bases here are absolute. */
const bases = new Uint32Array(1);
const scalarOffset = 0x800;

/** Does the work with both kernels, from the same memory, and compares the first room. */
function expectSame(work, fast = compiled()) {
  const bytes = Buffer.from(buffer, baseOf(0), room);
  const before = Buffer.from(bytes);
  work(reference)(bases);
  const expected = Buffer.from(bytes);
  bytes.set(before);
  work(fast)(bases);

  if (bytes.equals(expected)) return;
  const at = bytes.findIndex((byte, index) => byte !== expected[index]) & ~7;
  const around = (all) => `${all.toString("hex", at, at + 8)} at ${at}`;
  expect(around(bytes)).toBe(around(expected));
}

/** A seeded source of 64-bit values. */
function randomBits(seed) {
  let state = BigInt(seed);
  const half = () => {
    state = BigInt.asUintN(64, state * 6364136223846793005n + 1n);
    return state >> 32n;
  };
  return () => (half() << 32n) | half();
}

const allFormats = { ...formats, ...storageFormats };
// biome-ignore format: a line per sort
const notable = [
  0, 0.5, 1, 1.5, 2.5, 7.5, 127.5, 255.5, 448, 464, 32767.5, 65504, 65520,
  2 ** 31, 2 ** 32, 2 ** -14, 2 ** -25, 2 ** -126, 2 ** -149, 88.7, 103.9, Infinity, NaN,
];

/** Any bits, small numbers, and those at the edges of some type, with their neighbours. */
function randomElement({ bits, number }, next) {
  const below = (limit) => Number(next() % BigInt(limit));
  const sign = below(2) ? 1 : -1;
  const nudge = BigInt([0, 0, 1, -1][below(4)]);
  const sort = below(4);

  if (sort === 0) return next();
  if (typeof number === "object")
    return BigInt(sign) * (1n << BigInt(below(sort > 1 ? bits : 3))) + nudge;
  const size = sort === 1 ? notable[below(notable.length)] : below(4096) / 256;
  return fromNumber(allFormats[number], sign * size) + nudge;
}

function fill(view, type, { rows, columns }, next) {
  for (let i = 0; i < rows; i++) {
    for (let j = 0; j < columns; j++)
      writeElement(memory.view, view, i, j, randomElement(type, next));
  }
}

const layouts = ["ND", "DN", "NZ", "ZN", "ZZ", "NN"];

function laidOut(type, layout, shape, base) {
  const isFlat = type === maskType;
  const fractal = fractalOf(isFlat ? "ND" : layout, type);
  const whole = (count, unit) => Math.ceil((count + 1) / unit) * unit;
  const extent = {
    rows: whole(shape.rows, fractal.rows),
    columns: whole(shape.columns, fractal.columns),
  };
  return viewOf(
    { type, layout: isFlat ? "ND" : layout, fractal, extent },
    base,
  );
}

const arrangements = fc.record({
  shape: fc.record({
    rows: fc.constantFrom(1, 3, 6, 16),
    columns: fc.constantFrom(1, 2, 7, 16, 21, 32),
  }),
  layouts: fc.array(fc.constantFrom("ND", "ND", ...layouts), {
    minLength: 4,
    maxLength: 4,
  }),
  isInPlace: fc.boolean(),
  seed: fc.nat(),
});

// biome-ignore format: a line per sort
const roundings = [
  undefined, "nearestEven", "nearestAway", "nearestUp",
  "towardZero", "down", "up", "toOdd",
];

const attributeSets = fc.record({
  type: fc.constantFrom(...allTypes),
  comparison: fc.constantFrom("EQ", "NE", "LT", "GT", "LE", "GE"),
  rounding: fc.constantFrom(...roundings),
  saturate: fc.boolean(),
});

function mappingOf(operation, type, attributes, arrangement) {
  const { sources: roles, work } = operation;
  const { shape, layouts, isInPlace, seed } = arrangement;
  const next = randomBits(seed);
  const operand = (index, type) => {
    const view = laidOut(type, layouts[index], shape, baseOf(index));
    fill(view, type, shape, next);
    return view;
  };

  const given =
    operation.result === "mask"
      ? maskType
      : operation.secondTypes && attributes.type;
  let target = operand(0, given ?? type);
  const sources = roles.map((role, index) => {
    const view = operand(index + 1, role === "mask" ? maskType : type);
    if (role === "column" || role === "row") return repeating(view, role);
    return isInPlace && role === "matrix" && index === 0 && !given
      ? target
      : view;
  });
  if (work.kind === "reduce") {
    target = repeating(target, operation.result);
    sources.splice(0, 1, target, operand(1, type));
  }

  const leaves = [0, 1, 2].map((at) => (sources[at] ? element(at) : scalar));
  const context = { ...elementsOf(type), type, attributes };
  const meaning = work.meaning(context, ...leaves);
  memory.view.setBigInt64(scalarOffset, randomElement(type, next), true);
  return { shape, meaning, sources, target, scalar: scalarOffset };
}

describe("map", () => {
  const operations = [...tileOperations.values()].filter(
    ({ work }) => work.meaning,
  );

  test.each(operations)("agrees on $name", (operation) => {
    const property = fc.property(
      fc.constantFrom(...operation.types),
      attributeSets,
      arrangements,
      (...choices) => {
        const mapping = mappingOf(operation, ...choices);
        expectSame((kernels) => kernels.map(mapping));
      },
    );
    const numRuns = scale * (operation.name === "TCVT" ? 400 : 8);
    fc.assert(property, { seed: 1, numRuns, endOnFailure: true });
  });

  test.each(typesNamed("U8 U16 U32 U64"))(
    "copies whole squares of $name between any two layouts",
    (type) => {
      const shape = { rows: 32, columns: 48 };
      const fast = compiled();
      for (const from of layouts) {
        const source = laidOut(type, from, shape, baseOf(1));
        fill(source, type, shape, randomBits(1));
        for (const to of layouts) {
          const target = laidOut(type, to, shape, baseOf(0));
          const mapping = {
            shape,
            meaning: element(0),
            sources: [source],
            target,
          };
          new Uint8Array(buffer, baseOf(0), room).fill(0);
          expectSame((kernels) => kernels.map(mapping), fast);
        }
      }
    },
  );

  test.each([1, 4])(
    "reads and writes elements of %i bits in strips",
    (bits) => {
      for (const [columns, width] of [
        [32, 36],
        [22, 24],
        [22, 23],
      ]) {
        const shape = { rows: 5, columns };
        const view = (size, index) => {
          const type = { bits: size, number: { bits: size } };
          const extent = { rows: 5, columns: width };
          const dense = denseView(type, extent, baseOf(index));
          fill(dense, type, extent, randomBits(index));
          return dense;
        };
        for (const [from, to] of [
          [bits, 32],
          [32, bits],
          [bits, bits],
        ]) {
          const [target, ...sources] = [view(to, 0), view(from, 1)];
          const mapping = { shape, meaning: element(0), sources, target };
          expectSame((kernels) => kernels.map(mapping));
        }
      }
    },
  );

  test("keeps the order of the definition where views overlap", () => {
    const views = fc
      .record({
        base: fc.nat(150),
        stride: fc.constantFrom(-12, 0, 1, 4, 9, 12),
        isByRows: fc.boolean(),
      })
      .map(({ base, stride, isByRows }) => {
        const view = {
          base: baseOf(0) + 1024 + 4 * base,
          bits: 32,
          row: stepping(32 * stride),
          column: stepping(32),
        };
        return isByRows ? view : transposed(view);
      });
    const fast = compiled(reference);
    const shape = { rows: 5, columns: 9 };
    const meaning = elementsOf(S32).sub(element(0), element(1));

    const property = fc.property(views, views, (target, source) => {
      const all = { rows: 1, columns: 1024 };
      fill(denseView(S32, all, baseOf(0)), S32, all, randomBits(1));
      const mapping = { shape, meaning, sources: [source, target], target };
      expectSame((kernels) => kernels.map(mapping), fast);
    });
    fc.assert(property, { seed: 1, numRuns: scale * 200 });
  });
});

test.each([FP32, S32])("multiply agrees in $name", (type) => {
  const fast = compiled();
  const size = fc.integer({ min: 0, max: 21 });
  const property = fc.property(
    size,
    size,
    size,
    fc.nat(),
    (m, width, k, seed) => {
      const n = Math.ceil(width / panelWidth) * panelWidth;
      const height = m + (seed % 3);
      const next = randomBits(seed);
      const matrix = (index, rows, columns) => {
        const shape = { rows, columns };
        fill(denseView(type, shape, baseOf(index)), type, shape, next);
        return baseOf(index);
      };
      const at = {
        sums: matrix(0, height, n),
        left: matrix(1, m, k),
        right: matrix(2, k, n),
      };
      const product = { isFloat: type === FP32, m, n, k, height, ...at };
      expectSame((kernels) => kernels.multiply(product), fast);
    },
  );
  fc.assert(property, { seed: 1, numRuns: scale * 100 });
});
