/** The help for a block that misreads a tile: the likeliest way to mend it. */
import {
  type DataType,
  dataTypes,
  type Matrix,
  type SourceRole,
  type TileOperation,
  tileOperations,
} from "@linx/isa";
import type { TileCall } from "./call.ts";
import { shapeText } from "./facts.ts";
import type { Mismatch } from "./mismatch.ts";
import { countText, mayBeMultiple } from "./unknowns.ts";

export function hintFor(
  mismatch: Mismatch,
  operation: TileOperation,
  wanted: Matrix,
  held: Matrix,
): string | undefined {
  switch (mismatch) {
    case "type":
      return "name the type that the tile holds, or convert it with TCVT";
    case "layout":
    case "unproven":
      return forLayout(wanted, held);
    case "shape":
      return forShape(operation, wanted, held);
    case "fractals":
      return `NORM stores fractals as they lie: change the layout to ND, here or where the tile is made, or store it as U${wanted.type.bits} if that is meant`;
    case "mask":
      return "a mask has one bit for each element, not one byte: TCMPS.NE with zero packs it";
    case "padding":
      return "outside its valid area a tile is unspecified, unless its maker names a padding such as Zero";
  }
}

/** A product with no B.DATR reads both sides in one type. `held` is that of the tile, if it is known. */
export function secondTypeHint(
  { operation, bindings, type }: TileCall,
  role: SourceRole,
  held?: DataType,
): string | undefined {
  if (role !== "right matrix" || bindings.attributes.type) return undefined;
  if (held === type) return undefined;
  if (held && !operation.secondTypes?.(type).includes(held)) return undefined;

  const cure = held
    ? `add one that names ${held.name}, or convert the tile to ${type.name} first (in C++, TCVT it, so that both tiles of the product have one element type)`
    : "if the right one has a narrower type, add one that names it";
  return `this header has no B.DATR, so both matrices are read as ${type.name}: ${cure}`;
}

function forLayout({ layout, type }: Matrix, held: Matrix): string {
  if (type === dataTypes.E8M0 && held.layout === "ND" && layout !== "ND") {
    const cure =
      held.valid.rows === 1
        ? "if this one row already has them in that order, as a gather may leave it, `--allow tile-layout` reads it as it lies"
        : "a plain load leaves them in rows, so rearrange them with `TMOV ND2ZZ` and `TMOV ND2NN`";
    return `MX scales must lie in fractals, ZZ on the left and NN on the right: ${cure}`;
  }
  if (layout === held.layout)
    return "ACCCVT keeps the fractals of ACC unless its layout says `.canon`";

  return `give the block that makes it a layout change to ${layout}, or use \`TMOV ${held.layout}2${layout}\``;
}

function forShape(
  { name, work }: TileOperation,
  wanted: Matrix,
  held: Matrix,
): string | undefined {
  const { layout, valid, extent } = wanted;
  const { rows, columns } = held.valid;
  if (
    name.includes("EXPAND") &&
    [valid, held.valid].every(
      (shape) => shape.rows === 1 || shape.columns === 1,
    )
  )
    return "TROWEXPAND operations repeat a column, and TCOLEXPAND operations a row";
  if (rows !== columns && rows === valid.columns && columns === valid.rows)
    return "are two dimensions exchanged? lb0 counts rows in CUBE blocks, and columns in the others";

  const broadcast = `T${columns === 1 ? "ROW" : "COL"}EXPAND${name.slice(1)}`;
  if ((rows === 1 || columns === 1) && tileOperations.has(broadcast))
    return `${broadcast} repeats a ${columns === 1 ? "column" : "row"} across a matrix, or else T${columns === 1 ? "ROW" : "COL"}EXPAND makes the matrix`;

  if (layout === "ND")
    return extent.columns > 1 && extent.columns !== held.extent.columns
      ? `the tile was made with rows of ${countText(held.extent.columns)}, and is read with rows of ${countText(extent.columns)}: give both blocks the same lb2, the tile's Col. Without one, rows are as long as lb0`
      : undefined;
  if (
    work.kind === "product" &&
    !mayBeMultiple(Math.log2(extent.rows * extent.columns), 1)
  )
    return `no tile has the extent ${shapeText(extent)}: pad this one with Zero, and multiply all ${shapeText(held.extent)} of it`;

  const orWhole =
    work.kind === "product"
      ? ", or pad it with Zero and multiply all of it"
      : "";
  return `in ${layout}, the extent of a tile is part of every address: make it ${shapeText(extent)} by its size and lb2${orWhole}`;
}
