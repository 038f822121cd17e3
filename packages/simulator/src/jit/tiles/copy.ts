/**
 * A copy by whole vectors, a patch at a time. Where the source is transposed, the patch is a square
 * that is one vector wide, such as 8 × 8 elements of FP16. It is loaded by columns and transposed in
 * registers, so no element is loaded by itself. Any other patch is up to two cache lines of a row.
 */
import { type Axis, offsetOn, type Shape } from "@linx/isa";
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

/** In vectors. */
const patchWidths = [8, 4, 2, 1];

/** The patch of a mapping that only copies, and that comes to whole patches whose lines are vectors. */
export function patchOf(mapping: Mapping): Shape | undefined {
  const { shape, meaning, sources, target } = mapping;
  const [source] = sources;
  const side = vectorBits / target.bits;
  const isCopy =
    meaning.op === "read" &&
    meaning.source.file === "inputTile" &&
    sources.length === 1 &&
    source?.bits === target.bits;

  if (!isCopy || target.bits < 8 || !hasVectors(target, target.column))
    return undefined;

  const patches = hasVectors(source, source.column)
    ? patchWidths.map((width) => ({ rows: 1, columns: width * side }))
    : hasVectors(source, source.row)
      ? [{ rows: side, columns: side }]
      : [];
  return patches.find(
    ({ rows, columns }) =>
      shape.rows % rows === 0 && shape.columns % columns === 0,
  );
}

/** It takes the arguments rows, columns, the base of the target and that of the source. */
export function translateCopy(
  mapping: Mapping,
  patch: Shape,
): Uint8Array<ArrayBuffer> {
  const { target } = mapping;
  const source = mapping.sources[0] as View;
  const side = vectorBits / target.bits;
  const isAcross = patch.rows > 1;

  const code = new FunctionWriter();
  const [rows, columns] = [argument(code, 0), argument(code, 1)];
  const to = new Cursor(code, target, argument(code, 2));
  const from = new Cursor(code, source, argument(code, 3));
  const [i, j] = [code.local(types.i32), code.local(types.i32)];

  const copyPatch = (): void => {
    const length = isAcross ? side : patch.columns / side;
    const lines = Array.from({ length }, (_, at) => {
      const offset = offsetOn(source.column, isAcross ? at : at * side) / 8;
      return leaf(() => from.pushAddress().simd(simd.v128.load, offset));
    });
    const graphs = new GraphWriter(code);
    const locals = (isAcross ? transpose(lines) : lines).map((line) =>
      graphs.compute(line),
    );
    locals.forEach((local, at) => {
      to.pushAddress().get(local);
      const bit = isAcross
        ? offsetOn(target.row, at)
        : offsetOn(target.column, at * side);
      code.simd(simd.v128.store, bit / 8);
    });
  };

  code.count(i, patch.rows, rows, () => {
    for (const cursor of [to, from]) cursor.toRow(i);
    code.i32(0).set(j);
    code.count(j, patch.columns, columns, () => {
      for (const cursor of [to, from]) cursor.toColumn(j);
      copyPatch();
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
