/** The findings for a source tile, or ACC, that is not read as what it holds. */
import type { Finding } from "@linx/blocks";
import {
  type DataType,
  dataTypes,
  type Match,
  type Matrix,
  type RuleCode,
  type SourceRole,
  sourceShapes,
  type TileOperation,
  tileName,
  tileOperations,
  undefinedScales,
} from "@linx/isa";
import { madeAt, rolesOf, type TileCall, tileMark } from "./call.ts";
import { matrixText, shapeText, type TileContext } from "./facts.ts";
import { illegalMismatches, type Mismatch, mismatchOf } from "./mismatch.ts";
import type { Planner } from "./planner.ts";
import { countText, mayBeMultiple } from "./unknowns.ts";

const codes: Readonly<Record<Mismatch, RuleCode>> = {
  type: "tile-type",
  layout: "tile-layout",
  shape: "tile-shape",
  unproven: "tile-layout",
  fractals: "tile-layout",
  mask: "tile-type",
  padding: "unwritten",
};

export function checkSource(
  { block, call, context }: Planner,
  index: number,
  role: SourceRole,
  wanted: Matrix,
  match: Match,
): Finding | undefined {
  const { operation, bindings } = call;
  const { holds, producer } = context.sources[index] ?? {};
  const mismatch = holds && mismatchOf(wanted, holds, match);
  if (!mismatch || (mismatch === "fractals" && operation.work.kind !== "store"))
    return undefined;

  const input = bindings.inputTiles[index];
  const isMisplaced = ["layout", "shape", "unproven"].includes(mismatch);
  const rule = isMisplaced ? sourceShapes[role].rule : undefined;
  const code = rule ?? codes[mismatch];
  const purpose = role === "matrix" ? "" : ` for its ${role}`;
  const refusal = role.endsWith("scales") && undefinedScales(call.type);
  return {
    code,
    message: `${operation.name} reads ${matrixText(wanted)}${purpose}, and ${input && tileName(input)} holds ${matrixText(holds)}`,
    marks: [tileMark(block, "inputs", index), ...madeAt(producer)],
    notes: refusal
      ? [
          `even with its scales in order, this product cannot run here: ${refusal}`,
        ]
      : undefined,
    help:
      (mismatch === "type" && secondTypeHint(call, role, holds.type)) ||
      hintFor(mismatch, operation, wanted, holds),
    cause: role.endsWith("scales")
      ? `scales ${holds.layout}`
      : `${role} ${placementOf(wanted)} ${placementOf(holds)}`,
    isAdvice: !illegalMismatches.includes(mismatch),
    mistake: `${code} ${producer}`,
    ...(rule && exchangeOf(call, context)),
  };
}

/** What the full tiles of a loop have in common with those at its edges. */
function placementOf({ type, layout, extent }: Matrix): string {
  return `${type.name} ${layout} ${extent.columns}`;
}

/** If each factor of a product lies as the other should, that is one mistake. */
function exchangeOf(
  call: TileCall,
  { sources }: TileContext,
): Pick<Finding, "help" | "mistake"> | undefined {
  const roles = rolesOf(call);
  const left = sources[roles.indexOf("left matrix")];
  const right = sources[roles.indexOf("right matrix")];
  const areExchanged =
    left?.holds?.layout === sourceShapes["right matrix"].layout &&
    right?.holds?.layout === sourceShapes["left matrix"].layout;
  if (!areExchanged) return undefined;

  return {
    help: "the left matrix comes first and lies in NZ, and the right one in ZN: are the two exchanged?",
    mistake: `exchange ${left.producer} ${right.producer}`,
  };
}

export function checkSums(
  { block, call, context }: Planner,
  wanted: Matrix,
): Finding | undefined {
  const { holds, producer = 0 } = context.accumulator ?? {};
  const mismatch =
    holds &&
    (wanted.type === holds.type ? mismatchOf(wanted, holds, "bits") : "type");
  if (!mismatch) return undefined;

  const isAdvice = mismatch === "padding";
  return {
    code: mismatch === "type" ? "A9.7" : codes[isAdvice ? "padding" : "shape"],
    message: `${call.operation.name} reads ${matrixText(wanted)}, and ACC holds ${matrixText(holds)}`,
    marks: [[block.address], [producer, "ACC was written here"]],
    help:
      mismatch === "shape"
        ? "in CUBE blocks, lb0 counts rows and lb1 columns"
        : undefined,
    isAdvice,
  };
}

/** The likeliest way to mend a block that misreads a tile. */
function hintFor(
  mismatch: Mismatch,
  operation: TileOperation,
  wanted: Matrix,
  held: Matrix,
): string | undefined {
  switch (mismatch) {
    case "type":
      return wanted.type.bits === held.type.bits
        ? "name the type that the tile holds, or convert its values with TCVT; to use its bits as they are, put `.allow tile-type` before this block"
        : "name the type that the tile holds, or convert it with TCVT";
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
