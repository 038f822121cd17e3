/**
 * The rules that depend on what came before a block: the lives of ACC and of
 * tiles, and whatever follows from constants in registers. docs/internals/flow.md says
 * what is followed and what is assumed.
 */
import { type Block, type BlockTable, Graph, type Image } from "@linx/blocks";
import { tileLimits } from "@linx/isa";
import type { Finding } from "../report/diagnostic.ts";
import { scalarStep } from "./scalar-transfer.ts";
import { type Component, componentsOf } from "./scc.ts";
import { isSubject, rowsToFollow, subjectsOf } from "./slice.ts";
import { Traversal } from "./solver.ts";
import { plainOutcome, type Step, unknownState } from "./state.ts";
import { separatedStep, tileStep } from "./tile-transfer.ts";

/** `illegal` holds the addresses of the blocks that break a rule by themselves, of which nothing more is said. */
export function checkFlow(
  table: BlockTable,
  illegal: ReadonlySet<number>,
  isAllowed: (finding: Finding) => boolean,
): Finding[] {
  const { image } = table;
  const subjects = subjectsOf(table);
  if (image.starts.length === 0 && subjects.length === 0) return [];

  const pending = componentsToFollow(Graph.of(table), subjects);
  const traversal = new Traversal(({ block }) =>
    illegal.has(block.address)
      ? forget(block)
      : stepOf(image, block, isAllowed),
  );

  // Nothing leads back to a component that is done, so its blocks are let go.
  const findings: Finding[] = [];
  for (let next = pending.pop(); next; next = pending.pop()) {
    for (const finding of traversal.follow(next, singlesFor(next)))
      findings.push(finding);
  }
  return findings;
}

/** The first to follow comes last. */
function componentsToFollow(
  graph: Graph,
  subjects: readonly number[],
): Component[] {
  return componentsOf(graph.nodes(rowsToFollow(graph, subjects)));
}

/** A loop with tiles is unrolled until it could fill a hand, unless it is very long. */
function singlesFor({ nodes, isLoop }: Component): number {
  if (!isLoop) return 8;
  const isUnrolled =
    nodes.length <= 1000 && nodes.some(({ block }) => isSubject(block));
  return isUnrolled ? tileLimits.depth + 2 : 2;
}

function stepOf(
  image: Image,
  block: Block,
  isAllowed: (finding: Finding) => boolean,
): Step {
  switch (block.kind.model) {
    case "scalar":
    case "template":
      return scalarStep(image, block);
    case "lanes":
      return separatedStep(image, block, isAllowed);
    case "bodiless": {
      const operation = block.tileFunction?.operation;
      return operation && !["save", "restore"].includes(operation.work.kind)
        ? tileStep(image, block, operation, isAllowed)
        : forget(block);
    }
  }
}

function forget({ address }: Block): Step {
  return () => plainOutcome(unknownState(address));
}
