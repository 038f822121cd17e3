/** Where a state goes when its block has ended. */
import type { BlockNode } from "@linx/blocks";
import {
  doubted,
  guessing,
  isInevitable,
  type Route,
  type Turn,
  turning,
} from "./route.ts";
import type { Outcome, State } from "./state.ts";
import { originsOf } from "./values.ts";

export type Exit = readonly [to: BlockNode, state: State];

/** `isInLoop` tells the blocks of the loop that `node` is in. It holds of none if there is no loop. */
export function exitsOf(
  node: BlockNode,
  { state, condition, isFinal }: Outcome,
  isInLoop: (node: BlockNode | undefined) => boolean,
): Exit[] {
  const { block, next, target } = node;
  const { address, branch } = block;

  const to = (
    successor: BlockNode | undefined,
    change: (route: Route) => Route = (route) => route,
  ): Exit[] => {
    if (!successor) return [];
    const isEntering = branch === "CALL" || !isInLoop(successor);
    const route = change(state.route);
    const arriving = isEntering ? entering(successor, route) : route;
    const isSpent =
      !arriving || (arriving.isVisitor && !isInevitable(arriving));
    return isSpent ? [] : [[successor, { ...state, route: arriving }]];
  };

  // If nothing else leads to what follows the end, it is reached by its address.
  if (isFinal) return next?.predecessors === 1 ? to(next) : [];
  if (branch === "CALL")
    return to(target, (route) => turning(route, { address, way: "called" }));
  // A block that has a fixup may be meant never to reach its end.
  if (branch === "FALL" && block.target !== undefined) return to(next, doubted);
  if (branch !== "COND") return to(next ?? target);

  const turnOf = (isTaken: boolean): Turn => {
    const way = isTaken ? "taken" : "not taken";
    const [chosen, other] = isTaken ? [target, next] : [next, target];
    if (!isInLoop(node)) return { address, way };
    if (!chosen || !isInLoop(chosen)) return { address, way, loop: "leaves" };

    const repeats = chosen.index <= node.index || !isInLoop(other);
    return { address, way, loop: repeats ? "repeats" : "stays in" };
  };

  if (typeof condition === "bigint") {
    const isTaken = condition !== 0n;
    return to(isTaken ? target : next, (route) =>
      turning(route, turnOf(isTaken)),
    );
  }
  return [true, false].flatMap((isTaken) =>
    to(isTaken ? target : next, (route) =>
      guessing(route, turnOf(isTaken), originsOf(condition)),
    ),
  );
}

/** A function is followed from its own entrance. What comes to it is only a visitor, and in one function at most. */
function entering({ entrance }: BlockNode, route: Route): Route | undefined {
  if (entrance !== "start" && entrance !== "function") return route;
  return route.isVisitor ? undefined : { ...route, isVisitor: true };
}
