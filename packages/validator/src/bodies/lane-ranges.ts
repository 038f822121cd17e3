/**
 * A6.9, A6.10 and their twins: local accesses that are sure to leave their tile.
 *
 * An address that follows the loop counters is at its extremes in the first and
 * last iterations, or in the last that a mask lets through. Those few iterations
 * are run on what is known. Where a branch depends on something else, both ways
 * are run, and both must fail. So a finding always names an iteration that the
 * simulator would stop, and an overrun that only others make is left to it.
 */
import {
  type Bindings,
  type Block,
  type Body,
  type BodyStep,
  bindingsOf,
  endOf,
} from "@linx/blocks";
import { sizeText } from "@linx/diagnostics";
import {
  boundLimits,
  ggpr,
  type LaneRules,
  maxLanes,
  nodesOf,
  sourceName,
  sourcesOf,
} from "@linx/isa";
import type { Finding, Mark } from "../report/diagnostic.ts";
import { type Iteration, Lane, type LocalAccess } from "./lane.ts";
import { isPointer, type TileFormal } from "./lane-values.ts";

/** What holds whenever a block starts. Undefined is not known. */
export interface KnownAtHeader {
  /** LB0 to LB2. Those that the header itself fixes need not be given. */
  readonly bounds?: readonly (number | undefined)[];
  /** By the number of their formal, as are the sizes of the tiles, in bytes. */
  readonly inputs: readonly (bigint | undefined)[];
  readonly inputTileSizes: readonly (number | undefined)[];
}

/** These two keep the time for a block in proportion to its body. */
const runsOfEachStep = 80;
const guardsOfEachCounter = 2;

interface Setting {
  readonly rules: LaneRules;
  readonly header: Mark;
  readonly bindings: Bindings;
  readonly known: KnownAtHeader;
}

export function checkLaneRanges(
  block: Block,
  body: Body,
  known: KnownAtHeader,
): Finding[] {
  const steps = [...body.steps.values()];
  if (block.kind.model !== "lanes" || !steps.some(reachesTile)) return [];

  const bindings = bindingsOf(block);
  const header: Mark = [block.address, "for the block that starts here"];
  const setting = { rules: block.kind.rules, header, bindings, known };
  const bounds = [0, 1, 2].map(
    (at) => known.bounds?.[at] ?? boundInHeader(bindings, at),
  );
  if (bounds.includes(0)) return [];

  const { inputs } = known;
  for (const counters of extremes(bounds, guardsOf(steps, known))) {
    const iteration = { counters, bounds, inputs, isFlat: bindings.flatGroups };
    const finding = certainFault(body, iteration, setting);
    if (finding) return [finding];
  }
  return steps
    .filter(reachesTile)
    .flatMap((step) => namedInput(step, setting) ?? [])
    .slice(0, 1);
}

function reachesTile({ accesses }: BodyStep): boolean {
  return accesses.some(({ space }) => space === "local");
}

function boundInHeader(
  { dimensions }: Bindings,
  at: number,
): number | undefined {
  const set = dimensions.findLast(({ dimension }) => dimension === at);
  if (!set) return 1;
  return set.register === ggpr.zero
    ? set.offset & boundLimits.largest
    : undefined;
}

/** By dimension, the numbers with which the body compares its counter. */
function guardsOf(
  steps: readonly BodyStep[],
  known: KnownAtHeader,
): number[][] {
  const comparisons = steps.filter(({ effects }) =>
    effects.some((effect) => "to" in effect && effect.to.file === "maskBit"),
  );
  const numbersOf = ({ effects }: BodyStep): bigint[] =>
    nodesOf(effects).flatMap((node) => {
      if (node.op === "constant") return node.value;
      const isInput = node.op === "read" && node.source.file === "input";
      return (isInput ? known.inputs[node.source.index] : undefined) ?? [];
    });

  return [0, 1, 2].map((dimension) =>
    comparisons
      .filter(({ sources }) =>
        sources.some(
          (source) =>
            source.file === "counter" && source.dimension === dimension,
        ),
      )
      .flatMap(numbersOf)
      .slice(0, guardsOfEachCounter)
      .map(Number),
  );
}

/** The counters of the iterations to try. Under a bound that is not known, only the first is sure to run. */
function extremes(
  bounds: Iteration["bounds"],
  guards: readonly number[][],
): number[][] {
  return bounds.reduce<number[][]>(
    (tuples, bound = 1, dimension) => {
      const edges = (guards[dimension] ?? []).flatMap((at) => [at - 1, at]);
      const values = [...new Set([0, bound - 1, ...edges])].filter(
        (value) => value >= 0 && value < bound,
      );
      return tuples.flatMap((tuple) => values.map((at) => [...tuple, at]));
    },
    [[]],
  );
}

