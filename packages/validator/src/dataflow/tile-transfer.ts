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
import {
  checkBound,
  hasUnknowns,
  type Planning,
  Plans,
  precedentsOf,
  type Surroundings,
  type TileFacts,
  type Yield,
} from "@linx/tile-model";
import { checkLaneRanges } from "../bodies/lane-ranges.ts";
import type { Finding } from "../report/diagnostic.ts";
import { afterStore, ScalarDraft, type Scalars } from "./scalar-state.ts";
import { plainOutcome, type Step } from "./state.ts";
import { TileMoves } from "./tile-lifetimes.ts";
import { constantOf, hidden, unknown } from "./values.ts";

const largestBound = BigInt(boundLimits.largest);

export function tileStep(
  image: Image,
  block: Block,
  operation: TileOperation,
  isAllowed: (finding: Finding) => boolean,
): Step {
  const bindings = bindingsOf(block);
  const plans = new Plans(block);
  const precedents = precedentsOf(image, block);
  const outputs = operation.outputs.most === 0 ? [] : bindings.outputTiles;
  const takesAccumulator = readsAccumulator(operation);
  const { layout = noChange } = bindings.attributes;
  const { kind } = operation.work;
  const isCopy = kind === "copy" || (kind === "move" && layout === noChange);

  const plan = (around: Surroundings): Yield => {
    const planning = plans.find(around);
    const isFaultless = faultsOf(planning, () => false).length === 0;
    const faults = faultsOf(planning, isAllowed);

    // A wrong block may make anything.
    const isKnown = isCopy
      ? isFaultless && isSureOfCopy(planning, around.sources?.[0])
      : faults.every(({ isAdvice }) => isAdvice);
    const results = (isKnown && planning.plan?.results) || [];
    const contents = results.map(({ holds, storedBits }) => ({
      holds: holds && precedents.canonical(holds),
      storedBits,
    }));
    if (isFaultless) precedents.add(around, contents);
    return { contents, faults };
  };

  return ({ scalars, tiles, route, trappedAt }) => {
    const moves = new TileMoves(block, bindings, tiles);
    const sources = moves.readInputs().map((tile) => tile?.facts);
    const accumulator = takesAccumulator
      ? moves.readAccumulator()?.facts
      : undefined;

    const findings: Finding[] = [];
    const bounds = boundsOf(image, bindings, scalars, findings);
    const around = { bounds, sources, accumulator };
    const { contents, faults } = precedents.find(around) ?? plan(around);
    for (const fault of faults) {
      moves.forgetMisread(fault);
      findings.push(fault);
    }

    const results = contents.map(
      ({ holds, storedBits }, at): TileFacts => ({
        size: bindings.outputTiles[at]?.bytes ?? 0,
        producer: block.address,
        holds,
        storedBits,
      }),
    );

    const state = {
      scalars: outputs.length > 0 ? scalars : afterStore(scalars),
      tiles: moves.commit(outputs, results, isAllowed),
      route,
      trappedAt,
    };
    return plainOutcome(state, moves.findingsBefore(findings));
  };
}

export function separatedStep(
  image: Image,
  block: Block,
  isAllowed: (finding: Finding) => boolean,
): Step {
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
        holds: undefined,
        storedBits: storedBitsOf(body, at),
      },
  );
  // A body may be long, and a loop mostly brings it the same arguments again.
  const checked = new Map<string, Finding[]>();

  return ({ scalars, tiles, route, trappedAt }) => {
    const moves = new TileMoves(block, bindings, tiles);
    const findings: Finding[] = [];
    const known = {
      bounds: boundsOf(image, bindings, scalars, findings),
      inputs: bindings.inputs.map((at) => constantOf(scalars.values[at])),
      inputTileSizes: moves.readInputs().map((tile) => tile?.size),
    };
    const key = `${known.bounds} ${known.inputs} ${known.inputTileSizes}`;
    const overruns =
      checked.get(key) ?? (body ? checkLaneRanges(block, body, known) : []);
    checked.set(key, overruns);
    findings.push(...overruns);

    const draft = new ScalarDraft(afterStore(scalars));
    for (const index of bindings.outputs)
      draft.write({ file: "ggpr", index }, unknown(hidden));

    const state = {
      scalars: draft.finish(),
      tiles: moves.commit(bindings.outputTiles, results, isAllowed),
      route,
      trappedAt,
    };
    return plainOutcome(state, moves.findingsBefore(findings));
  };
}

/**
 * LB0 to LB2. One that the header does not set, or that is not known, is undefined.
 * B17, of those that come from registers, goes to `findings`.
 */
function boundsOf(
  image: Image,
  { dimensions }: Bindings,
  { values }: Scalars,
  findings: Finding[],
): (number | undefined)[] {
  const bounds: (number | undefined)[] = [undefined, undefined, undefined];
  for (const descriptor of dimensions) {
    const { dimension, register, offset, instruction } = descriptor;
    const base = constantOf(values[register]);
    if (base === undefined || !image.isResolved(instruction.address)) {
      bounds[dimension] = undefined;
    } else if (register === ggpr.zero) {
      bounds[dimension] = offset & boundLimits.largest;
    } else {
      const value = base + BigInt(offset);
      bounds[dimension] = Number(value & largestBound);
      findings.push(...checkBound(descriptor, value));
    }
  }
  return bounds;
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
