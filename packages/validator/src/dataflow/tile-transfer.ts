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
  readsAccumulator,
  type TileOperation,
} from "@linx/isa";
import {
  checkBound,
  PlanCache,
  type PlanResult,
  type TileFacts,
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
  const plans = new PlanCache(image, block);
  const outputs = operation.outputs.most === 0 ? [] : bindings.outputTiles;
  const takesAccumulator = readsAccumulator(operation);

  return ({ scalars, tiles, route, trappedAt }) => {
    const moves = new TileMoves(block, bindings, tiles);
    const sources = moves.readInputs().map((tile) => tile?.facts);
    const accumulator = takesAccumulator
      ? moves.readAccumulator()?.facts
      : undefined;

    const findings: Finding[] = [];
    const bounds = boundsOf(image, bindings, scalars, findings);
    const result = plans.plan({ bounds, sources, accumulator });
    const faults = faultsOf(result, isAllowed);
    for (const fault of faults) {
      moves.forgetMisread(fault);
      findings.push(fault);
    }

    // A wrong block may make anything.
    const { plan } = result;
    const isKnown =
      plan && !plan.isUncertain && faults.every(({ isAdvice }) => isAdvice);
    const results = (isKnown ? plan.results : []).map(
      ({ size, holds, storedBits }): TileFacts => ({
        size,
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

/** Those that are new here. Advice that names no other block was given for the header by itself. */
function faultsOf(
  { findings, fatal }: PlanResult,
  isAllowed: (finding: Finding) => boolean,
): Finding[] {
  const faults = findings.filter(
    (finding) =>
      (!finding.isAdvice || finding.marks.length > 1) && !isAllowed(finding),
  );
  // A tile that holds something else is often too small as well.
  const isExplained = faults.some(({ isAdvice }) => !isAdvice);
  return fatal && !isExplained ? [...faults, fatal] : faults;
}
