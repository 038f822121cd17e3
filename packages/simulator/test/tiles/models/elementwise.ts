/** The TEPL operations in which each element of the result comes from one element of each operand. */
import { convert, elementsOf } from "../../lanes/models/conversions.ts";
import { roundings } from "../../lanes/models/floats.ts";
import { product } from "../../lanes/models/operands.ts";
import { sizeText, sourcesText } from "../bench.ts";
import { arithmetic, comparisons } from "./arithmetic.ts";
import { matrixOf } from "./layouts.ts";
import { loadMask, maskShape } from "./masks.ts";
import { denseShape, plainShape, retyped, shapeOf } from "./shapes.ts";
import {
  anyElement,
  arithmeticTypes,
  decode,
  edgesOf,
  everyType,
  integerTypes,
} from "./types.ts";

/** Each kind readies an operand of what `draw` gives, and says what the block sees of it at (i, j). */
const operandKinds = {
  tile(bench, shape, draw) {
    const matrix = matrixOf(shape.rows, shape.columns, draw);
    bench.load(matrix, shape);
    return { at: (i, j) => matrix[i][j] };
  },
  column(bench, { type, rows }, draw) {
    const matrix = matrixOf(rows, 1, (i) => draw(0, i));
    bench.load(matrix, denseShape(type, rows, 1));
    return { at: (i) => matrix[i][0] };
  },
  row(bench, shape, draw) {
    const matrix = matrixOf(1, shape.columns, (_, j) => draw(0, j));
    bench.load(matrix, retyped({ ...shape, rows: 1 }, shape.type));
    return { at: (_, j) => matrix[0][j] };
  },
  scalar(bench, { type }) {
    const pattern = anyElement(bench.random, type);
    return { at: () => pattern, text: bench.scalar(type, pattern) };
  },
  mask(bench, shape) {
    const mask = loadMask(bench, shape);
    return { at: (i, j) => mask[i][j] };
  },
};

function samples(random, type) {
  const draw = () => anyElement(random, type);
  return { shape: plainShape(random, type), draw };
}

/** Each edge of the first operand meets each edge of the second. */
function edges(random, type, kinds) {
  const all = edgesOf(type);
  const rows = kinds.length > 1 ? all.length : 1;
  const isFirstAcross = kinds.length === 1 || kinds[1] === "column";
  const draw = (place, i, j) => {
    if (place > 1) return random.pick(all);
    return all[place === 1 || isFirstAcross ? j : i];
  };
  return { shape: shapeOf(random, type, rows, all.length), draw };
}

function testCase(head, kinds, operate, { type, data, resultOf }) {
  return (bench) => {
    const { shape, draw } = data(bench.random, type, kinds);
    const operands = kinds.map((kind, place) =>
      operandKinds[kind](bench, shape, (i, j) => draw(place, i, j)),
    );

    const tiles = sourcesText(operands.filter(({ text }) => !text).length);
    const result = resultOf?.(shape) ?? shape;
    bench.try(
      `${head} ${bench.shape(shape, shape.padding)}`,
      operands.map(({ text }) => text ?? tiles.shift()),
      `->U<${sizeText(result.size)}>`,
    );

    const matrix = matrixOf(shape.rows, shape.columns, (i, j) =>
      operate(type, ...operands.map(({ at }) => at(i, j))),
    );
    bench.expect(matrix, result);
  };
}

function testCases(name, operands, operate, types = arithmeticTypes) {
  const kinds = operands.split(" ");
  return types.flatMap((type) => [
    testCase(name, kinds, operate, { type, data: samples }),
    testCase(name, kinds, operate, { type, data: edges }),
  ]);
}

function comparing(name, operands) {
  return product(Object.entries(comparisons), arithmeticTypes).map(
    ([[mode, holds], type], turn) =>
      testCase(
        `${name}.${mode}`,
        operands.split(" "),
        (_, a, b) => BigInt(holds(decode(type, a), decode(type, b))),
        { type, data: turn % 3 ? edges : samples, resultOf: maskShape },
      ),
  );
}

/** Every pair of types, at the values where the result turns, in a rounding mode drawn by lot. */
function conversion(from, to) {
  return (bench) => {
    const { random } = bench;
    const elements = elementsOf(random, from, to);
    const columns = Math.ceil(elements.length / 3);
    const shape = shapeOf(random, from, 3, columns, columns + (columns % 2));
    const source = matrixOf(3, columns, (i, j) =>
      BigInt.asUintN(from.step, elements[(i * columns + j) % elements.length]),
    );
    bench.load(source, shape);

    const rounding = random.pick(roundings);
    const options = [shape.padding, rounding.mode, rounding.sat && "sat"];
    const result = retyped(shape, to);
    bench.try(
      `TCVT ${bench.shape(shape, to.name, ...options)}`,
      "T#1",
      `->U<${sizeText(result.size)}>`,
    );

    const converted = source.map((row) =>
      row.map((element) => convert(from, to, element, rounding)),
    );
    const isCopy = from === to && !rounding.sat;
    bench.expect(isCopy ? source : converted, result);
  };
}

function family(names, patterns, types) {
  return product(names.split(" "), Object.entries(patterns)).map(
    ([stem, [pattern, operands]]) => {
      const name = pattern.replace("*", stem.toUpperCase());
      return [name, testCases(name, operands, arithmetic[stem], types)];
    },
  );
}

const unary = { "T*": "tile" };
const binary = { "T*": "tile tile", "T*S": "tile scalar" };
const expanding = { "TROWEXPAND*": "tile column", "TCOLEXPAND*": "tile row" };

const copy = (_, a) => a;
const select = (_, bit, a, b) => (bit ? a : b);
const wideTypes = arithmeticTypes.filter(({ step }) => step > 8);

// biome-ignore format: a table
const others = [
  ["TADDC",      "tile tile tile",   arithmetic.addc],
  ["TSUBC",      "tile tile tile",   arithmetic.subc],
  ["TADDSC",     "tile scalar tile", arithmetic.addc, wideTypes],
  ["TSUBSC",     "tile scalar tile", arithmetic.subc, wideTypes],
  ["TPRELU",     "tile tile",        arithmetic.prelu],
  ["TLRELU",     "tile scalar",      arithmetic.prelu],
  ["TSEL",       "mask tile tile",   select],
  ["TSELS",      "mask tile scalar", select],
  ["TEXPANDS",   "scalar",           copy],
  ["TROWEXPAND", "column",           copy],
  ["TCOLEXPAND", "row",              copy],
];

export const elementwise = Object.fromEntries([
  ...family("add sub mul div rem fmod max min", binary),
  ...family("and or xor shl shr", binary, integerTypes),
  ...family("abs neg exp log recip sqrt rsqrt relu", unary),
  ...family("not", unary, integerTypes),
  ...family("add sub mul div max min expdif", expanding),
  ...others.map((row) => [row[0], testCases(...row)]),
  ["TCMP", comparing("TCMP", "tile tile")],
  ["TCMPS", comparing("TCMPS", "tile scalar")],
  ["TCVT", product(everyType, everyType).map((pair) => conversion(...pair))],
]);
