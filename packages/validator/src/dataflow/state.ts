/**
 * The lattice of the analysis: everything that is known between two blocks.
 *
 * Every join returns its first operand itself if that already covers the second. So states
 * share their parts, and a fixed point is recognised by identity.
 */

import type { BlockNode, Finding } from "@linx/blocks";
import { queueDepth } from "@linx/isa";
import {
  asAssumed,
  asImplied,
  asUnproven,
  joinPaths,
  type Path,
  pathFrom,
  testedAfterJoin,
} from "./path.ts";
import { ScalarState } from "./scalar-state.ts";
import { noTiles, type TileState, unknownTiles } from "./tile-state.ts";
import { type AbstractValue, entryMemory, untracked } from "./values.ts";

export interface FlowState {
  readonly scalars: ScalarState;
  readonly tiles: TileState;
  readonly path: Path;
  /** The last block at which a run in this state would have trapped. */
  readonly trappedAt: number | undefined;
}

export interface TransferResult {
  readonly state: FlowState;
  readonly findings: readonly Finding[];
  /** What its `setc` gave. */
  readonly condition?: AbstractValue;
  /** Whether the program ends in it. */
  readonly isFinal?: boolean;
}

/** A block's transfer function. It closes over whatever is the same for all states. */
export type Transfer = (state: FlowState) => TransferResult;

const scalarsOfFunction = ScalarState.fresh(queueDepth, entryMemory);
const scalarsOfStart = new ScalarState(
  scalarsOfFunction.values,
  0,
  0,
  entryMemory,
);

export function unknownState(address: number): FlowState {
  const scalars = ScalarState.fresh(queueDepth, untracked);
  const path = pathFrom(address, "unproven");
  return { scalars, tiles: unknownTiles, path, trappedAt: undefined };
}

/** The state at a block that is entered other than along an edge. */
export function entranceState({ block, entrance }: BlockNode): FlowState {
  if (!entrance || entrance === "resumption")
    return unknownState(block.address);

  const scalars = entrance === "start" ? scalarsOfStart : scalarsOfFunction;
  const tiles = entrance === "start" ? noTiles : unknownTiles;
  const path = pathFrom(block.address, "certain");
  return { scalars, tiles, path, trappedAt: undefined };
}

export function withPath(state: FlowState, path: Path): FlowState {
  const { scalars, tiles, trappedAt } = state;
  return path === state.path ? state : { scalars, tiles, path, trappedAt };
}

export function joinStates(a: FlowState, b: FlowState): FlowState {
  const scalars = a.scalars.join(b.scalars);
  const tiles = a.tiles.join(b.tiles);
  const path = joinPaths(a.path, b.path);
  const trappedAt = a.trappedAt === b.trappedAt ? a.trappedAt : undefined;

  const isSame =
    scalars === a.scalars &&
    tiles === a.tiles &&
    path === a.path &&
    trappedAt === a.trappedAt;
  return isSame ? a : { scalars, tiles, path, trappedAt };
}

/**
 * Joins the states that reach a block from outside its component if they agree on tiles and
 * queues, or else keeps them apart. `isComplete` says that there is no other way in.
 */
export function mergeIncoming(
  states: readonly FlowState[],
  isComplete: boolean,
): FlowState[] {
  const [first] = states;
  if (!first) return [];
  if (states.length === 1 && isComplete)
    return [withPath(first, asImplied(first.path))];

  // Some path has skipped a loop or a call. It may be infeasible, as a count may never be zero.
  const differInRegion = states.some(
    ({ path }) => path.region !== first.path.region,
  );
  const isCertain = ({ path }: FlowState): boolean =>
    path.feasibility === "certain";
  const separate = states.map((state) => {
    const change = differInRegion && !isCertain(state) ? asUnproven : asAssumed;
    return withPath(state, change(state.path));
  });

  const agree =
    isComplete &&
    !separate.some(isCertain) &&
    (separate.every(({ path }) => path.feasibility === "unproven") ||
      separate.every((state) => isAlike(state, first)));
  if (!agree) return separate;

  const tested = testedAfterJoin(separate.map(({ path }) => path));
  const joined = separate.reduce(joinStates);
  return [withPath(joined, asImplied(joined.path, tested))];
}

function isAlike(a: FlowState, b: FlowState): boolean {
  return (
    a.tiles.equals(b.tiles) &&
    a.scalars.t === b.scalars.t &&
    a.scalars.u === b.scalars.u
  );
}
