/** The transfer functions of tile blocks and separated blocks. */
import {
  type Bindings,
  type Block,
  bindingsOf,
  bodyAddressOf,
  type Finding,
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
  checkArguments,
  checkBound,
  checkScalar,
  PlanCache,
  type PlanResult,
  type TileFacts,
} from "@linx/tile-model";
import { headerOf } from "../bodies/binding.ts";
import { checkFloatInputs } from "../bodies/float-inputs.ts";
import { checkLaneRanges } from "../bodies/lane-ranges.ts";
import type { ScalarState } from "./scalar-state.ts";
import type { Transfer } from "./state.ts";
import { TileLifetimes } from "./tile-lifetimes.ts";
import { constantOf, unknown, untracked } from "./values.ts";

const largestBound = BigInt(boundLimits.largest);

export function tileTransfer(
  image: Image,
  block: Block,
  operation: TileOperation,
  isAllowed: (finding: Finding) => boolean,
): Transfer {
  const bindings = bindingsOf(block);
  const plans = new PlanCache(image, block);
  const outputs = operation.outputs.most === 0 ? [] : bindings.outputTiles;
  const takesAccumulator = readsAccumulator(operation);

  return ({ scalars, tiles, path, trappedAt }) => {
    const lifetimes = new TileLifetimes(block, bindings, tiles);
    const sources = lifetimes.readInputs().map((tile) => tile?.facts);
    const accumulator = takesAccumulator
      ? lifetimes.readAccumulator()?.facts
      : undefined;

    const valueIn = (at: number) => constantOf(scalars.values[at]);
    const findings = checkScalar(block, valueIn);
    const bounds = boundsOf(image, bindings, scalars, findings, isAllowed);
    const result = plans.plan({ bounds, sources, accumulator });
    const faults = faultsOf(result, isAllowed);
    for (const fault of faults) lifetimes.forgetMisread(fault);

    const { plan } = result;
    if (plan) findings.push(...checkArguments(block, plan, valueIn));

    // The outputs of a block that breaks a rule are unknown.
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
      scalars: outputs.length > 0 ? scalars : scalars.afterStore(),
      tiles: lifetimes.commit(outputs, results, isAllowed),
      path,
      trappedAt,
    };
    return { state, findings: lifetimes.findings.concat(findings, faults) };
  };
}

export function separatedTransfer(
  image: Image,
  block: Block,
  isAllowed: (finding: Finding) => boolean,
): Transfer {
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

  return ({ scalars, tiles, path, trappedAt }) => {
    const lifetimes = new TileLifetimes(block, bindings, tiles);
    const findings: Finding[] = [];
    const known = {
      bounds: boundsOf(image, bindings, scalars, findings, isAllowed),
      inputs: bindings.inputs.map((at) => constantOf(scalars.values[at])),
      inputTileSizes: lifetimes.readInputs().map((tile) => tile?.size),
    };
    if (body) {
      findings.push(
        ...checkFloatInputs(body, known.inputs, headerOf(block)),
        ...checkLaneRanges(block, body, known),
      );
    }

    const after = scalars.afterStore().copy();
    for (const index of bindings.outputs)
      after.write({ file: "ggpr", index }, unknown(untracked));

    const state = {
      scalars: after,
      tiles: lifetimes.commit(bindings.outputTiles, results, isAllowed),
      path,
      trappedAt,
    };
    return { state, findings: lifetimes.findings.concat(findings) };
  };
}

/**
 * LB0 to LB2. One that the header does not set, or that is not known, is undefined.
 * A register whose value is too large for a bound adds B17 to `findings`, and is unknown unless that is allowed.
 */
function boundsOf(
  image: Image,
  { dimensions }: Bindings,
  { values }: ScalarState,
  findings: Finding[],
  isAllowed: (finding: Finding) => boolean,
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
      const faults = checkBound(descriptor, value);
      if (faults.every(isAllowed))
        bounds[dimension] = Number(value & largestBound);
      findings.push(...faults);
    }
  }
  return bounds;
}

/** The findings to report here. Advice with one mark was already given by the check of the header. */
function faultsOf(
  { findings, fatal }: PlanResult,
  isAllowed: (finding: Finding) => boolean,
): Finding[] {
  const faults = findings.filter(
    (finding) =>
      (!finding.isAdvice || finding.marks.length > 1) && !isAllowed(finding),
  );
  // A tile of the wrong kind is often too small as well, which need not be said.
  const isExplained = faults.some(({ isAdvice }) => !isAdvice);
  return fatal && !isExplained ? [...faults, fatal] : faults;
}
