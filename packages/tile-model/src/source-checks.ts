/** The findings for a source tile, or ACC, that is not read as what it holds. */
import type { Block, Finding } from "@linx/blocks";
import {
  type Match,
  type Matrix,
  type RuleCode,
  type SourceRole,
  sourceShapes,
  tileName,
  undefinedScales,
} from "@linx/isa";
import { madeAt, rolesOf, type TileCall, tileMark } from "./call.ts";
import { matrixText, type TileContext } from "./facts.ts";
import { hintFor, secondTypeHint } from "./hints.ts";
import { illegalMismatches, type Mismatch, mismatchOf } from "./mismatch.ts";

interface Reader {
  readonly block: Block;
  readonly call: TileCall;
  readonly context: TileContext;
}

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
  { block, call, context }: Reader,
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
  { block, call, context }: Reader,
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
