/** Where a state goes when its block has ended. */
import type { BlockNode } from "@linx/blocks";
import {
  doubted,
  guessing,
  isInevitable,
  type Route,
  type Turn,
  turning,
  visiting,
} from "./path.ts";
import type { Outcome } from "./state.ts";
import { originsOf } from "./values.ts";

/** A way out of a block. */
export interface Exit {
  readonly to: BlockNode;
  /** Set for each way of a COND block, and for a call. */
  readonly turn: Turn | undefined;
  /** Whether it stays in the loop that its block is in. */
  readonly isInLoop: boolean;
  /** Whether it comes to a function, or to the start of the program, from outside. */
  readonly isEntering: boolean;
}

/** Tells the blocks of the loop in hand. It holds of none if there is no loop. */
type Membership = (node: BlockNode | undefined) => boolean;

/** The target comes first. */
export function exitsOf(node: BlockNode, isInLoop: Membership): Exit[] {
  const { block, next, target } = node;
  const { address, branch } = block;

  const exitTo = (to: BlockNode, turn?: Turn): Exit => {
    const isEntrance = to.entrance === "start" || to.entrance === "function";
    const isEntering = isEntrance && (branch === "CALL" || !isInLoop(to));
    return { to, turn, isInLoop: isInLoop(to), isEntering };
  };

  const exits: Exit[] = [];
  if (branch === "COND") {
    if (target) exits.push(exitTo(target, turnOf(node, true, isInLoop)));
    if (next) exits.push(exitTo(next, turnOf(node, false, isInLoop)));
  } else if (branch === "CALL") {
    const turn = { address, way: "called", loop: undefined } as const;
    if (target) exits.push(exitTo(target, turn));
  } else {
    const only = next ?? target;
    if (only) exits.push(exitTo(only));
  }
  return exits;
}

function turnOf(node: BlockNode, isTaken: boolean, isInLoop: Membership): Turn {
  const { address } = node.block;
  const way = isTaken ? "taken" : "not taken";
  const chosen = isTaken ? node.target : node.next;
  const other = isTaken ? node.next : node.target;
  if (!isInLoop(node)) return { address, way, loop: undefined };
  if (!chosen || !isInLoop(chosen)) return { address, way, loop: "leaves" };

  const repeats = chosen.index <= node.index || !isInLoop(other);
  return { address, way, loop: repeats ? "repeats" : "stays in" };
}

/** The route on which an outcome comes out of an exit, if it takes that one. */
export function routeThrough(
  from: BlockNode,
  exit: Exit,
  outcome: Outcome,
): Route | undefined {
  const route = routeLeaving(from, exit, outcome);
  if (!route) return undefined;

  // A function is followed from its own entrance. What comes to it is only a visitor, and in one function at most.
  if (exit.isEntering && route.isVisitor) return undefined;
  const arriving = exit.isEntering ? visiting(route) : route;
  return arriving.isVisitor && !isInevitable(arriving) ? undefined : arriving;
}

function routeLeaving(
  { block, next }: BlockNode,
  { to, turn }: Exit,
  { state: { route }, condition, isFinal }: Outcome,
): Route | undefined {
  // If nothing else leads to what follows the end, it is reached by its address.
  if (isFinal) return to === next && to.predecessors === 1 ? route : undefined;

  if (!turn) {
    // A block that has a fixup may be meant never to reach its end.
    const hasFixup = block.branch === "FALL" && block.target !== undefined;
    return hasFixup ? doubted(route) : route;
  }
  if (turn.way === "called") return turning(route, turn);
  if (typeof condition !== "bigint")
    return guessing(route, turn, originsOf(condition));

  const isTaken = condition !== 0n;
  return isTaken === (turn.way === "taken") ? turning(route, turn) : undefined;
}
