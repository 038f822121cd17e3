/** The TMA operations. */
import { product } from "../../lanes/models/operands.ts";
import { times } from "../../scalar/random.ts";
import { sizeText, sourcesText } from "../bench.ts";
import {
  forEachElement,
  heightOf,
  layouts,
  matrixOf,
  transposed,
  writeElement,
} from "./layouts.ts";
import { loadMask } from "./masks.ts";
import { fractalShape, noise, plainShape, retyped, sample } from "./shapes.ts";
import { byteTypes, everyType, movedAs, types, typesNamed } from "./types.ts";

const oneOfEachWidth = typesNamed("fp64 fp32 fp16 s8 e2m1x2").map(movedAs);
const movedTypes = [...oneOfEachWidth, types.e8m0, types.s32];
const offsetTypes = typesNamed("u16 u32 u64");
const windowSize = 400;

const endsOf = (change) =>
  change === "NORM" ? ["ND", "ND"] : change.split("2");

/** The stride counts bytes, so a gap need not be whole elements. */
const gapOf = (random) => random.pick([0, 0, 3, 8, 40]);

/** A matrix that is `count` tiles side by side, or one above the other if memory is DN. */
function divided(random, type, inMemory, layout, count) {
  const part =
    layout === "ND" && count === 1
      ? plainShape(random, type)
      : fractalShape(random, type, layout);
  const height = heightOf(type, part.size, part.width);
  const [down, across] = inMemory === "DN" ? [height, 0] : [0, part.width];

  const shape = {
    ...part,
    rows: part.rows + down * (count - 1),
    columns: part.columns + across * (count - 1),
    width: part.width + across * (count - 1),
  };
  const matrix = noise(random, shape);
  const parts = times(count, (at) =>
    matrix
      .slice(at * down, at * down + height)
      .map((row) => row.slice(at * across, at * across + part.width)),
  );

  const lines = inMemory === "DN" ? transposed(matrix) : matrix;
  return { shape, lines, parts, frame: { ...part, layout } };
}

function load(change, type, count = 1) {
  return (bench) => {
    const { random } = bench;
    const [inMemory, layout] = endsOf(change);
    const whole = divided(random, type, inMemory, layout, count);

    bench.try(
      `TLOAD.${change} ${bench.shape(whole.shape, whole.shape.padding)}`,
      bench.input(type, whole.lines, gapOf(random)),
      `->${times(count, () => `U<${sizeText(whole.frame.size)}>`).join(", ")}`,
    );
    for (const [at, part] of whole.parts.entries())
      bench.expect(part, whole.frame, `U#${count - at}`);
  };
}

function store(change, type, count = 1) {
  return (bench) => {
    const { random } = bench;
    const [layout, inMemory] = endsOf(change);
    const whole = divided(random, type, inMemory, layout, count);
    for (const part of whole.parts) {
      const [rows, columns] = [part.length, part[0].length];
      bench.load(part, { ...whole.frame, rows, columns });
    }

    const target = bench.matrixRegion(type, whole.lines, gapOf(random));
    target.region.final = target.bytes;
    target.region.subject = bench.try(
      `TSTORE.${change} ${bench.shape(whole.shape)}`,
      sourcesText(count),
      target.operand,
    );
  };
}

/** Each change takes one type of each width, and then divides its matrix into 2, 3 and 8 tiles. */
function transfers(testCase, changes) {
  const [, word, half] = oneOfEachWidth;
  return [
    ...everyType.map((type) => testCase("NORM", movedAs(type))),
    ...changes.flatMap((change) => [
      ...oneOfEachWidth.map((type) => testCase(change, type)),
      testCase(change, movedAs(types.u4x2), 2),
      testCase(change, word, 3),
      testCase(change, half, 8),
    ]),
  ];
}

