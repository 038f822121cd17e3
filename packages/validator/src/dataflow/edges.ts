/** The edges of the control-flow graph that leave a block, and which of them a state takes. */

import type { BlockNode } from "@linx/blocks";
import {
  afterAssumption,
  afterDecision,
  asUnproven,
  type Decision,
  enteringFunction,
  isInevitable,
  type Path,
} from "./path.ts";
import type { Loop } from "./scc.ts";
import type { TransferResult } from "./state.ts";
import { taintOf } from "./values.ts";

export interface Edge {
  readonly to: BlockNode;
  /** Set for each way of a COND block, and for a call. */
  readonly decision: Decision | undefined;
  /** Whether it stays in the loop that its block is in. */
  readonly isInLoop: boolean;
  /** Whether it enters a function, or the start of the program, from outside. */
  readonly isEntering: boolean;
}

export function edgesOf(node: BlockNode, loop?: Loop): Edge[] {
  const { block, next, target } = node;
  const { address, branch } = block;

  const edges: Edge[] = [];
  const add = (to: BlockNode | undefined, decision?: Decision): void => {
    if (!to) return;
    const isInLoop = loop?.has(to) ?? false;
    const isEntrance = to.entrance === "start" || to.entrance === "function";
    const isEntering = isEntrance && (branch === "CALL" || !isInLoop);
    edges.push({ to, decision, isInLoop, isEntering });
  };
  const inLoop = (chosen?: BlockNode, other?: BlockNode): Decision["loop"] => {
    if (!loop) return undefined;
    if (!chosen || !loop.has(chosen)) return "leaves";
    const repeats = chosen.index <= node.index || !loop.has(other);
    return repeats ? "repeats" : "stays in";
  };

  if (branch === "COND") {
    add(target, { address, way: "taken", loop: inLoop(target, next) });
    add(next, { address, way: "not taken", loop: inLoop(next, target) });
  } else if (branch === "CALL") {
    add(target, { address, way: "called", loop: undefined });
  } else {
    add(next ?? target);
  }
  return edges;
}

/** The path of a block's result along one edge, or undefined if it does not take that edge. */
export function pathAlong(
  from: BlockNode,
  edge: Edge,
  result: TransferResult,
): Path | undefined {
  const path = pathLeaving(from, edge, result);
  if (!path) return undefined;

  // A caller's state is followed one function deep, and only while it assumes nothing.
  if (edge.isEntering && path.isFromCaller) return undefined;
  const arriving = edge.isEntering ? enteringFunction(path) : path;
  return arriving.isFromCaller && !isInevitable(arriving)
    ? undefined
    : arriving;
}

function pathLeaving(
  { block, next }: BlockNode,
  { to, decision }: Edge,
  { state: { path }, condition, isFinal }: TransferResult,
): Path | undefined {
  // The program has ended. A next block with no other predecessor is still checked, on the unknown state.
  if (isFinal) return to === next && to.predecessors === 1 ? path : undefined;

  if (!decision) {
    // A block that has a fixup may be meant never to reach its end.
    const hasFixup = block.branch === "FALL" && block.target !== undefined;
    return hasFixup ? asUnproven(path) : path;
  }
  if (decision.way === "called") return afterDecision(path, decision);
  if (typeof condition !== "bigint")
    return afterAssumption(path, decision, taintOf(condition));

  const isTaken = condition !== 0n;
  return isTaken === (decision.way === "taken")
    ? afterDecision(path, decision)
    : undefined;
}
