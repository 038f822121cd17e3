/** The live tiles, and one of them as numbers to draw. */
import {
  elementsIn,
  type Inspection,
  numberOf,
  type TileView,
} from "@linx/debugger";
import { sizeText } from "@linx/diagnostics";
import { type Axis, axesOf, type Matrix, offsetOn } from "@linx/isa";
import type {
  Reading,
  TilePicture,
  TileSummary,
} from "../../protocol/machine-views.ts";
import { typeOf } from "./readings.ts";
import type { SourceMap } from "./source-map.ts";

export function tilesOf(state: Inspection, map: SourceMap): TileSummary[] {
  return liveTiles(state).map((tile) => ({
    name: tile.name,
    summary: summaryOf(tile),
    line: map.lineAt(tile.producer),
    isTyped: tile.matrix !== undefined,
  }));
}

export function pictureOf(
  state: Inspection,
  name: string,
  reading: Reading,
): TilePicture | undefined {
  const tile = liveTiles(state).find((each) => each.name === name);
  if (!tile?.bytes) return undefined;

  const matrix = tile.matrix ?? asMatrix(tile, reading);
  const { type, extent, valid, fractal } = matrix;
  const axes = axesOf(matrix);
  const rowOffsets = offsetsOn(axes.row, extent.rows);
  const columnOffsets = offsetsOn(axes.column, extent.columns);

  const elementAt = elementsIn(tile.bytes, type);
  const bits = BigUint64Array.from(
    rowOffsets.flatMap((row) => columnOffsets.map((column) => row + column)),
    (index) => elementAt(index),
  );
  const values = Array.from(bits, (each) => numberOf(type, each));
  const range = rangeOf(values, matrix);
  return {
    extent,
    valid,
    values,
    bits,
    width: type.bits,
    range,
    rowOffsets,
    columnOffsets,
    fractal,
  };
}

/** The formals of a running body first. */
function liveTiles(state: Inspection): TileView[] {
  return [...(state.group()?.tiles() ?? []), ...state.liveTiles()];
}

function summaryOf({ matrix, size, storedBits }: TileView): string {
  if (!matrix)
    return `${sizeText(size)}${storedBits ? ` of ${storedBits}-bit stores` : ""}`;

  const { valid, type, layout } = matrix;
  return `${valid.rows}×${valid.columns} ${type.name} ${layout}`;
}

/** What a body has stored has no shape, and is drawn by rows, as nearly square as may be. */
function asMatrix(
  { size, storedBits = 32 }: TileView,
  reading: Reading,
): Matrix {
  const count = (8 * size) / storedBits;
  const columns = 2 ** Math.ceil(Math.log2(count) / 2);
  const extent = { rows: Math.floor(count / columns), columns };
  return {
    type: typeOf(storedBits, reading),
    layout: "ND",
    fractal: { rows: 1, columns: 1 },
    extent,
    valid: extent,
  };
}

function offsetsOn(axis: Axis, length: number): number[] {
  return Array.from({ length }, (_, at) => offsetOn(axis, at));
}

function rangeOf(
  values: TilePicture["values"],
  { extent, valid }: Matrix,
): TilePicture["range"] {
  const counted = values.filter(
    (value, at) =>
      Number.isFinite(Number(value)) &&
      at % extent.columns < valid.columns &&
      at < valid.rows * extent.columns,
  );
  counted.sort((a, b) => Number(a > b) - Number(a < b));
  return {
    least: counted[0] ?? Infinity,
    most: counted.at(-1) ?? -Infinity,
    offScale: valid.rows * valid.columns - counted.length,
  };
}
