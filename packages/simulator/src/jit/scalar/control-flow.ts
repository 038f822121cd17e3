/**
 * The shape of a region. WebAssembly has only nested control flow, so blocks are
 * numbered in reverse postorder and hung in their dominator tree, for Norman
 * Ramsey's translation ("Beyond Relooper", 2022). That handles every loop with one
 * entry. An edge into the side of a loop simply leaves the region, and gets a
 * region of its own if it turns out to be hot.
 */
import type { LoadedBlock } from "../../state/program.ts";

export interface Edge {
  readonly address: number;
  /** Absent if the edge leaves the region. */
  to: Node | undefined;
}

/** A block at one place in a region. That of an inlined function has a node for each call. */
export class Node {
  readonly block: LoadedBlock;
  /** Where the block goes: for COND the taken way first, and for a computed target those that are likely. */
  readonly ways: Edge[] = [];
  /** Where a call that is not inlined comes back to. */
  afterCall: Edge | undefined;

  /** In reverse postorder, so an edge to a number that is not higher is a back edge. */
  number = 0;
  dominator: Node | undefined;
  /** Once for each forward edge to here. */
  readonly predecessors: Node[] = [];
  /** The same for the back edges, which make this the header of a loop. */
  readonly latches: Node[] = [];

  constructor(block: LoadedBlock) {
    this.block = block;
  }

  get edges(): readonly Edge[] {
    return this.afterCall ? [...this.ways, this.afterCall] : this.ways;
  }

  get isMerge(): boolean {
    return this.predecessors.length > 1;
  }
}

/** Takes the nodes in reverse postorder. */
export function structure(nodes: readonly Node[]): void {
  nodes.forEach((node, number) => {
    node.number = number;
  });
  findDominators(nodes);
  findLoops(nodes);
}

/** All that can run between two turns of a header, itself included. */
export function loopOf(header: Node): Node[] {
  const loop = new Set([header, ...header.latches]);
  for (const node of loop) {
    if (node === header) continue;
    for (const before of [...node.predecessors, ...node.latches])
      loop.add(before);
  }
  return [...loop];
}

/** Without its backward edges the graph has no cycle, so one pass in order is enough. */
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
