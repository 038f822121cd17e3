/** What the quick check needs to know of a body, worked out once. */
import type { Body } from "@linx/blocks";
import { QueueDepths } from "./queue-depths.ts";
import { factsOf } from "./step-facts.ts";

export interface BodyFacts {
  /** Whether some path reads a queue entry that nothing on it has written. */
  readonly mayReadUnwritten: boolean;
  readonly storesToMemory: boolean;
  /** The logarithm of its narrowest store, in bytes. No aligned store parts a cell of that size. */
  readonly cellBits: number;
}

const known = new WeakMap<Body, BodyFacts>();

export function bodyFactsOf(body: Body): BodyFacts {
  const facts = known.get(body);
  if (facts) return facts;

  const stores = [...body.steps.values()]
    .flatMap(({ accesses }) => accesses)
    .filter(({ op }) => op === "store");
  const found = {
    mayReadUnwritten: mayReadUnwritten(body),
    storesToMemory: stores.some(({ space }) => space === "global"),
    cellBits: Math.log2(
      stores.reduce((least, { size }) => Math.min(least, size), 8),
    ),
  };
  known.set(body, found);
  return found;
}

/** Follows the least depths with which each step can be reached, until none falls any more. */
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
