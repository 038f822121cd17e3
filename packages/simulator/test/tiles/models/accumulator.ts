/** ACCCVT. An outer product fills ACC, so that its first row holds chosen values. */
import { convert, elementsOf } from "../../lanes/models/conversions.ts";
import { roundings } from "../../lanes/models/floats.ts";
import { product } from "../../lanes/models/operands.ts";
import { times } from "../../scalar/random.ts";
import { sizeText } from "../bench.ts";
import { arithmetic } from "./arithmetic.ts";
import { fractalOf, matrixOf, roundUp, sizeFor } from "./layouts.ts";
import { accSize, operandShape } from "./products.ts";
import { denseShape } from "./shapes.ts";
import {
  encode,
  everyType,
  ordinaryElement,
  paddings,
  typesNamed,
} from "./types.ts";

const { add, mul, max } = arithmetic;

const accTypes = typesNamed("fp32 s32 u32");

/** The layout of the result, for each change. */
const results = {
  NZ2ND: "ND",
  NZ2DN: "DN",
  NORM: "ACC",
  "NORM.canon": "NZ",
  NZ2ZN: "ZN",
  NZ2ZZ: "ZZ",
  NZ2NN: "NN",
};

function fill(bench, type, to, rows, columns) {
  const { random } = bench;
  const turning = elementsOf(random, type, to);
  const one = encode(type, type.format ? 1 : 1n);
  const a = times(rows, (i) => (i === 0 ? one : ordinaryElement(random, type)));
  const b = times(columns, () =>
    random.oneIn(4)
      ? BigInt.asUintN(32, random.pick(turning))
      : ordinaryElement(random, type),
  );

  const column = a.map((element) => [element]);
  bench.load(column, operandShape(type, "NZ", rows, 1));
  bench.load([b], operandShape(type, "ZN", 1, columns));
  bench.emit(
    `TMATMUL <M:${rows}, N:${columns}, K:1, ${type.name}>, T#2, T#1, ->ACC<${sizeText(accSize(rows, columns))}>`,
  );
  return matrixOf(rows, columns, (i, j) =>
    add(type, 0n, mul(type, a[i], b[j])),
  );
}

function frameOf(type, layout, rows, columns, padding) {
  const [down, across] = fractalOf(layout, type);
  const [height, width] = [roundUp(rows, down), roundUp(columns, across)];
  const size = sizeFor(type, height * width);
  return { type, layout, height, width, size, padding };
}

function testCase(change, from, to) {
  return (bench) => {
    // The `llvm` dialect has no bit for `canon`.
    if (change.endsWith("canon") && bench.dialect === "llvm") return;

    const { random } = bench;
    const isDense = ["ND", "DN"].includes(results[change]);
    const rows = isDense ? 2 + random.below(6) : random.pick([18, 32]);
    const columns = random.pick([20, 27, 32]);
    const acc = fill(bench, from, to, rows, columns);

    const scale = random.oneIn(2) ? ordinaryElement(random, from) : undefined;
    const rounding = random.pick(roundings);
    const padding = random.pick(paddings);
    const frame = frameOf(to, results[change], rows, columns, padding);
    const maxima = isDense && denseShape(to, rows, 1, padding);
    const outputs = maxima && random.oneIn(2) ? [frame, maxima] : [frame];

    const options = [padding, rounding.mode, rounding.sat && "sat"];
    bench.try(
      `ACCCVT ${change}, ${bench.attributes([rows, columns], from.name, to.name, ...options)}`,
      "ACC",
      scale === undefined ? [] : bench.scalar(from, scale),
      `->${outputs.map(({ size }) => `U<${sizeText(size)}>`).join(", ")}`,
    );

    const scaled = acc.map((row) =>
      row.map((each) => (scale === undefined ? each : mul(from, each, scale))),
    );
    const greatest = scaled.map((row) => [
      row.reduce((a, b) => max(from, a, b)),
    ]);
    for (const [at, output] of outputs.entries()) {
      const converted = [scaled, greatest][at].map((row) =>
        row.map((each) => convert(from, to, each, rounding)),
      );
      bench.expect(converted, output, `U#${outputs.length - at}`);
    }
  };
}

export const accumulator = {
  ACCCVT: [
    ...product(["NZ2ND"], accTypes, everyType),
    ...product(
      Object.keys(results),
      accTypes.slice(0, 1),
      typesNamed("fp64 fp32 fp16 s8 e2m1x2"),
    ),
  ].map((choice) => testCase(...choice)),
};
