/**
 * A region is what is translated as one function: the blocks that can be reached
 * from one entry without leaving the guest's function. A call counts as an edge
 * to its return point.
 *
 * WebAssembly has only nested control flow, so the region is shaped for Norman
 * Ramsey's translation ("Beyond Relooper", 2022): blocks are numbered in reverse
 * postorder and hung in their dominator tree. That handles every loop with one
 * entry. An edge into the side of a loop simply leaves the region, and gets a
 * region of its own if it turns out to be hot.
 */
import { type Image, returnPointOf } from "@linx/blocks";
import { type Effect, type Expression, isIndirect, nodesOf } from "@linx/isa";
import type { LoadedBlock, Program } from "../../program.ts";

/** These bound the time to compile a region, and the instructions in one slice of fuel. */
const maxBlocks = 200;
const maxBlockLength = 500;

export interface Node {
  readonly block: LoadedBlock;
  /** Where a call comes back to. */
  readonly returnPoint?: number;
  /** By address, the successors that are reached within the region. */
  readonly edges: Map<number, Node>;
  /** In reverse postorder, so an edge to a number that is not higher is a back edge. */
  number: number;
  dominator?: Node;
  forwardEdgesIn: number;
  isLoopHeader: boolean;
}

/** A region ends where this gives no block. */
type Blocks = Pick<Program, "blockAt">;

/** The entry first. Empty if even that block is for the interpreter. */
export function formRegion(
  image: Image,
  program: Blocks,
  entry: number,
): Node[] {
  const nodes = explore(image, program, entry);
  findDominators(nodes);
  findLoops(nodes);
  return nodes;
}

function explore(image: Image, program: Blocks, entry: number): Node[] {
  const seen = new Map<LoadedBlock, Node>();
  const postorder: Node[] = [];

  const visit = (address: number): Node | undefined => {
    const block = program.blockAt(address);
    if (!block || seen.has(block)) return block && seen.get(block);
    if (seen.size >= maxBlocks || !isTranslatable(block)) return undefined;

    const isCall = block.branch === "CALL" || block.branch === "ICALL";
    const returnPoint = isCall
      ? returnPointOf(image, block)?.address
      : undefined;
    const node: Node = {
      block,
      returnPoint,
      edges: new Map(),
      number: 0,
      forwardEdgesIn: 0,
      isLoopHeader: false,
    };
    seen.set(block, node);

    for (const successor of successorsOf(node)) {
      const next = visit(successor);
      if (next) node.edges.set(successor, next);
    }
    postorder.push(node);
    return node;
  };

  visit(entry);
  postorder.reverse().forEach((node, number) => {
    node.number = number;
  });
  return postorder;
}

/** A COND block whose ways both lead to one address lists it twice. */
function successorsOf({ block, returnPoint }: Node): number[] {
  const { branch, end, target = end } = block;
  if (returnPoint !== undefined) return [returnPoint];
  if (isIndirect(branch) || branch === "CALL") return [];
  return { FALL: [end], DIRECT: [target], COND: [target, end] }[
    branch as "FALL" | "DIRECT" | "COND"
  ];
}

/** Without its backward edges the graph has no cycle, so one pass in order is enough. */
function findDominators(nodes: readonly Node[]): void {
  for (const node of nodes) {
    for (const address of successorsOf(node)) {
      const next = node.edges.get(address);
      if (!next || next.number <= node.number) continue;
      next.forwardEdgesIn += 1;
      next.dominator = commonDominator(node, next.dominator ?? node);
    }
  }
}

function commonDominator(a: Node, b: Node): Node {
  if (a === b) return a;
  return a.number > b.number
    ? commonDominator(a.dominator ?? b, b)
    : commonDominator(a, b.dominator ?? a);
}

function findLoops(nodes: readonly Node[]): void {
  for (const node of nodes) {
    for (const [address, next] of node.edges) {
      if (next.number > node.number) continue;
      if (commonDominator(node, next) === next) next.isLoopHeader = true;
      else node.edges.delete(address);
    }
  }
}

function isTranslatable({
  kind,
  illegal,
  descriptors,
  steps,
  length,
}: LoadedBlock): boolean {
  return (
    (kind.model === "scalar" || kind.model === "template") &&
    !illegal &&
    length <= maxBlockLength &&
    descriptors.every((descriptor) => descriptor.kind === "hint") &&
    steps.every(({ effects }) => nodesOf(effects).every(canLower))
  );
}

function canLower(node: Effect | Expression): boolean {
  switch (node.op) {
    case "read":
      return node.source.file === "ggpr" || node.source.file === "queue";
    case "write":
      return ["ggpr", "queue", "none"].includes(node.to.file);
    case "load":
    case "store":
      return node.space === "global";
    case "fromLane":
    case "intrinsic":
    case "perform":
    case "branch":
    case "reduce":
    case "refuse":
      return false;
    default:
      return true;
  }
}
