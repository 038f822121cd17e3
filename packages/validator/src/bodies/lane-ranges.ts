/**
 * A6.9, A6.10 and their counterparts for other kinds of block:
 * local accesses that are sure to leave their tile.
 *
 * This is boundary-value testing, with the abstract interpreter of lane.ts. An address that follows
 * the loop counters is extreme in the first or last iteration, or at the edge of a mask. With
 * lb0 = 64 and a comparison of lc0 with 40, the iterations tried are lc0 = 0, 63, 39 and 40.
 *
 * A branch on an unknown value is run both ways, and both must fail. So a finding always names
 * an iteration at which the simulator would trap.
 */

import {
  type Bindings,
  type Block,
  type Body,
  type BodyStep,
  bindingsOf,
  endOf,
  type Finding,
  fixedBoundOf,
  type Mark,
} from "@linx/blocks";
import { getOrInsert, sizeText } from "@linx/diagnostics";
import {
  type LaneRules,
  maxLanes,
  memoize,
  nodesOf,
  sourceName,
  sourcesOf,
} from "@linx/isa";
import { headerOf } from "./binding.ts";
import {
  AbstractLane,
  isPointer,
  type KnownIteration,
  type LocalAccess,
  type TileFormal,
} from "./lane.ts";

/** What the flow analysis knows as the block starts. Undefined is unknown. */
export interface KnownAtHeader {
  /** LB0 to LB2. An unknown one is taken from the header, if that fixes it. */
  readonly bounds: readonly (number | undefined)[];
  /** By the number of their formal, as are the sizes of the tiles, in bytes. */
  readonly inputs: readonly (bigint | undefined)[];
  readonly inputTileSizes: readonly (number | undefined)[];
}

/** These two keep the time for a block in proportion to its body. */
const runsOfEachStep = 80;
const guardsOfEachCounter = 2;

/** All that decides whether a body stays in its tiles. Sizes are in bytes, by the number of their formal. */
interface Launch extends Omit<KnownIteration, "counters"> {
  readonly inputTileSizes: readonly (number | undefined)[];
  readonly outputTileSizes: readonly (number | undefined)[];
}

/** An access that must trap. */
interface Fault {
  readonly step: BodyStep;
  readonly access: LocalAccess["access"];
  readonly formal: TileFormal;
  /** Absent for a store to an input. */
  readonly overrun?: {
    readonly offset: bigint;
    readonly bytes: number;
    /** The iteration, as in `lc0 = 63`. */
    readonly place: string;
  };
}

interface Context {
  readonly rules: LaneRules;
  readonly header: Mark;
  readonly bindings: Bindings;
}

/** By launch. A body may be long, and loops and unrolled code mostly repeat their arguments. */
const faultsOf = memoize((_: Body) => new Map<string, Fault[]>());

export function checkLaneRanges(
  block: Block,
  body: Body,
  known: KnownAtHeader,
): Finding[] {
  const accessing = stepsThatReachTiles(body);
  if (block.kind.model !== "lanes" || accessing.length === 0) return [];

  const bindings = bindingsOf(block);
  const launch: Launch = {
    bounds: [0, 1, 2].map(
      (at) => known.bounds[at] ?? fixedBoundOf(bindings, at),
    ),
    inputs: known.inputs,
    isFlat: bindings.flatGroups,
    inputTileSizes: bindings.inputTiles.map(
      (_, at) => known.inputTileSizes[at],
    ),
    outputTileSizes: bindings.outputTiles.map((tile) =>
      tile?.isUnsized ? undefined : tile?.bytes,
    ),
  };
  if (launch.bounds.includes(0)) return [];

  const key = JSON.stringify({ ...launch, inputs: launch.inputs.map(String) });
  const [fault] = getOrInsert(faultsOf(body), key, () =>
    firstFault(body, launch),
  );
  const header = headerOf(block);
  const context = { rules: block.kind.rules, header, bindings };
  if (fault) return [findingOf(fault, context)];

  return accessing
    .flatMap((step) => possibleStoreToInput(step, launch, context) ?? [])
    .slice(0, 1);
}

