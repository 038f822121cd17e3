/**
 * A blocked copy, in squares that are one vector wide: 8 × 8 elements of FP16. Where the source is
 * transposed, a square is loaded by columns and transposed in registers, so no element is loaded
 * by itself.
 */
import { type Axis, offsetOn } from "@linx/isa";
import type { Mapping } from "../../execute/tiles/kernels.ts";
import type { View } from "../../execute/tiles/views.ts";
import {
  GraphWriter,
  leaf,
  shuffle,
  simd,
  type Vector,
} from "../simd/graph.ts";
import { FunctionWriter, types } from "../wasm.ts";
import { argument } from "./arguments.ts";
import { Cursor } from "./cursor.ts";
import { isContiguous } from "./order.ts";

const vectorBits = 128;

/** Whether a mapping only copies, and comes to whole squares whose lines are vectors. */
export function isCopyOfSquares(mapping: Mapping): boolean {
  const { shape, meaning, sources, target } = mapping;
  const [source] = sources;
  const side = vectorBits / target.bits;
  const isCopy =
    meaning.op === "read" &&
    meaning.source.file === "inputTile" &&
    sources.length === 1 &&
    source?.bits === target.bits;

  return (
    isCopy &&
    target.bits >= 8 &&
    shape.rows % side === 0 &&
    shape.columns % side === 0 &&
    hasVectors(target, target.column) &&
    (hasVectors(source, source.column) || hasVectors(source, source.row))
  );
}

/** It takes the arguments rows, columns, the base of the target and that of the source. */
export function translateCopy(mapping: Mapping): Uint8Array<ArrayBuffer> {
  const { target } = mapping;
  const source = mapping.sources[0] as View;
  const side = vectorBits / target.bits;
  const isAcross = !hasVectors(source, source.column);

  const code = new FunctionWriter();
  const [rows, columns] = [argument(code, 0), argument(code, 1)];
  const to = new Cursor(code, target, argument(code, 2));
  const from = new Cursor(code, source, argument(code, 3));
  const [i, j] = [code.local(types.i32), code.local(types.i32)];

  const copySquare = (): void => {
    const lines = Array.from({ length: side }, (_, at) => {
      const offset = offsetOn(isAcross ? source.column : source.row, at) / 8;
      return leaf(() => from.pushAddress().simd(simd.v128.load, offset));
    });
    const graphs = new GraphWriter(code);
    const locals = (isAcross ? transpose(lines) : lines).map((line) =>
      graphs.compute(line),
    );
    locals.forEach((local, at) => {
      to.pushAddress().get(local);
      code.simd(simd.v128.store, offsetOn(target.row, at) / 8);
    });
  };

  code.count(i, side, rows, () => {
    for (const cursor of [to, from]) cursor.toRow(i);
    code.i32(0).set(j);
    code.count(j, side, columns, () => {
      for (const cursor of [to, from]) cursor.toColumn(j);
      copySquare();
    });
  });
  return code.codeSection();
}

function hasVectors({ bits }: View, axis: Axis): boolean {
  return isContiguous(axis, bits, vectorBits / bits);
}

/**
 * Transposes by perfect shuffles. Interleaving the upper half of the lines with the lower rotates
 * the bits of each element's index by one, so after log2(side) rounds row and column have changed
 * places.
 */
function transpose(square: readonly Vector[]): readonly Vector[] {
  const side = square.length;
  const half = side / 2;
  const interleaved = (lines: readonly Vector[], at: number): Vector => {
    const first = (at % 2) * half;
    const indexes = lines.map((_, n) => first + (n >> 1) + (n % 2) * side);
    const [upper, lower] = [lines[at >> 1], lines[half + (at >> 1)]];
    return shuffle(vectorBits / 8 / side, indexes, upper as Vector, lower);
  };

  let lines = square;
  for (let turned = 1; turned < side; turned *= 2)
    lines = lines.map((_, at, before) => interleaved(before, at));
  return lines;
}
