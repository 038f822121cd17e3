/** What the sanitizer needs to know of an instruction, worked out once. */
import {
  type Destination,
  destinationsOf,
  type Effect,
  nodesOf,
  type Source,
  sourcesOf,
} from "@linx/isa";

export interface StepFacts {
  readonly sources: readonly Source[];
  readonly destinations: readonly Destination[];
  /** In a body, only an atomic both loads and stores. */
  readonly isAtomic: boolean;
  /** Whether it is an instruction of hardware queues. */
  readonly usesQueue: boolean;
  /** Whether it is an MCOPY. */
  readonly copies: boolean;
}

const known = new WeakMap<readonly Effect[], StepFacts>();

export function factsOf(effects: readonly Effect[]): StepFacts {
  const facts = known.get(effects);
  if (facts) return facts;

  const nodes = nodesOf(effects);
  const operations = nodes.map(({ op }) => op);
  const intrinsics = nodes.flatMap((node) =>
    node.op === "intrinsic" ? [node.name] : [],
  );
  const found = {
    sources: sourcesOf(effects),
    destinations: destinationsOf(effects),
    isAtomic: operations.includes("load") && operations.includes("store"),
    usesQueue: intrinsics.some((name) => name.startsWith("queue")),
    copies: intrinsics.includes("copyMemory"),
  };
  known.set(effects, found);
  return found;
}
