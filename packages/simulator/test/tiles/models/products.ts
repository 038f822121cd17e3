/** The products of CUBE, as three loops over rows. The host's `Math.fround` is their FP32. */
import { product } from "../../lanes/models/operands.ts";
import { sizeText, sourcesText } from "../bench.ts";
import { fractalOf, matrixOf, roundUp, sizeFor } from "./layouts.ts";
import { denseShape, sample } from "./shapes.ts";
import {
  arithmeticTypes,
  decode,
  edgesOf,
  encode,
  ordinaryElement,
  types,
  typesNamed,
} from "./types.ts";

const floats = {
  zero: 0,
  widen: (value) => Math.fround(Number(value)),
  add: (a, b) => Math.fround(a + b),
  multiply: (a, b) => Math.fround(a * b),
  patternOf: (value) => encode(types.fp32, value),
};
const integers = {
  zero: 0,
  widen: (value) => Number(BigInt.asIntN(32, value)),
  add: (a, b) => (a + b) | 0,
  multiply: Math.imul,
  patternOf: (value) => encode(types.u32, BigInt(value)),
};

const powerOfTwo = (least) => 2 ** Math.ceil(Math.log2(least));

/**
 * The extent that the addresses of a layout depend on is exactly whole fractals. The other
 * takes up the rest of the tile.
 */
export function operandShape(type, layout, rows, columns) {
  if (layout === "ND") return denseShape(type, rows, columns);

  const [down, across] = fractalOf(layout, type);
  const height = powerOfTwo(roundUp(rows, down));
  const least = powerOfTwo(roundUp(columns, across));
  const size = sizeFor(type, height * least);
  const width = layout[0] === "N" ? (size * 8) / type.step / height : least;
  return { type, layout, rows, columns, width, size };
}

export const accSize = (m, n) =>
  sizeFor(types.fp32, roundUp(m, 16) * roundUp(n, 16));

/** Pushes a matrix onto T, and gives its values. One in four has a few special elements. */
function loadValues(bench, shape, draw = ordinaryElement) {
  const { random } = bench;
  const matrix = sample(random, shape, draw);
  for (let count = random.oneIn(4) ? 3 : 0; count > 0; count--) {
    const row = random.pick(matrix);
    row[random.below(row.length)] = random.pick(edgesOf(shape.type));
  }

  bench.load(matrix, shape);
  return matrix.map((row) => row.map((each) => decode(shape.type, each)));
}

const scaleNearOne = (random) => BigInt(120 + random.below(15));

/** Pushes one side and any scales that it has. Gives its elements as the sums take them, and its tile count. */
function loadSide(bench, { type, rows, columns, layouts }, isMx, numbers) {
  const [layout, scaleLayout] = layouts;
  const values = loadValues(bench, operandShape(type, layout, rows, columns));
  const elements = values.map((row) => row.map(numbers.widen));
  if (!isMx || type.step === 16) return { elements, count: 1 };

  const [down, across] = layout === "ZN" ? [32, 1] : [1, 32];
  const extents = [Math.ceil(rows / down), Math.ceil(columns / across)];
  const shape = operandShape(types.e8m0, scaleLayout, ...extents);
  const scales = loadValues(bench, shape, scaleNearOne);
  const scaled = matrixOf(rows, columns, (i, j) =>
    numbers.multiply(
      elements[i][j],
      scales[Math.floor(i / down)][Math.floor(j / across)],
    ),
  );
  return { elements: scaled, count: 2 };
}

