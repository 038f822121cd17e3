/**
 * A matrix is an array of rows. A frame says how one lies in a tile: its type, its
 * layout, and the numbers of all its rows and columns, `height` and `width`.
 */
import { times } from "../../scalar/random.ts";
import { movedAs, paddingOf } from "./types.ts";

export const layouts = ["ND", "DN", "NZ", "ZN", "ZZ", "NN"];

export function matrixOf(rows, columns, make) {
  return times(rows, (i) => times(columns, (j) => make(i, j)));
}

export function forEachElement(matrix, visit) {
  for (const [i, row] of matrix.entries()) {
    for (const [j, element] of row.entries()) visit(element, i, j);
  }
}

export function transposed(matrix) {
  return matrixOf(matrix[0].length, matrix.length, (i, j) => matrix[j][i]);
}

/** A matrix of 4-bit elements and its shape, in pairs. A pair is two neighbours in the layout, and an odd element gets Max. */
export function inPairs(matrix, shape) {
  const { type, layout = "ND" } = shape;
  if (type.step !== 4) return [matrix, shape];

  const paired = (lines) =>
    matrixOf(lines.length, Math.ceil(lines[0].length / 2), (i, j) => {
      const high = lines[i][2 * j + 1] ?? paddingOf(type, "Max");
      return BigInt.asUintN(4, lines[i][2 * j]) | (high << 4n);
    });
  const isByRows = ["ND", "NZ", "ZZ"].includes(layout);
  const pairs = isByRows
    ? paired(matrix)
    : transposed(paired(transposed(matrix)));
  const [rows, columns] = [pairs.length, pairs[0].length];
  const width = isByRows ? Math.ceil(shape.width / 2) : shape.width;
  return [pairs, { ...shape, type: movedAs(type), rows, columns, width }];
}

export function roundUp(count, unit) {
  return Math.ceil(count / unit) * unit;
}

/** Its rows and columns. */
export function fractalOf(layout, type) {
  const in32Bytes = 256 / type.step;
  const depth = type.name === "e8m0" ? 2 : in32Bytes;
  return {
    ND: [1, 1],
    DN: [1, 1],
    NZ: [16, in32Bytes],
    ZN: [in32Bytes, 16],
    ZZ: [16, depth],
    NN: [depth, 16],
    ACC: [16, 16],
  }[layout];
}

/** The first letter orders the fractals, and the second the elements of each: Z by rows, N by columns. */
export function indexIn({ type, layout, height, width }, i, j) {
  const [outer, inner] = { ND: "ZZ", DN: "NN", ACC: "NZ" }[layout] ?? layout;
  const [rows, columns] = fractalOf(layout, type);
  const [down, across] = [Math.floor(i / rows), Math.floor(j / columns)];

  const fractal =
    outer === "Z"
      ? down * (width / columns) + across
      : across * (height / rows) + down;
  const element =
    inner === "Z"
      ? (i % rows) * columns + (j % columns)
      : (j % columns) * rows + (i % rows);
  return fractal * rows * columns + element;
}

/** The least tile that holds so many elements. */
export function sizeFor({ step }, count) {
  return Math.max(256, 2 ** Math.ceil(Math.log2((count * step) / 8)));
}

export function heightOf({ step }, size, width) {
  return Math.floor((size * 8) / (width * step));
}

/** Little-endian, and the first of several elements in a byte is lowest. */
export function writeElement(bytes, start, { step }, index, pattern) {
  const at = start + Math.floor((index * step) / 8);
  if (step === 64) {
    bytes.writeBigUInt64LE(BigInt.asUintN(64, pattern), at);
    return;
  }

  const value = Number(BigInt.asUintN(step, pattern));
  if (step >= 8) {
    bytes.writeUIntLE(value, at, step / 8);
    return;
  }

  const shift = (index * step) % 8;
  bytes[at] = (bytes[at] & ~((2 ** step - 1) << shift)) | (value << shift);
}

/** All the bytes of a tile. An element that is undefined is left as padding. */
export function bytesOf(matrix, frame) {
  const { type, size, padding, layout = "ND" } = frame;
  const filler = Buffer.alloc(8);
  const pattern = paddingOf(type, padding);
  for (let index = 0; index < 64 / type.step; index++)
    writeElement(filler, 0, type, index, pattern);

  const bytes = Buffer.alloc(size, filler);
  const height = frame.height ?? heightOf(type, size, frame.width);
  const whole = { ...frame, layout, height };
  forEachElement(matrix, (element, i, j) => {
    if (element !== undefined)
      writeElement(bytes, 0, type, indexIn(whole, i, j), element);
  });
  return bytes;
}
