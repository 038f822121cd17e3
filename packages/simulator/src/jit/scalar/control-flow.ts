/**
 * The control-flow graph of a region, with its dominators and loops.
 *
 * WebAssembly has only structured control flow, which Norman Ramsey's translation ("Beyond
 * Relooper", 2022) gets from the dominator tree and a reverse postorder. That needs a reducible
 * graph. So if A goes to both B and C, and those to each other, one edge of that loop leaves the
 * region. Its target gets a region of its own if it is hot.
 */
import type { LoadedBlock } from "../../state/program.ts";

export interface Edge {
  readonly address: number;
  /** Absent if the edge leaves the region. */
  to: Node | undefined;
}

/** A block in a region. A block of an inlined function has a node for each call site. */
export class Node {
  readonly block: LoadedBlock;
  /** For COND the taken edge comes first. A computed jump has its predicted targets. */
  readonly successors: Edge[] = [];
  /** Where a call that is not inlined comes back to. */
  afterCall: Edge | undefined;

  /** In reverse postorder, so an edge to a number that is not higher is a back edge. */
  number = 0;
  dominator: Node | undefined;
  /** The sources of the forward edges to here. */
  readonly predecessors: Node[] = [];
  /** The sources of the back edges. If there are any, this is the header of a loop. */
  readonly latches: Node[] = [];

  constructor(block: LoadedBlock) {
    this.block = block;
  }

  get edges(): readonly Edge[] {
    return this.afterCall
      ? [...this.successors, this.afterCall]
      : this.successors;
  }

  get isMerge(): boolean {
    return this.predecessors.length > 1;
  }
}

/** Takes the nodes in reverse postorder. */
export function findLoopNest(nodes: readonly Node[]): void {
  nodes.forEach((node, number) => {
    node.number = number;
  });
  findDominators(nodes);
  findLoops(nodes);
}

/** The natural loop of a header. */
export function loopOf(header: Node): Node[] {
  const loop = new Set([header, ...header.latches]);
  for (const node of loop) {
    if (node === header) continue;
    for (const before of [...node.predecessors, ...node.latches])
      loop.add(before);
  }
  return [...loop];
}

/** Without its back edges the graph has no cycle, so one pass in order is enough. */
function findDominators(nodes: readonly Node[]): void {
  for (const node of nodes) {
    for (const { to } of node.edges) {
      if (!to || to.number <= node.number) continue;
      to.predecessors.push(node);
      to.dominator = commonDominator(node, to.dominator ?? node);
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
    for (const edge of node.edges) {
      const { to } = edge;
      if (!to || to.number > node.number) continue;
      if (commonDominator(node, to) === to) to.latches.push(node);
      else edge.to = undefined;
    }
  }
}
