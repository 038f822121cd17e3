/**
 * A plan says which matrices a tile block reads and writes. For
 * `TROWSUM <LB0:30, LB1:8, LB2:32, FP32>, T#1, ->U<256B>` it reads 8 x 30 elements in
 * rows of 32, and writes a column of 8. The validator makes a plan from what it knows
 * before a run, and keeps the findings. The simulator makes one from what is really
 * there, and carries it out.
 */
import { type Block, bindingsOf, type Finding } from "@linx/blocks";
import { sizeText } from "@linx/diagnostics";
import { boundLimits, ggpr, unpacked } from "@linx/isa";
import { secondTypeOf, type TileCall } from "./call.ts";
import { checkBounds, checkSizes } from "./descriptors.ts";
import { planHistogram, planIndexed, planReshape } from "./elements.ts";
import type { StoredMatrix, TileContents, TileContext } from "./facts.ts";
import { checkTileHeader, ignoredParts } from "./header.ts";
import { planCopy, planLoad, planMove, planStore } from "./movements.ts";
import { Fatal, type Matrices, Planner } from "./planner.ts";
import { planDrain, planProduct } from "./products.ts";
import { countText } from "./unknowns.ts";

export interface TilePlan extends Matrices, TileCall {
  /** By output. */
  readonly results: readonly TileContents[];
  /** The block with its dimensions, types and sizes, in words. */
  readonly note: string;
}

/** A `fatal` finding leaves the block no meaning, even if its rule is allowed. */
export type PlanResult = { readonly findings: readonly Finding[] } & (
  | { readonly plan: TilePlan; readonly fatal?: undefined }
  | { readonly plan?: undefined; readonly fatal: Finding }
);

function readHeader(
  block: Block,
): { findings: Finding[] } & (
  | { call: TileCall; fatal?: undefined }
  | { call?: undefined; fatal: Finding }
) {
  const { operation, type, unit } = block.tileFunction ?? {};
  if (!operation || !type || !unit)
    return { findings: [], fatal: reserved(block) };

  const call = { bindings: bindingsOf(block), operation, type, unit };
  const fatal = checkTileHeader(block, call);
  if (fatal) return { findings: [], fatal };
  return { findings: ignoredParts(block, call), call };
}

/** `intern` may exchange each result for an equal one. */
export function planTileBlock(
  block: Block,
  context: TileContext,
  intern = (matrix: StoredMatrix) => matrix,
): PlanResult {
  const { call, findings: ofHeader, fatal } = readHeader(block);
  if (!call) return { findings: [], fatal };

  const { bindings, operation, type, unit } = call;
  const planner = new Planner(block, call, context);
  const note = describe(planner);
  const noted = (finding: Finding): Finding => ({
    ...finding,
    notes: [note, ...(finding.notes ?? [])],
  });
  const findings = (): Finding[] => [
    ...ofHeader,
    ...emptiness(planner),
    ...planner.findings.map(noted),
  ];
  try {
    const { sources, accumulator, outputs, keeps, isVerbatim, isUncertain } =
      matricesOf(planner);
    const results = outputs.map((output, index) => {
      const holds = keeps ? keeps.holds : intern(unpacked(output));
      const size = bindings.outputTiles[index]?.bytes ?? 0;
      return { size, holds, storedBits: keeps?.storedBits };
    });
    // biome-ignore format: field by field, so that all plans have one hidden class
    const plan = {
      bindings, operation, type, unit,
      sources, accumulator, outputs, isVerbatim, isUncertain, results, note,
    };
    return { findings: findings(), plan };
  } catch (stop) {
    if (!(stop instanceof Fatal)) throw stop;
    return { findings: findings(), fatal: noted(stop.finding) };
  }
}

/**
 * What a header shows by itself, with its dimensions if they are all constants.
 * One in a register is left to the flow, which may know it, and to the run.
 */
export function checkTileBlock(block: Block): Finding[] {
  const { dimensions } = bindingsOf(block);
  const bounds: number[] = [];
  for (const { dimension, offset } of dimensions)
    bounds[dimension] = offset & boundLimits.largest;

  const isConstant = dimensions.every(({ register }) => register === ggpr.zero);
  const { findings, fatal } = isConstant
    ? planTileBlock(block, { bounds, sources: [] })
    : readHeader(block);
  // A matrix that misses its tile, because a size or a bound is illegal, is the same mistake.
  const causes = [checkSizes(block) ?? [], checkBounds(block)].flat();
  const mistake = causes.length > 0 ? `size ${block.address}` : undefined;
  return [
    ...causes.map((cause) => ({ ...cause, mistake })),
    ...(fatal ? [{ ...fatal, mistake }] : findings),
  ];
}

function matricesOf(planner: Planner): Matrices {
  const { work, sources, outputs } = planner.call.operation;
  // biome-ignore format: a table
  switch (work.kind) {
    case "load":        return planLoad(planner);
    case "store":       return planStore(planner);
    case "move":        return planMove(planner);
    case "copy":        return planCopy(planner);
    case "product":     return planProduct(planner, work);
    case "drain":       return planDrain(planner);
    case "gatherRows":
    case "scatterRows": return planIndexed(planner, work.kind);
    case "reshape":     return planReshape(planner);
    case "histogram":   return planHistogram(planner);
    case "save":
    case "restore":     return { sources: [], outputs: [] };
    case "gather": case "scatter": case "elements": case "reduce": case "transpose":
      return {
        sources: sources.map((role, index) => planner.read(index, role)),
        outputs: outputs.most > 0 ? [planner.write()] : [],
      };
  }
}

function reserved({ address, kind, tileFunction }: Block): Finding {
  return {
    code: "tile-operation",
    message: `function ${tileFunction?.selector} of ${kind.name} is reserved, and has no meaning`,
    marks: [[address]],
  };
}

function emptiness({ block, call, bounds }: Planner): Finding[] {
  const { bindings, operation } = call;
  const zero = bindings.dimensions.find(
    ({ dimension }) =>
      bounds[dimension] === 0 && dimension < operation.bounds.length,
  );
  if (!zero) return [];
  return [
    {
      code: "empty-tile",
      message: `lb${zero.dimension} is 0, so this ${operation.name} has no element to work on`,
      marks: [[block.address]],
      help: `0 does not stand for the whole tile: give the number of ${operation.bounds[zero.dimension]}. \`--allow empty-tile\` or \`.allow empty-tile\` lets the block do nothing`,
      // A computed dimension may well be 0, as at the edge of a matrix.
      isAdvice: zero.register !== ggpr.zero || zero.offset !== 0,
    },
  ];
}

/** `TLOAD of FP16, with lb0 = 40 (valid columns), ..., into 1 KB`. */
function describe({ call, bounds }: Planner): string {
  const { operation, bindings, type } = call;
  const types = new Set([type.name, secondTypeOf(call).name]);
  const dimensions = operation.bounds.map(
    (role, index) => `lb${index} = ${countText(bounds[index] ?? 1)} (${role})`,
  );
  const sizes = bindings.outputTiles.map((output) =>
    sizeText(output?.bytes ?? 0),
  );
  const into = sizes.length > 0 ? `, into ${sizes.join(" + ")}` : "";
  const given = dimensions.length > 0 ? `, with ${dimensions.join(", ")}` : "";
  const pairs = call.unit.pairOf ? " in pairs" : "";
  return `${operation.name} of ${[...types].join(" and ")}${pairs}${given}${into}`;
}