/** The result may be a larger tile, which then has more rows than the source. */
function move(from, to, type) {
  return (bench) => {
    const { random } = bench;
    const shape = fractalShape(random, type, from, to);
    const matrix = noise(random, shape);
    bench.load(matrix, { ...shape, layout: from });

    const size = shape.size * random.pick([1, 2]);
    const change = from === to ? "NORM" : `${from}2${to}`;
    bench.try(
      `TMOV ${change}, ${bench.shape(shape, shape.padding)}`,
      "T#1",
      `->U<${sizeText(size)}>`,
    );
    bench.expect(matrix, { ...shape, layout: to, size });
  };
}

const moves = [
  ...everyType.map((type) => move("ND", "ND", movedAs(type))),
  ...product(layouts, layouts)
    .filter(([from, to]) => from !== to)
    .flatMap(([from, to], turn) =>
      times(3, (at) => move(from, to, movedTypes[(turn + 2 * at) % 7])),
    ),
];

/**
 * Pushes offsets, and a mask if there is one. Offsets are unaligned and may overlap. The base
 * lies 0xf000 below the window, so that a 16-bit offset read with a sign would miss it.
 */
function addressing(bench, shape, isMasked) {
  const { random } = bench;
  const offsets = sample(random, shape, () => random.below(windowSize - 8));
  const stored = offsets.map((row) => row.map((at) => BigInt(at + 0xf000)));
  bench.load(stored, retyped(shape, random.pick(offsetTypes)));
  const mask = isMasked ? loadMask(bench, shape) : undefined;

  const region = bench.region(windowSize);
  return {
    region,
    operand: `[${bench.register(region.address - 0xf000)}]`,
    offsetAt: (i, j) => (mask?.[i][j] === 0n ? undefined : offsets[i][j]),
  };
}

/** The masked operations have no LB2. */
function scatteredShape(bench, type, isMasked) {
  const shape = plainShape(bench.random, type);
  if (!isMasked) return [shape, (...more) => bench.shape(shape, ...more)];

  const { columns, rows } = shape;
  return [
    { ...shape, width: columns },
    (...more) => bench.attributes([columns, rows], type.name, ...more),
  ];
}

function gather(name, type) {
  return (bench) => {
    const isMasked = name.endsWith(".MASK");
    const [shape, attributes] = scatteredShape(bench, type, isMasked);
    const { region, operand, offsetAt } = addressing(bench, shape, isMasked);
    region.initial.set(times(windowSize, () => bench.random.below(256)));

    bench.try(
      `${name} ${attributes(shape.padding)}`,
      sourcesText(isMasked ? 2 : 1),
      operand,
      `->U<${sizeText(shape.size)}>`,
    );
    const gathered = matrixOf(shape.rows, shape.columns, (i, j) => {
      const at = offsetAt(i, j);
      return at === undefined ? at : region.initial.readBigUInt64LE(at);
    });
    bench.expect(gathered, shape);
  };
}

function scatter(name, type) {
  return (bench) => {
    const isMasked = name.endsWith(".MASK");
    const [shape, attributes] = scatteredShape(bench, type, isMasked);
    const matrix = noise(bench.random, shape);
    bench.load(matrix, shape);
    const { region, operand, offsetAt } = addressing(bench, shape, isMasked);

    region.subject = bench.try(
      `${name} ${attributes()}`,
      sourcesText(isMasked ? 3 : 2),
      operand,
    );
    region.final = Buffer.from(region.initial);
    forEachElement(matrix, (element, i, j) => {
      const at = offsetAt(i, j);
      if (at !== undefined) writeElement(region.final, at, type, 0, element);
    });
  };
}

const overTypes = (testCase, name) =>
  byteTypes.map((type) => testCase(name, type));

export const tma = {
  TLOAD: transfers(load, ["NORM", "ND2NZ", "ND2ZN", "DN2NZ", "DN2ZN"]),
  TSTORE: transfers(store, ["NORM", "NZ2ND", "ZN2ND", "NZ2DN"]),
  TMOV: moves,
  MGATHER: overTypes(gather, "MGATHER"),
  MSCATTER: overTypes(scatter, "MSCATTER"),
  "MGATHER.MASK": overTypes(gather, "MGATHER.MASK"),
  "MSCATTER.MASK": overTypes(scatter, "MSCATTER.MASK"),
};
