/** The likeliest way to mend a block that misreads a tile. */
import { type Matrix, type TileOperation, tileOperations } from "@linx/isa";
import { shapeText } from "./facts.ts";
import type { Misreading } from "./misreading.ts";
import { mayBeMultiple } from "./unknowns.ts";

export function remedyFor(
  fault: Misreading,
  operation: TileOperation,
  wanted: Matrix,
  held: Matrix,
): string | undefined {
  switch (fault) {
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

function forLayout({ layout }: Matrix, held: Matrix): string {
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
    return valid.columns > 1 && extent.columns !== held.extent.columns
      ? "lb2 gives the length of a tile's rows"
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
