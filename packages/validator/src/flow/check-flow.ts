/**
 * The rules that depend on what came before a block: the lives of ACC and of
 * tiles, and whatever follows from constants in registers. docs/flow.md says
 * what is followed and what is assumed.
 */
import { type Block, type BlockNode, graphOf, type Image } from "@linx/blocks";
import { effectsOf, tileLimits } from "@linx/isa";
import type { Finding } from "../finding.ts";
import { type Component, componentsOf } from "./components.ts";
import { scalarStep } from "./scalar-step.ts";
import { plainOutcome, type Step, unknownState } from "./state.ts";
import { separatedStep, tileStep } from "./tile-steps.ts";
import { Traversal } from "./traversal.ts";

/** How many blocks from the start of a program are followed for the sake of T and U alone. */
const openingBlocks = 256;

/** `illegal` holds the blocks that break a rule by themselves, of which nothing more is said. */
export function checkFlow(
  image: Image,
  blocks: readonly Block[],
  illegal: ReadonlySet<Block>,
  isAllowed: (finding: Finding) => boolean,
): Finding[] {
  if (image.starts.length === 0 && !blocks.some(isSubject)) return [];

  const graph = graphOf(image, blocks);
  const components = componentsOf(graph);
  const isWanted = leadingToSubjects(graph, components);

  const traversal = new Traversal(
    ({ block }) =>
      illegal.has(block) ? forget(block) : stepOf(image, block, isAllowed),
    isWanted,
  );
  return components
    .filter(({ nodes }) => nodes.some(isWanted))
    .reverse()
    .flatMap((component) => traversal.follow(component, singlesFor(component)));
}

/** Whether a block can break one of the rules, T and U aside. */
function isSubject({ kind, header }: Block): boolean {
  if (kind.model !== "template") return kind.model !== "scalar";
  return header !== undefined && effectsOf(header)[0]?.op === "perform";
}

/** Most of a compiled program leads to no tile, and costs nothing more. */
function leadingToSubjects(
  graph: readonly BlockNode[],
  components: readonly Component[],
): (node: BlockNode) => boolean {
  const opening = openingOf(graph);
  const wanted = new Uint8Array(graph.length);
  const isWanted = (node: BlockNode | undefined): boolean =>
    node !== undefined && wanted[node.index] === 1;
  const leads = (node: BlockNode): boolean =>
    isWanted(node.next) ||
    isWanted(node.target) ||
    opening.has(node) ||
    isSubject(node.block);

  for (const { nodes } of components) {
    if (!nodes.some(leads)) continue;
    for (const { index } of nodes) wanted[index] = 1;
  }
  return isWanted;
}

function openingOf(graph: readonly BlockNode[]): Set<BlockNode> {
  const opening = new Set(graph.filter(({ entrance }) => entrance === "start"));
  for (const { next, target } of opening) {
    if (opening.size >= openingBlocks) break;
    if (next) opening.add(next);
    if (target) opening.add(target);
  }
  return opening;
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
      return separatedStep(image, block);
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
