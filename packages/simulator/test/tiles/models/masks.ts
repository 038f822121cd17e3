/** A mask is a matrix of single bits, with the width of the matrix that it serves. */
import { bytesOf, matrixOf } from "./layouts.ts";
import { denseShape, retyped } from "./shapes.ts";
import { types } from "./types.ts";

const bit = { name: "u1", step: 1, range: [0n, 1n] };

export const maskShape = (shape) => retyped(shape, bit);

/** Pushes a random mask onto T, as plain bytes. */
export function loadMask(bench, shape) {
  const { rows, columns } = shape;
  const mask = matrixOf(rows, columns, () => bench.random.unsigned(1));

  const bytes = bytesOf(mask, { ...maskShape(shape), padding: "Max" });
  bench.load([[...bytes].map(BigInt)], denseShape(types.u8, 1, bytes.length));
  return mask;
}
