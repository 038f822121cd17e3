/** Shapes to try. `rows` and `columns` are the valid area, and `width` counts all columns. */
import { fractalOf, matrixOf, sizeFor } from "./layouts.ts";
import { anyElement, paddings } from "./types.ts";

/** Square, oblong, a lone row or column, and partly valid with short rows and with long ones. */
// biome-ignore format: a table
const kinds = [
  ()      => [8, 8, 8],
  ()      => [4, 16, 16],
  (below) => [1, 2 + below(40), 42],
  (below) => [2 + below(20), 1, 1],
  (below) => [2 + below(9), 2 + below(8), 10 + below(4)],
  (below) => [2 + below(9), 2 + below(8), 16],
  (below) => [3, 33 + below(7), 40],
];

export function plainShape(random, type) {
  const kind = random.pick(kinds);
  const [rows, columns, width] = kind((limit) => random.below(limit));
  return shapeOf(random, type, rows, columns, width);
}

export function shapeOf(random, type, rows, columns, least = columns) {
  const width = type.step === 4 ? least + (least % 2) : least;
  const size = sizeFor(type, rows * width) * (random.oneIn(4) ? 2 : 1);
  return { type, rows, columns, width, size, padding: random.pick(paddings) };
}

/** Whole fractals of each layout, and as a rule several each way, which tells the layouts apart. */
export function fractalShape(random, type, ...layouts) {
  const fractals = layouts.map((layout) => fractalOf(layout, type));
  const [height, width] = [0, 1].map((axis) => {
    const unit = Math.max(16, ...fractals.map((fractal) => fractal[axis]));
    return unit * random.pick(unit === 16 ? [1, 2, 2, 4] : [1, 2, 2]);
  });

  const isFull = random.oneIn(3);
  const [rows, columns] = [height, width].map((all) =>
    isFull ? all : all - random.below(all / 2),
  );
  const size = sizeFor(type, height * width);
  const padding = random.pick(paddings);
  return { type, rows, columns, width, size, padding };
}

/** The same matrix in another type, in the least tile that holds it. */
export function retyped(shape, type) {
  return { ...shape, type, size: sizeFor(type, shape.rows * shape.width) };
}

/** Rows with no gaps between them. */
export function denseShape(type, rows, columns, padding) {
  const size = sizeFor(type, rows * columns);
  return { type, rows, columns, width: columns, size, padding };
}

export function sample(random, { type, rows, columns }, draw = anyElement) {
  return matrixOf(rows, columns, () => draw(random, type));
}

/** For moves, to which the values are nothing. */
export function noise(random, shape) {
  return sample(random, shape, (_, type) => random.unsigned(type.step));
}
