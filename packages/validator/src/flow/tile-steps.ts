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
  noChange,
  readsAccumulator,
  type TileOperation,
} from "@linx/isa";
import type { Finding } from "../finding.ts";
import { checkLaneRanges } from "../lane-ranges.ts";
import type { TileFacts } from "../tiles/facts.ts";
import type { Planning } from "../tiles/plan.ts";
import { Plans } from "../tiles/plans.ts";
import { afterStore, type Scalars, writeScalar } from "./scalars.ts";
import type { Step } from "./state.ts";
import { TileMoves } from "./tile-moves.ts";
import { constantOf, hidden, unknown } from "./values.ts";

export function tileStep(
  image: Image,
  block: Block,
  operation: TileOperation,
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

    const bounds = boundsOf(image, bindings, state.scalars);
    const planning = bindings.dimensions.every(
      ({ dimension }) => bounds[dimension] !== undefined,
    )
      ? plans.find({ bounds, sources, accumulator })
      : undefined;
    const faults = planning ? faultsOf(planning) : [];
    moves.forgetMisread(faults);

    // A plain copy may hold what its source does, and a wrong block anything.
    const isKnown = isCopy
      ? sources[0] !== undefined && faults.length === 0
      : faults.every(({ isAdvice }) => isAdvice);
    const results = isKnown ? planning?.plan?.results : undefined;
    const tiles = moves.commit(outputs, results ?? []);

    const scalars =
      outputs.length > 0 ? state.scalars : afterStore(state.scalars);
    return {
      state: { ...state, scalars, tiles },
      findings: [...moves.findings, ...faults],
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
    const known = {
      bounds: boundsOf(image, bindings, state.scalars),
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
      findings: [...moves.findings, ...overruns],
    };
  };
}

/** LB0 to LB2. One that the header does not set, or that is not known, is a gap. */
function boundsOf(
  image: Image,
  { dimensions }: Bindings,
  { ggprs }: Scalars,
): (number | undefined)[] {
  const bounds: (number | undefined)[] = [];
  for (const { dimension, register, offset, instruction } of dimensions) {
    const value = constantOf(ggprs[register]);
    const isKnown =
      value !== undefined && image.isResolved(instruction.address);
    bounds[dimension] = isKnown
      ? Number((value + BigInt(offset)) & BigInt(boundLimits.largest))
      : undefined;
  }
  return bounds;
}

/** Advice on the header has been given, and a register may well hold a dimension of zero. */
function faultsOf({ findings, obstacle }: Planning): Finding[] {
  // Advice that names no other block has been given of the header by itself.
  const faults = findings.filter(
    ({ marks, isAdvice }) => !isAdvice || marks.length > 1,
  );
  // A tile that holds something else is often too small as well.
  const isExplained = faults.some(({ isAdvice }) => !isAdvice);
  return obstacle && !isExplained ? [...faults, obstacle] : faults;
}
