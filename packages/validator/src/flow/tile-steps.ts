/** Tile blocks and separated blocks, run on what is known. */
import {
  type Bindings,
  type Block,
  bindingsOf,
  bodyAddressOf,
  type Image,
  readBody,
  storedBitsOf,
} from "@linx/blocks";
import {
  boundLimits,
  ggpr,
  noChange,
  readsAccumulator,
  type TileOperation,
} from "@linx/isa";
import { checkBound } from "../descriptors.ts";
import type { Finding } from "../finding.ts";
import { checkLaneRanges } from "../lane-ranges.ts";
import type { TileFacts } from "../tiles/facts.ts";
import type { Planning } from "../tiles/plan.ts";
import { Plans } from "../tiles/plans.ts";
import { hasUnknowns } from "../tiles/unknowns.ts";
import { afterStore, type Scalars, writeScalar } from "./scalars.ts";
import type { Step } from "./state.ts";
import { TileMoves } from "./tile-moves.ts";
import { constantOf, hidden, unknown } from "./values.ts";

export function tileStep(
  image: Image,
  block: Block,
  operation: TileOperation,
  isAllowed: (finding: Finding) => boolean,
): Step {
  const bindings = bindingsOf(block);
  const plans = new Plans(block);
  const outputs = operation.outputs.most === 0 ? [] : bindings.outputTiles;
  const { layout = noChange } = bindings.attributes;
  const isCopy = operation.work.kind === "move" && layout === noChange;

  return (state) => {
    const moves = new TileMoves(block, bindings, state.tiles);
    const sources = moves.readInputs().map((tile) => tile?.facts);
    const accumulator = readsAccumulator(operation)
      ? moves.readAccumulator()?.facts
      : undefined;

    const { bounds, excesses } = boundsOf(image, bindings, state.scalars);
    const planning = plans.find({ bounds, sources, accumulator });
    const faults = faultsOf(planning, isAllowed);
    moves.forgetMisread(faults);

    // A wrong block may make anything.
    const isKnown = isCopy
      ? faultsOf(planning, () => false).length === 0 &&
        isSureOfCopy(planning, sources[0])
      : faults.every(({ isAdvice }) => isAdvice);
    const results = isKnown ? planning.plan?.results : undefined;
    const tiles = moves.commit(outputs, results ?? []);

    const scalars =
      outputs.length > 0 ? state.scalars : afterStore(state.scalars);
    return {
      state: { ...state, scalars, tiles },
      findings: [...moves.findings, ...excesses, ...faults],
    };
  };
}

export function separatedStep(image: Image, block: Block): Step {
  const bindings = bindingsOf(block);
  const address = bodyAddressOf(image, block);
  const body =
    address === undefined
      ? undefined
      : readBody(image, address, bindings.flatGroups);
  const results = bindings.outputTiles.map(
    (output, at): TileFacts | undefined =>
      output &&
      body && {
        size: output.bytes,
        producer: block.address,
        storedBits: storedBitsOf(body, at),
      },
  );

  return (state) => {
    const moves = new TileMoves(block, bindings, state.tiles);
    const { bounds, excesses } = boundsOf(image, bindings, state.scalars);
    const known = {
      bounds,
      inputs: bindings.inputs.map((at) => constantOf(state.scalars.ggprs[at])),
      inputTileSizes: moves.readInputs().map((tile) => tile?.size),
    };
    const overruns = body ? checkLaneRanges(block, body, known) : [];
    const tiles = moves.commit(bindings.outputTiles, results);

    let scalars = afterStore(state.scalars);
    for (const index of bindings.outputs)
      scalars = writeScalar(scalars, { file: "ggpr", index }, unknown(hidden));
    return {
      state: { ...state, scalars, tiles },
      findings: [...moves.findings, ...excesses, ...overruns],
    };
  };
}

interface Bounds {
  /** LB0 to LB2. One that the header does not set, or that is not known, is a gap. */
  readonly bounds: readonly (number | undefined)[];
  /** B17, of those that come from registers. */
  readonly excesses: readonly Finding[];
}

function boundsOf(
  image: Image,
  { dimensions }: Bindings,
  { ggprs }: Scalars,
): Bounds {
  const bounds: (number | undefined)[] = [];
  const excesses: Finding[] = [];
  for (const descriptor of dimensions) {
    const { dimension, register, offset, instruction } = descriptor;
    const base = constantOf(ggprs[register]);
    bounds[dimension] = undefined;
    if (base === undefined || !image.isResolved(instruction.address)) continue;

    const value = base + BigInt(offset);
    bounds[dimension] = Number(value & BigInt(boundLimits.largest));
    if (register !== ggpr.zero) excesses.push(...checkBound(descriptor, value));
  }
  return { bounds, excesses };
}

/** A plain copy keeps the layout of its source if it takes all of it, which must be known. */
function isSureOfCopy(
  { plan }: Planning,
  source: TileFacts | undefined,
): boolean {
  if (!plan || !source) return false;
  const { holds } = source;
  return (
    !holds ||
    holds.layout === "ND" ||
    ![holds, ...plan.outputs].some(hasUnknowns)
  );
}

/** Advice on the header has been given, and a register may well hold a dimension of zero. */
function faultsOf(
  { findings, obstacle }: Planning,
  isAllowed: (finding: Finding) => boolean,
): Finding[] {
  // Advice that names no other block has been given of the header by itself.
  const faults = findings
    .filter(({ marks, isAdvice }) => !isAdvice || marks.length > 1)
    .filter((finding) => !isAllowed(finding));
  // A tile that holds something else is often too small as well.
  const isExplained = faults.some(({ isAdvice }) => !isAdvice);
  return obstacle && !isExplained ? [...faults, obstacle] : faults;
}
