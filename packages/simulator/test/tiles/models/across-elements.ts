/** The TEPL operations that reduce, count or rearrange the elements of a tile. */
import { product } from "../../lanes/models/operands.ts";
import { times } from "../../scalar/random.ts";
import { sizeText } from "../bench.ts";
import { arithmetic } from "./arithmetic.ts";
import { forEachElement, heightOf, matrixOf, transposed } from "./layouts.ts";
import {
  denseShape,
  noise,
  plainShape,
  retyped,
  sample,
  shapeOf,
} from "./shapes.ts";
import {
  anyElement,
  arithmeticTypes,
  ordinaryElement,
  types,
  typesNamed,
} from "./types.ts";

const movableTypes = typesNamed(
  "fp64 fp32 fp16 e4m3 s64 s32 s16 s8 u64 u32 u16 u8",
);
const indexTypes = typesNamed("u16 u32 s32 u64");

function tryOn(bench, name, shape, sources, result) {
  bench.try(
    `${name} ${bench.shape(shape, shape.padding)}`,
    sources,
    `->U<${sizeText(result.size)}>`,
  );
}

function reduction(name, operate, type, draw) {
  return (bench) => {
    const shape = plainShape(bench.random, type);
    const source = sample(bench.random, shape, draw);
    bench.load(source, shape);

    const fold = (line) => [line.reduce((a, b) => operate(type, a, b))];
    const isByRow = name.startsWith("TROW");
    const result = isByRow
      ? denseShape(type, shape.rows, 1, shape.padding)
      : retyped({ ...shape, rows: 1 }, type);
    tryOn(bench, name, shape, "T#1", result);

    const folded = (isByRow ? source : transposed(source)).map(fold);
    bench.expect(isByRow ? folded : transposed(folded), result);
  };
}

const reductions = product(
  ["TROW", "TCOL"],
  Object.entries({ SUM: "add", PROD: "mul", MAX: "max", MIN: "min" }),
).map(([axis, [ending, stem]]) => [
  axis + ending,
  product(arithmeticTypes, [ordinaryElement, anyElement]).map((choice) =>
    reduction(axis + ending, arithmetic[stem], ...choice),
  ),
]);

/** Pushes numbers of rows, all below `limit`, onto T. */
function loadIndices(bench, shape, limit) {
  const { random } = bench;
  const indices = sample(random, shape, () => BigInt(random.below(limit)));
  bench.load(indices, retyped(shape, random.pick(indexTypes)));
  return indices;
}

/** The source has more rows than the result. */
function gather(type) {
  return (bench) => {
    const shape = plainShape(bench.random, type);
    const tall = retyped({ ...shape, rows: shape.rows + 5 }, type);
    const source = noise(bench.random, tall);
    bench.load(source, tall);
    const indices = loadIndices(bench, shape, tall.rows);

    tryOn(bench, "TGATHER", shape, "T#2, T#1", shape);
    const gathered = indices.map((row) => row.map((i, j) => source[i][j]));
    bench.expect(gathered, shape);
  };
}

function scatter(type) {
  return (bench) => {
    const shape = plainShape(bench.random, type);
    const height = heightOf(type, shape.size, shape.width);
    const source = noise(bench.random, shape);
    bench.load(source, shape);
    const indices = loadIndices(bench, shape, height);

    tryOn(bench, "TSCATTER", shape, "T#2, T#1", shape);
    const scattered = matrixOf(height, shape.columns, () => undefined);
    forEachElement(source, (element, i, j) => {
      scattered[indices[i][j]][j] = element;
    });
    bench.expect(scattered, shape);
  };
}

function transpose(type) {
  return (bench) => {
    const shape = plainShape(bench.random, type);
    const source = noise(bench.random, shape);
    bench.load(source, shape);

    const result = denseShape(type, shape.columns, shape.rows, shape.padding);
    tryOn(bench, "TTRANSPOSE", shape, "T#1", result);
    bench.expect(transposed(source), result);
  };
}

function reshape(type) {
  return (bench) => {
    const before = denseShape(type, 8, 32);
    const source = noise(bench.random, before);
    bench.load(source, before);

    const columns = bench.random.pick([1, 4, 64, 256]);
    const after = denseShape(type, 256 / columns, columns);
    tryOn(bench, "TRESHAPE", after, "T#1", after);

    const all = source.flat();
    const reshaped = matrixOf(
      after.rows,
      columns,
      (i, j) => all[i * columns + j],
    );
    bench.expect(reshaped, after);
  };
}

/** U16 has one filter for each row. U32 has three for all rows, from the highest byte down. */
function histogram(type, byte, countType) {
  return (bench) => {
    const { random } = bench;
    const top = type.step / 8 - 1;
    const shape = shapeOf(random, type, 3, 300 + random.below(9), 320);
    const filters = times(3, () => random.unsigned(8));
    const filterOf = (i, place) => filters[top === 1 ? i : top - place];

    // Most bytes above the counted one pass their filter.
    const bytes = matrixOf(shape.rows, shape.columns, (i) =>
      times(top + 1, (place) =>
        place > byte && !random.oneIn(4)
          ? filterOf(i, place)
          : random.unsigned(8),
      ),
    );
    const join = (parts) => parts.reduceRight((sum, low) => sum * 256n + low);
    const source = bytes.map((row) => row.map(join));
    bench.load(source, shape);
    const filterType = random.pick([types.u8, type]);
    bench.load(transposed([filters]), denseShape(filterType, 3, 1));

    const result = denseShape(countType, shape.rows, 256);
    bench.try(
      `THISTOGRAM ${bench.shape(shape, countType.name, `Byte${byte}`)}`,
      "T#2, T#1",
      `->U<${sizeText(result.size)}>`,
    );

    const counts = bytes.map((row, i) => {
      const passes = (part, place) =>
        place <= byte || part === filterOf(i, place);
      const values = row
        .filter((parts) => parts.every(passes))
        .map((parts) => Number(parts[byte]));
      return times(256, (k) => BigInt(values.filter((v) => v <= k).length));
    });
    bench.expect(counts, result);
  };
}

const histograms = [types.u16, types.u32].flatMap((type) =>
  product(
    times(type.step / 8, (byte) => byte),
    typesNamed("u8 u16 u32 u64"),
  ).map((choice) => histogram(type, ...choice)),
);

const twice = (testCases) => [...testCases, ...testCases];

export const acrossElements = {
  ...Object.fromEntries(reductions),
  TGATHER: twice(movableTypes.map(gather)),
  TSCATTER: twice(movableTypes.map(scatter)),
  TTRANSPOSE: twice(movableTypes.map(transpose)),
  TRESHAPE: movableTypes.map(reshape),
  THISTOGRAM: histograms,
};
