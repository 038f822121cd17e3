/**
 * Everything that is known between two blocks, on one route or on several together.
 * route.ts has a worked example of how states part and meet.
 */
import type { BlockNode } from "@linx/blocks";
import type { Finding } from "../report/diagnostic.ts";
import {
  doubted,
  joinRoutes,
  type Route,
  rivalled,
  routeFrom,
  settled,
  testedOnMeeting,
} from "./path.ts";
import {
  joinScalars,
  type Scalars,
  scalarsOfFunction,
  scalarsOfStart,
  unknownScalars,
} from "./scalar-state.ts";
import {
  areAlike,
  joinTiles,
  noTiles,
  type Tiles,
  unknownTiles,
} from "./tile-state.ts";
import type { Value } from "./values.ts";

export interface State {
  readonly scalars: Scalars;
  readonly tiles: Tiles;
  readonly route: Route;
  /** The last block at which a run in this state would have trapped. */
  readonly trappedAt: number | undefined;
}

/** What a block makes of a state. */
export interface Outcome {
  readonly state: State;
  readonly findings: readonly Finding[];
  /** What its `setc` gave. */
  readonly condition: Value;
  /** Whether the program ends in it. */
  readonly isFinal: boolean;
}

/** A block, with whatever was worth working out once for all the states that meet it. */
export type Step = (state: State) => Outcome;

/** Of a block that sets no condition, and does not end the program. */
export function plainOutcome(
  state: State,
  findings: readonly Finding[] = [],
): Outcome {
  return { state, findings, condition: undefined, isFinal: false };
}

function freshState(scalars: Scalars, tiles: Tiles, route: Route): State {
  return { scalars, tiles, route, trappedAt: undefined };
}

export function unknownState(address: number): State {
  const route = routeFrom(address, "doubtful");
  return freshState(unknownScalars(), unknownTiles, route);
}

/** The state in which a block is entered from out of sight. */
export function entranceState({ block, entrance }: BlockNode): State {
  const route = routeFrom(block.address, "certain");
  switch (entrance) {
    case "start":
      return freshState(scalarsOfStart, noTiles, route);
    case "function":
      return freshState(scalarsOfFunction, unknownTiles, route);
    case "resumption":
    case undefined:
      return unknownState(block.address);
  }
}

export function rerouted(state: State, route: Route): State {
  const { scalars, tiles, trappedAt } = state;
  return route === state.route ? state : { scalars, tiles, route, trappedAt };
}

/** Gives `a` itself if it covers `b`. */
export function joinStates(a: State, b: State): State {
  const scalars = joinScalars(a.scalars, b.scalars);
  const tiles = joinTiles(a.tiles, b.tiles);
  const route = joinRoutes(a.route, b.route);
  const trappedAt = a.trappedAt === b.trappedAt ? a.trappedAt : undefined;

  const isSame =
    scalars === a.scalars &&
    tiles === a.tiles &&
    route === a.route &&
    trappedAt === a.trappedAt;
  return isSame ? a : { scalars, tiles, route, trappedAt };
}

/**
 * What becomes of the states that reach a block from outside its component.
 * `isComplete` says that there is no other way into the component.
 */
export function meet(states: readonly State[], isComplete: boolean): State[] {
  const [first] = states;
  if (!first) return [];
  if (states.length === 1 && isComplete)
    return [rerouted(first, settled(first.route))];

  // One of them has skipped a loop or a call, whose count may never be zero.
  const haveParted = states.some(
    ({ route }) => route.lastLandmark !== first.route.lastLandmark,
  );
  const isCertain = ({ route }: State): boolean => route.standing === "certain";
  const rivals = states.map((state) => {
    const change = haveParted && !isCertain(state) ? doubted : rivalled;
    return rerouted(state, change(state.route));
  });

  const agree =
    isComplete &&
    !rivals.some(isCertain) &&
    (rivals.every(({ route }) => route.standing === "doubtful") ||
      rivals.every((state) => isAlike(state, first)));
  if (!agree) return rivals;

  const tested = testedOnMeeting(rivals.map(({ route }) => route));
  const joined = rivals.reduce(joinStates);
  return [rerouted(joined, settled(joined.route, tested))];
}

function isAlike(a: State, b: State): boolean {
  return (
    areAlike(a.tiles, b.tiles) &&
    a.scalars.t === b.scalars.t &&
    a.scalars.u === b.scalars.u
  );
}