function firstFault(body: Body, launch: Launch): [Fault] | [] {
  const guards = guardsOf([...body.steps.values()], launch);
  for (const counters of boundaryIterations(launch.bounds, guards)) {
    const fault = certainFault(body, { ...launch, counters });
    if (fault) return [fault];
  }
  return [];
}

const stepsThatReachTiles = memoize(({ steps }: Body): BodyStep[] =>
  [...steps.values()].filter(({ accesses }) =>
    accesses.some(({ space }) => space === "local"),
  ),
);

/** By dimension, the numbers with which the body compares its counter. */
function guardsOf(steps: readonly BodyStep[], { inputs }: Launch): number[][] {
  const comparisons = steps.filter(({ effects }) =>
    effects.some((effect) => "to" in effect && effect.to.file === "maskBit"),
  );
  const numbersOf = ({ effects }: BodyStep): bigint[] =>
    nodesOf(effects).flatMap((node) => {
      if (node.op === "constant") return node.value;
      const isInput = node.op === "read" && node.source.file === "input";
      return (isInput ? inputs[node.source.index] : undefined) ?? [];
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
function boundaryIterations(
  bounds: KnownIteration["bounds"],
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

/** The first fault of an iteration, if each of its paths has one. */
function certainFault(
  body: Body,
  iteration: Launch & KnownIteration,
): Fault | undefined {
  const paths = [{ address: body.address, lane: new AbstractLane(iteration) }];
  let first: Fault | undefined;

  for (let runs = runsOfEachStep * body.steps.size; runs > 0; runs--) {
    const path = paths.pop();
    if (!path) return first;
    const step = body.steps.get(path.address);
    if (!step || step.successors.length === 0) return undefined;

    const { accesses, takesBranch } = path.lane.perform(step);
    const [fault] = accesses.flatMap(
      (access) => faultOf(access, step, iteration) ?? [],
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
  iteration: Launch & KnownIteration,
): Fault | undefined {
  if (!isPointer(address) || !address.formal) return undefined;
  const { formal, offset } = address;
  if (access.op === "store" && isBoundInput(formal, iteration))
    return { step, access, formal };

  const { counters, bounds, inputTileSizes, outputTileSizes } = iteration;
  const sizes = formal.file === "inputTile" ? inputTileSizes : outputTileSizes;
  const bytes = sizes[formal.index];
  if (offset === undefined || bytes === undefined) return undefined;
  if (offset >= 0n && offset + BigInt(access.size) <= bytes) return undefined;

  const place = counters
    .flatMap((value, at) => (bounds[at] === 1 ? [] : `lc${at} = ${value}`))
    .join(", ");
  return { step, access, formal, overrun: { offset, bytes, place } };
}

/** A formal that the header does not bind is another rule's matter. */
function isBoundInput({ file, index }: TileFormal, launch: Launch): boolean {
  return file === "inputTile" && index < launch.inputTileSizes.length;
}

function findingOf(
  { step, access, formal, overrun }: Fault,
  context: Context,
): Finding {
  if (!overrun) return storeToInput(formal, step, context);

  const { offset, bytes, place } = overrun;
  const { rules, header, bindings } = context;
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

function storeToInput(
  formal: TileFormal,
  { instruction }: BodyStep,
  { rules, header }: Context,
): Finding {
  return {
    code: rules.localStore,
    message: `this local store goes to ${sourceName(formal)}, which is an input`,
    marks: [[instruction.address], header],
    cause: "store to an input",
    help: "a tile never changes, so an input cannot be work space: give the block an output tile, and store to `to`. In C++, pass another tile as an `__out__` argument",
    isOnPath: true,
  };
}

/** A store into an input tile that no tried iteration was sure to make. */
function possibleStoreToInput(
  step: BodyStep,
  launch: Launch,
  context: Context,
): Finding | undefined {
  const [formal, another] = step.effects
    .filter((effect) => effect.op === "store")
    .filter(({ space }) => space === "local")
    .flatMap(({ address }) => sourcesOf([address]))
    .filter(
      (source) => source.file === "inputTile" || source.file === "outputTile",
    );
  if (!formal || another || !isBoundInput(formal, launch)) return undefined;

  const notes = ["the block traps if an active lane comes here"];
  return { ...storeToInput(formal, step, context), notes, isAdvice: true };
}
