/**
 * A plan says which matrices a tile block reads and writes. The validator makes
 * one from what it knows before a run, and keeps the findings. The simulator
 * makes one from what is really there, and carries it out.
 */
import { type Block, bindingsOf, type Finding } from "@linx/blocks";
import { sizeText } from "@linx/diagnostics";
import { boundLimits, ggpr, type Matrix, unpacked } from "@linx/isa";
import { secondTypeOf, type TileCall } from "./call.ts";
import {
  planElements,
  planHistogram,
  planIndexed,
  planReduction,
  planReshape,
  planTranspose,
} from "./elements.ts";
import type {
  Holding,
  Surroundings,
  TileContents,
  TileFacts,
} from "./facts.ts";
import { checkTileHeader } from "./header.ts";
import {
  planCopy,
  planLoad,
  planMove,
  planScattered,
  planStore,
} from "./movements.ts";
import { checkSizes } from "./output-tiles.ts";
import { Obstacle, Planner } from "./planner.ts";
import { planDrain, planProduct } from "./products.ts";
import { countText } from "./unknowns.ts";

export interface Matrices {
  /** By source. One that the block ignores is a gap. */
  readonly sources: readonly (Matrix | undefined)[];
  /** As it reads ACC, if it does. */
  readonly accumulator?: Matrix;
  readonly outputs: readonly Holding[];
  /** What its output holds, if that is not how it is written. */
  readonly remembers?: TileContents;
}

export interface TilePlan extends Matrices, TileCall {
  /** By output. */
  readonly results: readonly TileFacts[];
  /** The block with its dimensions, types and sizes, in words. */
  readonly note: string;
}

/** There is no plan if there is an obstacle, or if no dimensions are given. */
export interface Planning {
  readonly findings: readonly Finding[];
  /** A fault that leaves the block no meaning, even if its rule is allowed. */
  readonly obstacle?: Finding;
  readonly plan?: TilePlan;
}

/** What all the plans of a block have in common. */
export type Header =
  | { readonly call: TileCall; readonly findings: readonly Finding[] }
  | { readonly obstacle: Finding };

export function readHeader(block: Block): Header {
  const { operation, type, unit } = block.tileFunction ?? {};
  if (!operation || !type || !unit) return { obstacle: reserved(block) };

  const call = { block, bindings: bindingsOf(block), operation, type, unit };
  const findings = checkTileHeader(call);
  const obstacle = findings.find(({ isAdvice }) => !isAdvice);
  return obstacle ? { obstacle } : { call, findings };
}

export function planTileBlock(header: Header, around: Surroundings): Planning {
  if ("obstacle" in header) return { findings: [], obstacle: header.obstacle };

  const { call, findings: ofHeader } = header;
  const { block, bindings, operation, type, unit } = call;
  if (!around.bounds) return { findings: ofHeader };

  const planner = new Planner(call, around);
  const note = describe(planner);
  const noted = (finding: Finding): Finding => ({ ...finding, notes: [note] });
  const findings = (): Finding[] => [
    ...ofHeader,
    ...emptiness(planner),
    ...planner.findings.map(noted),
  ];
  try {
    const { sources, accumulator, outputs, remembers } = matricesOf(planner);
    const results = outputs.map((output, index) => ({
      size: bindings.outputTiles[index]?.bytes ?? 0,
      producer: block.address,
      holds: remembers ? remembers.holds : unpacked(output),
      storedBits: remembers?.storedBits,
    }));
    // biome-ignore format: the call, its matrices, and the rest
    const plan = {
      block, bindings, operation, type, unit,
      sources, accumulator, outputs, remembers,
      results, note,
    };
    return { findings: findings(), plan };
  } catch (stop) {
    if (!(stop instanceof Obstacle)) throw stop;
    return { findings: findings(), obstacle: noted(stop.finding) };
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
  const { findings, obstacle } = planTileBlock(
    readHeader(block),
    isConstant ? { bounds } : {},
  );
  // A matrix that misses a tile of an illegal size is the same mistake.
  const size = checkSizes(block);
  const mistake = size && `size ${block.address}`;
  return [
    ...(size ? [{ ...size, mistake }] : []),
    ...(obstacle ? [{ ...obstacle, mistake }] : findings),
  ];
}

function matricesOf(planner: Planner): Matrices {
  const { work } = planner.call.operation;
  // biome-ignore format: a table
  switch (work.kind) {
    case "load":        return planLoad(planner);
    case "store":       return planStore(planner);
    case "move":        return planMove(planner);
    case "copy":        return planCopy(planner);
    case "gather":
    case "scatter":     return planScattered(planner);
    case "product":     return planProduct(planner, work);
    case "drain":       return planDrain(planner);
    case "elements":    return planElements(planner, work);
    case "reduce":      return planReduction(planner, work);
    case "gatherRows":
    case "scatterRows": return planIndexed(planner, work.kind);
    case "transpose":   return planTranspose(planner);
    case "reshape":     return planReshape(planner);
    case "histogram":   return planHistogram(planner);
    case "save":
    case "restore":     return { sources: [], outputs: [] };
  }
}

function reserved({ address, kind, tileFunction }: Block): Finding {
  return {
    code: "tile-operation",
    message: `function ${tileFunction?.selector} of ${kind.name} is reserved, and has no meaning`,
    marks: [[address]],
  };
}

function emptiness({ call, bounds }: Planner): Finding[] {
  const { block, bindings, operation } = call;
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
      help: `0 does not stand for the whole tile: give the number of ${operation.bounds[zero.dimension]}`,
      isAdvice: true,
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
