/**
 * The worklist algorithm, run on one strongly connected component at a time.
 *
 * A block takes its first few feasible states separately (trace partitioning). That unrolls
 * a loop of constant count, and keeps a flag correlated with the tiles that it guards. All
 * later states are joined into one. A join only loses knowledge, so it reaches a fixed point.
 *
 * In `for (i = 0; i < 100; i++) TLOAD ...`, the TLOAD runs on the states with i = 0 to 17,
 * and then on one joined state in which i is unknown.
 */
import type { Block, BlockNode, Finding } from "@linx/blocks";
import { getOrInsert } from "@linx/diagnostics";
import { tileLimits } from "@linx/isa";
import { type Edge, edgesOf, pathAlong } from "./edges.ts";
import { asUnproven, enteringLoop, hasRunLong, isInevitable } from "./path.ts";
import type { Component } from "./scc.ts";
import { mayBreakFlowRule } from "./slice.ts";
import {
  entranceState,
  type FlowState,
  joinStates,
  mergeIncoming,
  type Transfer,
  type TransferResult,
  withPath,
} from "./state.ts";
import { Tally } from "./tally.ts";

/** The states that wait for a block of a later component. */
type Incoming = Map<BlockNode, FlowState[]>;

/** Takes the components from the end of the list, so that the solved ones can be collected. */
export function solve(
  components: Component[],
  transferOf: (block: Block) => Transfer,
): Finding[] {
  const incoming: Incoming = new Map();
  const findings: Finding[] = [];
  for (let next = components.pop(); next; next = components.pop()) {
    for (const { tally } of solveComponent(next, incoming, transferOf))
      for (const finding of tally.findings()) findings.push(finding);
  }
  return findings;
}

function solveComponent(
  component: Component,
  incoming: Incoming,
  transferOf: (block: Block) => Transfer,
): Iterable<NodeState> {
  const { loop } = component;
  const limit = separateStatesIn(component);
  const nodeStates = new Map<BlockNode, NodeState>();
  const worklist: WorkItem[] = [];

  const newNodeState = (node: BlockNode) =>
    new NodeState(node, transferOf(node.block), edgesOf(node, loop));
  const enqueue = (node: BlockNode, state: FlowState): void => {
    const nodeState = getOrInsert(nodeStates, node, newNodeState);
    const item = nodeState.admit(state, limit);
    if (item) worklist.push(item);
  };

  const hidden = hiddenEntranceOf(component);
  const isEntrance = (node: BlockNode): boolean =>
    node.entrance !== undefined || node === hidden;
  const entries = component.nodes.filter(
    (node) => isEntrance(node) || incoming.has(node),
  );
  const isOnly = entries.length === 1;
  for (const node of entries) {
    const states = statesEntering(node, incoming, isEntrance(node), isOnly);
    for (const state of states) {
      const path = loop
        ? enteringLoop(state.path, node.block.address)
        : state.path;
      enqueue(node, withPath(state, path));
    }
  }

  while (worklist.length > 0) {
    for (const { nodeState, separate } of worklist.splice(0)) {
      const result = nodeState.run(separate);
      for (const edge of nodeState.edges) {
        const path = pathAlong(nodeState.node, edge, result);
        if (!path) continue;

        const state = withPath(result.state, path);
        if (edge.isInLoop) enqueue(edge.to, state);
        else if (!incoming.get(edge.to)?.push(state))
          incoming.set(edge.to, [state]);
      }
    }
  }
  return nodeStates.values();
}

/** A loop with tiles is unrolled until it could fill a hand, unless it is very long. */
function separateStatesIn({ nodes, loop }: Component): number {
  if (!loop) return 8;
  const isUnrolled =
    nodes.length <= 1000 && nodes.some(({ block }) => mayBreakFlowRule(block));
  return isUnrolled ? tileLimits.depth + 2 : 2;
}

function statesEntering(
  node: BlockNode,
  incoming: Incoming,
  isEntrance: boolean,
  isOnlyEntry: boolean,
): FlowState[] {
  const waiting = incoming.get(node) ?? [];
  incoming.delete(node);
  const own = waiting.filter(({ path }) => !path.isFromCaller);
  if (isEntrance) own.unshift(entranceState(node));

  // An IND block may jump here too, along an edge that the graph lacks.
  const isComplete =
    isOnlyEntry &&
    (isEntrance ||
      !node.mayBeJumpedTo ||
      own.every(({ path }) => isInevitable(path)));
  const states = mergeIncoming(own, isComplete);
  for (const state of waiting) {
    if (state.path.isFromCaller) states.push(state);
  }
  return states;
}

/** If nothing leads to a component, its first block is taken to be reached by its address. */
function hiddenEntranceOf({ nodes, loop }: Component): BlockNode | undefined {
  let edgesFromOutside = 0;
  for (const { entrance, predecessors, next, target } of nodes) {
    if (entrance) return undefined;
    edgesFromOutside += predecessors;
    if (loop)
      edgesFromOutside -= Number(loop.has(next)) + Number(loop.has(target));
  }
  return edgesFromOutside === 0 ? nodes[0] : undefined;
}

interface WorkItem {
  readonly nodeState: NodeState;
  /** The state to run the block on. Undefined stands for its joined state. */
  readonly separate: FlowState | undefined;
}

/** What the solver keeps for one block while it solves that block's component. */
class NodeState {
  readonly node: BlockNode;
  readonly edges: readonly Edge[];
  readonly tally: Tally;
  readonly #transfer: Transfer;
  #separateStates = 0;
  #callerStates = 0;
  /** The most bytes that were live in any separate state. */
  #liveBytes = 0;
  #joined: FlowState | undefined;
  #isJoinedQueued = false;

  constructor(node: BlockNode, transfer: Transfer, edges: readonly Edge[]) {
    this.node = node;
    this.edges = edges;
    this.tally = new Tally(node);
    this.#transfer = transfer;
  }

  /** The work that a new state causes, if any. At most `limit` states are kept separate. */
  admit(state: FlowState, limit: number): WorkItem | undefined {
    const { path, tiles } = state;
    // The function's own states cover a caller's, which therefore needs no join.
    if (path.isFromCaller) {
      const hasRoom = ++this.#callerStates <= limit;
      return hasRoom ? { nodeState: this, separate: state } : undefined;
    }

    const isPlausible =
      path.feasibility !== "unproven" &&
      (!hasRunLong(path) || tiles.liveBytes > this.#liveBytes);
    if (isPlausible && this.#separateStates < limit) {
      this.#separateStates += 1;
      this.#liveBytes = Math.max(this.#liveBytes, tiles.liveBytes);
      return { nodeState: this, separate: state };
    }

    const before = this.#joined;
    this.#joined = before
      ? joinStates(before, state)
      : withPath(state, asUnproven(path));
    if (this.#joined === before || this.#isJoinedQueued) return undefined;

    this.#isJoinedQueued = true;
    return { nodeState: this, separate: undefined };
  }

  run(separate: FlowState | undefined): TransferResult {
    const before = separate ?? (this.#joined as FlowState);
    if (!separate) this.#isJoinedQueued = false;

    const { address } = this.node.block;
    const result = this.#transfer(before);
    // A run that has trapped here never comes by again.
    if (before.trappedAt !== address)
      this.tally.add(before.path, result.findings);

    const traps = result.findings.some(({ isAdvice }) => !isAdvice);
    return traps
      ? { ...result, state: { ...result.state, trappedAt: address } }
      : result;
  }
}
