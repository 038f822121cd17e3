/** What the sanitizer works out once from the code: of an instruction, of a body, and of which blocks it must see. */
import type { Body } from "@linx/blocks";
import {
  type Destination,
  destinationsOf,
  type Effect,
  memoize,
  nodesOf,
  type Source,
  sourcesOf,
} from "@linx/isa";
import type { Focus } from "../../execute/observer.ts";
import type { AccessKind } from "../../state/memory.ts";
import type { Step } from "../../state/program.ts";
import { QueueDepths } from "./queue-depths.ts";

export interface StepFacts {
  readonly sources: readonly Source[];
  readonly destinations: readonly Destination[];
  /** In a body, only an atomic both loads and stores. */
  readonly isAtomic: boolean;
  readonly usesHardwareQueue: boolean;
  /** Whether it is an MCOPY or an MSET. */
  readonly isBulk: boolean;
  readonly makesSystemCall: boolean;
}

export const factsOf = memoize((effects: readonly Effect[]): StepFacts => {
  const nodes = nodesOf(effects);
  const operations = nodes.map(({ op }) => op);
  const intrinsics = nodes.flatMap((node) =>
    node.op === "intrinsic" ? [node.name] : [],
  );
  return {
    sources: sourcesOf(effects),
    destinations: destinationsOf(effects),
    isAtomic: operations.includes("load") && operations.includes("store"),
    usesHardwareQueue: intrinsics.some((name) => name.startsWith("queue")),
    isBulk: intrinsics.some((name) => name.endsWith("Memory")),
    makesSystemCall: intrinsics.includes("systemCall"),
  };
});

export interface BodyFacts {
  /** Whether some path reads a queue entry that nothing on it has written. */
  readonly mayReadUnwritten: boolean;
  /** The addresses of the instructions that load from memory, and that store to it. */
  readonly loads: readonly number[];
  readonly stores: readonly number[];
  /** Those of either that are not atomic. */
  readonly plain: readonly number[];
  /** The base-2 logarithm of the size of its narrowest store. An aligned store covers whole cells of that size. */
  readonly cellBits: number;
}

export const bodyFactsOf = memoize((body: Body): BodyFacts => {
  const stores = [...body.steps.values()]
    .flatMap(({ accesses }) => accesses)
    .filter(({ op }) => op === "store");
  const inMemory = (kind: AccessKind): number[] =>
    [...body.steps].flatMap(([address, { accesses }]) =>
      accesses.some(({ op, space }) => op === kind && space === "global")
        ? address
        : [],
    );
  const [loading, storing] = [inMemory("load"), inMemory("store")];
  return {
    mayReadUnwritten: mayReadUnwritten(body),
    loads: loading,
    stores: storing,
    plain: [...loading, ...storing].filter(
      (at) => loading.includes(at) !== storing.includes(at),
    ),
    cellBits: Math.log2(
      stores.reduce((least, { size }) => Math.min(least, size), 8),
    ),
  };
});

/** A forward dataflow analysis with a worklist: the least depth of each queue with which a step can be reached. */
function mayReadUnwritten({ address: entry, steps }: Body): boolean {
  const least = new Map([[entry, new QueueDepths()]]);
  const waiting = [entry];

  for (const address of waiting) {
    const step = steps.get(address);
    if (!step) continue;

    const { sources, destinations } = factsOf(step.effects);
    const depths = (least.get(address) as QueueDepths).copy();
    if (sources.some((source) => depths.isUnwritten(source))) return true;
    for (const to of destinations) depths.write(to);

    for (const successor of step.successors) {
      const before = least.get(successor);
      if (!before) least.set(successor, depths.copy());
      if (!before || before.lowerTo(depths)) waiting.push(successor);
    }
  }
  return false;
}

/**
 * The blocks that the sanitizer must see, until one of the queues gets deeper. A few pushes fill T
 * and U for good, and from then on no scalar block can read an unwritten entry.
 */
export function blocksToSee(queues: QueueDepths): Focus["includes"] {
  const matters = ({ effects }: Step): boolean => {
    const { sources, destinations, usesHardwareQueue, isBulk } =
      factsOf(effects);
    return (
      usesHardwareQueue ||
      isBulk ||
      sources.some((source) => queues.isUnwritten(source)) ||
      destinations.some((to) => queues.isDeepenedBy(to))
    );
  };

  return ({ kind, steps }) =>
    kind.model === "lanes" || kind.model === "bodiless" || steps.some(matters);
}