/** The first fault of an iteration that has one on each of its paths. */
function certainFault(
  body: Body,
  iteration: Iteration,
  setting: Setting,
): Finding | undefined {
  const paths = [{ address: body.address, lane: new Lane(iteration) }];
  let first: Finding | undefined;

  for (let runs = runsOfEachStep * body.steps.size; runs > 0; runs--) {
    const path = paths.pop();
    if (!path) return first;
    const step = body.steps.get(path.address);
    if (!step || step.successors.length === 0) return undefined;

    const { accesses, takesBranch } = path.lane.perform(step);
    const [fault] = accesses.flatMap(
      (access) => faultOf(access, step, iteration, setting) ?? [],
    );
    first ??= fault;
    if (fault) continue;

    if (takesBranch !== false) {
      if (step.target === undefined) return undefined;
      paths.push({ address: step.target, lane: path.lane.copy() });
    }
    if (takesBranch !== true)
      paths.push({ address: endOf(step.instruction), lane: path.lane });
  }
  return undefined;
}

function faultOf(
  { access, address }: LocalAccess,
  step: BodyStep,
  { counters, bounds }: Iteration,
  setting: Setting,
): Finding | undefined {
  if (!isPointer(address) || !address.formal) return undefined;
  const { formal, offset } = address;
  if (access.op === "store" && isBoundInput(formal, setting))
    return storeToInput(formal, step, setting);

  const bytes = sizeOf(formal, setting);
  if (offset === undefined || bytes === undefined) return undefined;
  if (offset >= 0n && offset + BigInt(access.size) <= bytes) return undefined;

  const place = counters
    .flatMap((value, at) => (bounds[at] === 1 ? [] : `lc${at} = ${value}`))
    .join(", ");
  const { rules, header, bindings } = setting;
  const isScratch =
    formal.file === "outputTile" &&
    bindings.outputTiles[formal.index]?.to === "s";
  return {
    code: access.op === "load" ? rules.localLoad : rules.localStore,
    message: `this local ${access.op} of ${sizeText(access.size)} is at byte ${offset} of ${sourceName(formal)}, which has ${sizeText(bytes)}`,
    marks: [
      [step.instruction.address, place ? `when ${place}` : undefined],
      header,
    ],
    cause: `${step.instruction.address}`,
    help: isScratch
      ? `correct the address, or make the scratch larger. A compiler's spills have room for ${maxLanes} lanes, so a body that spills needs an lb0 of at most ${maxLanes}`
      : "correct the address or the bounds, mask off the lanes that lie outside, or make the tile larger. Every lane runs the whole body, so its loops must cover only that lane's share",
    isOnPath: true,
  };
}

/** A formal that the header does not bind is another rule's matter. */
function isBoundInput(
  { file, index }: TileFormal,
  { bindings }: Setting,
): boolean {
  return file === "inputTile" && index < bindings.inputTiles.length;
}

function sizeOf(
  { file, index }: TileFormal,
  { bindings, known }: Setting,
): number | undefined {
  if (file === "inputTile") return known.inputTileSizes[index];
  const output = bindings.outputTiles[index];
  return output?.isUnsized ? undefined : output?.bytes;
}

function storeToInput(
  formal: TileFormal,
  { instruction }: BodyStep,
  { rules, header }: Setting,
): Finding {
  return {
    code: rules.localStore,
    message: `this local store goes to ${sourceName(formal)}, which is an input`,
    marks: [[instruction.address], header],
    cause: "store to an input",
    help: "a tile never changes, so an input cannot be work space: give the block an output tile, and store to `to`",
    isOnPath: true,
  };
}

/** A store whose base is an input, and which a mask or a branch may keep every lane from. */
function namedInput(step: BodyStep, setting: Setting): Finding | undefined {
  const [formal, another] = step.effects
    .filter((effect) => effect.op === "store")
    .filter(({ space }) => space === "local")
    .flatMap(({ address }) => sourcesOf([address]))
    .filter(
      (source) => source.file === "inputTile" || source.file === "outputTile",
    );
  if (!formal || another || !isBoundInput(formal, setting)) return undefined;

  const notes = ["the block traps if an active lane comes here"];
  return { ...storeToInput(formal, step, setting), notes, isAdvice: true };
}
