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
import { tileLimits } from "@linx/isa";
import { edgesOf, pathAlong } from "./edges.ts";
import { NodeState, type WorkItem } from "./node-state.ts";
import { enteringLoop, isInevitable } from "./path.ts";
import type { Component } from "./scc.ts";
import { mayBreakFlowRule } from "./slice.ts";
import {
  entranceState,
  type FlowState,
  mergeIncoming,
  type Transfer,
  withPath,
} from "./state.ts";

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

  const enqueue = (node: BlockNode, state: FlowState): void => {
    let nodeState = nodeStates.get(node);
    if (!nodeState) {
      nodeState = new NodeState(
        node,
        transferOf(node.block),
        edgesOf(node, loop),
      );
      nodeStates.set(node, nodeState);
    }
    const item = nodeState.admit(state, limit);
    if (item) worklist.push(item);
  };

  const hidden = hiddenEntranceOf(component);
  const isEntrance = (node: BlockNode): boolean =>
    node.entrance !== undefined || node === hidden;
  const entries = component.nodes.filter(
    (node) => isEntrance(node) || incoming.has(node),
  );
  for (const node of entries) {
    const states = statesEntering(
      node,
      incoming,
      isEntrance(node),
      entries.length === 1,
    );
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
