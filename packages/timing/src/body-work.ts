/** The work of a separated block, from how often each instruction of its body has run. */
import type { Body, BodyStep } from "@linx/blocks";
import {
  type Destination,
  destinationsOf,
  memoize,
  type Source,
  vectorHands,
} from "@linx/isa";
import type { BodyCounts, Launch } from "@linx/simulator";

/** Instructions count once for each group that runs them. */
export interface BodyWork {
  readonly kind: "body";
  readonly groups: number;
  readonly isParallel: boolean;
  /** Those that compute in each lane, those that compute once for the group, and loads and stores. */
  readonly laneInstructions: number;
  readonly scalarInstructions: number;
  readonly accesses: number;
  readonly storedLines: number;
  /** To memory. The fewest are what contiguous accesses would take. */
  readonly requests: number;
  readonly fewestRequests: number;
  /** The address of the first instruction with the most requests beyond the fewest. */
  readonly mostScattered: number;
  /** The longest chain of instructions in a group that each need the one before, and the loads from memory that it waits for. */
  readonly chain: number;
  readonly chainLoads: number;
  /** The share of lanes that acted. */
  readonly laneUse: number;
  readonly branches: boolean;
  readonly storesToMemory: boolean;
}

interface StepTotals {
  runs: number;
  activeLanes: number;
}

export function bodyWorkOf(
  { body, kind, grid: { lanes } }: Launch,
  counts: BodyCounts,
  lineBytes: number,
): BodyWork {
  const totals = totalsOf(counts);
  const { groups } = counts;
  // biome-ignore format: a line per subject
  const work = {
    kind: "body" as const, groups, isParallel: kind.isParallel, laneInstructions: 0, scalarInstructions: 0,
    accesses: 0, storedLines: 0, requests: 0, fewestRequests: 0,
    mostScattered: Infinity, branches: false, storesToMemory: false,
    chain: 0, chainLoads: 0, laneUse: 1,
  };
  let [offered, active, mostWasted] = [0, 0, 0];

  for (const [step, { runs, activeLanes }] of totals) {
    const { accesses, isPerLane, effects, instruction } = step;
    if (isPerLane) offered += lanes * runs;
    if (isPerLane) active += activeLanes;
    work.branches ||= runs > 0 && step.successors.length > 1;

    const [access] = accesses;
    if (!access) {
      if (isPerLane) work.laneInstructions += runs;
      else if (effects.length > 0) work.scalarInstructions += runs;
      continue;
    }

    const bytes = access.size * (isPerLane ? activeLanes : runs);
    const lines = Math.max(runs, Math.ceil(bytes / lineBytes));
    work.accesses += runs;
    if (accesses.some(({ op }) => op === "store")) {
      work.storedLines += lines;
      work.storesToMemory ||= access.space === "global";
    }

    const requests = counts.requests.get(step) ?? 0;
    const wasted = Math.max(requests - lines, 0);
    work.requests += requests;
    work.fewestRequests += requests - wasted;
    const isEarlier = instruction.address < work.mostScattered;
    if (wasted > mostWasted || (wasted === mostWasted && isEarlier)) {
      work.mostScattered = instruction.address;
      mostWasted = wasted;
    }
  }

  const share = (step: BodyStep): number =>
    (totals.get(step)?.runs ?? 0) / Math.max(groups, 1);
  work.chain = longestChain(body, share);
  if (work.requests > 0)
    work.chainLoads = longestChain(body, (step) =>
      loadsMemory(step) ? share(step) : 0,
    );
  if (offered > 0) work.laneUse = active / offered;
  return work;
}

/** Each engine groups the steps in its own way. */
function totalsOf({ bySteps }: BodyCounts): Map<BodyStep, StepTotals> {
  const totals = new Map<BodyStep, StepTotals>();
  for (const [steps, { runs, activeLanes }] of bySteps) {
    for (const step of steps) {
      const total = totals.get(step) ?? { runs: 0, activeLanes: 0 };
      total.runs += runs;
      total.activeLanes += activeLanes;
      totals.set(step, total);
    }
  }
  return totals;
}

function loadsMemory({ accesses }: BodyStep): boolean {
  return accesses.some(({ op, space }) => op === "load" && space === "global");
}

/**
 * The longest path through the body's dependence graph, where each instruction weighs as much as
 * it runs in a group. So a loop's chain counts once for each turn.
 */
function longestChain(
  body: Body,
  weightOf: (step: BodyStep) => number,
): number {
  const lengths: number[] = [];
  let longest = 0;
  for (const { step, producers } of dependencesOf(body)) {
    let before = 0;
    for (const producer of producers)
      before = Math.max(before, lengths[producer] as number);
    const length = before + weightOf(step);
    lengths.push(length);
    longest = Math.max(longest, length);
  }
  return longest;
}

/** Each step with the indexes of those whose results it reads, as if no branch were taken. */
const dependencesOf = memoize(({ steps }: Body) => {
  const writers: Record<string, number[]> = {};
  return [...steps.values()].map((step, index) => {
    const producers = step.sources.flatMap((source) => {
      const age = "distance" in source ? source.distance : 1;
      return writers[queueOf(source)]?.at(-age) ?? [];
    });
    for (const to of destinationsOf(step.effects)) {
      writers[queueOf(to)] ??= [];
      writers[queueOf(to)]?.push(index);
    }
    return { step, producers };
  });
});

function queueOf(register: Source | Destination): string {
  if (register.file === "vector") return `${vectorHands[register.hand]}`;
  if (register.file === "queue") return register.queue;
  return register.file === "maskBit" ? "mask" : register.file;
}
