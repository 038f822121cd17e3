/**
 * Lays out the blocks of a body's IR. A loop that is to be unrolled counts as straight code, from
 * its header to its one exit, and so shares a block with what comes before and after it.
 */
import type { BodyStep } from "@linx/blocks";
import { memoize } from "@linx/isa";
import {
  analyseControlFlow,
  Block,
  loopOf,
  type Statement,
} from "../../ir/graph.ts";
import type { BodyShape } from "../body.ts";

/** Unrolling adds at most so many instructions to a body, and a longer body is left as it is. */
export const longestUnrolled = 256;

/** The loops that may be unrolled: the address of each header, with that of the exit. */
export const simpleLoopsOf = memoize((shape: BodyShape) => {
  const loops = new Map<number, number>();
  if (!shape.hasLoop || shape.steps.size > longestUnrolled) return loops;

  const chains = chainsOf(shape, loops);
  const blockAt = new Map(
    [...chains.keys()].map((at) => [at, new Block<Statement>()]),
  );
  const blockOf = (at: number) => blockAt.get(at) as Block<Statement>;
  const addresses = new Map([...blockAt].map(([at, block]) => [block, at]));
  for (const [at, { successors }] of chains)
    for (const next of successors) blockOf(at).addEdge(blockOf(next));

  for (const header of analyseControlFlow(blockOf(shape.entry)).blocks) {
    const loop = header.latches.length > 0 ? loopOf(header) : [];
    const targets = loop.flatMap(({ edges }) => edges.map(({ to }) => to));
    const [exit, other] = new Set(targets.filter((to) => !loop.includes(to)));
    if (exit && !other)
      loops.set(addresses.get(header) as number, addresses.get(exit) as number);
  }
  return loops;
});

/** Instructions and unrolled loops that always run one after the other. */
export interface Chain {
  readonly addresses: readonly number[];
  /** As for a step: the target of a branch is last. */
  readonly successors: readonly number[];
}

/** By the address of the first. `unrolled` is a part of `simpleLoopsOf`. */
export function chainsOf(
  shape: BodyShape,
  unrolled: ReadonlyMap<number, number>,
): Map<number, Chain> {
  const nextOf = (at: number): readonly number[] =>
    unrolled.has(at)
      ? [unrolled.get(at) as number]
      : (shape.steps.get(at) as BodyStep).successors;

  const reached = new Set([shape.entry]);
  const leaders = new Set(reached);
  for (const at of reached) {
    const successors = nextOf(at);
    for (const next of successors) {
      if (successors.length > 1 || reached.has(next)) leaders.add(next);
      reached.add(next);
    }
  }

  const chainFrom = (leader: number): Chain => {
    const addresses = [leader];
    for (const at of addresses) {
      const [next = leader] = nextOf(at);
      if (!leaders.has(next)) addresses.push(next);
    }
    return { addresses, successors: nextOf(addresses.at(-1) as number) };
  };
  return new Map([...leaders].map((leader) => [leader, chainFrom(leader)]));
}