/** Emits a product, and gives ACC. `before` is ACC as `.ACC` finds it. */
function multiply(bench, name, { left, right, m, n, k }, before) {
  const [isMx, isGemv] = [name.includes("MX"), name.includes("GEMV")];
  const numbers = isMx || left.format ? floats : integers;
  const isUnsigned = left.name[0] === "u" && right.name[0] === "u";
  const type =
    numbers === floats ? types.fp32 : types[isUnsigned ? "u32" : "s32"];

  const isByRows = isGemv && m === 1 && bench.random.oneIn(2);
  const layouts = isByRows ? ["ND", "ND"] : ["NZ", "ZZ"];
  const [a, b] = [
    { type: left, rows: m, columns: k, layouts },
    { type: right, rows: k, columns: n, layouts: ["ZN", "NN"] },
  ].map((side) => loadSide(bench, side, isMx, numbers));
  const bias = name.endsWith(".BIAS")
    ? loadValues(bench, denseShape(type, 1, n))[0].map(numbers.widen)
    : undefined;

  bench.try(
    `${name} ${bench.attributes([m, n, k], left.name, left !== right && right.name)}`,
    sourcesText(a.count + b.count + (bias ? 1 : 0)),
    before ? "ACC" : [],
    `->ACC<${sizeText(accSize(m, n))}>`,
  );

  const isBiasFirst = name === "TMATMULMX.BIAS";
  const sums = matrixOf(isGemv ? 1 : m, n, (i, j) => {
    let sum = isBiasFirst ? bias[j] : (before?.sums[i][j] ?? numbers.zero);
    for (let at = 0; at < k; at++) {
      const term = numbers.multiply(a.elements[i][at], b.elements[at][j]);
      sum = numbers.add(sum, term);
    }
    return bias && !isBiasFirst ? numbers.add(sum, bias[j]) : sum;
  });
  return {
    type,
    sums,
    patterns: sums.map((row) => row.map(numbers.patternOf)),
  };
}

/** One, two or four fractals, the last of them whole or not. */
function extentOf(random, choices) {
  return random.pick(choices) - (random.oneIn(3) ? 0 : random.below(16));
}

function depthOf(random, name, sides) {
  if (!name.includes("MX")) return random.pick([1, 7, 16, 32, 45, 70]);
  const hasBytes = sides.some(({ step }) => step === 8);
  return random.pick(hasBytes ? [64, 128] : [32, 64, 96, 128]);
}

function testCase(name, left, right) {
  return (bench) => {
    const { random } = bench;
    const m = name.includes("GEMV")
      ? random.pick([1, 1, 1, 5])
      : extentOf(random, [16, 16, 32]);
    const n = extentOf(random, [16, 16, 32, 32, 64]);
    const step = (operation, before) => {
      const k = depthOf(random, name, [left, right]);
      return multiply(bench, operation, { left, right, m, n, k }, before);
    };

    const before = name.endsWith(".ACC") ? step(name.slice(0, -4)) : undefined;
    const { type, patterns } = step(name, before);

    const result = denseShape(type, patterns.length, n);
    bench.emit(
      `ACCCVT NZ2ND, <Row:${result.rows}, Col:${n}, ${type.name}>, ACC, ->U<${sizeText(result.size)}>`,
    );
    bench.expect(patterns, result);
  };
}

const alike = (list) => list.map((type) => [type, type]);
const pairsNamed = (text) => text.split(", ").map(typesNamed);
const nibbles = typesNamed("s4x2 u4x2 e2m1x2 e1m2x2");

const pairs = {
  TMATMUL: [
    ...alike([...arithmeticTypes, ...nibbles, types.e2m3, types.e3m2]),
    ...pairsNamed(
      "fp16 e5m2, fp32 e4m3, bf16 e2m1x2, e4m3 fp16, fp16 bf16, fp64 fp32, " +
        "s8 u8, u8 s8, u8 u16, s16 s4x2, u4x2 s32, u64 u8",
    ),
  ],
  TGEMV: alike([...arithmeticTypes, ...nibbles, types.hif8, types.hif4x2]),
  TMATMULMX: [
    ...alike([...nibbles, types.e4m3, types.e5m2, types.fp16]),
    ...pairsNamed(
      "e4m3 e5m2, e4m3 e1m2x2, e2m1x2 e5m2, fp16 e2m1x2, e4m3 bf16, s4x2 u4x2",
    ),
  ],
  TGEMVMX: [
    ...product(
      typesNamed("e2m1x2 e1m2x2 e4m3 e5m2 fp16 bf16"),
      typesNamed("e2m1x2 e1m2x2"),
    ),
    ...product(typesNamed("e4m3 e5m2"), typesNamed("e4m3 e5m2")),
  ],
};

export const products = Object.fromEntries(
  product(Object.keys(pairs), ["", ".BIAS", ".ACC"]).map(([family, ending]) => [
    family + ending,
    pairs[family].map((sides) => testCase(family + ending, ...sides)),
  ]),
);
