/**
 * Takes states through the graph, one component at a time.
 *
 * A block meets the first few believable states one by one, which unrolls a loop
 * with a constant count and keeps a flag together with the tiles that it speaks
 * of. All the others are joined into one summary, which can only lose knowledge
 * and so comes to rest. The work for a block therefore has a bound, and what is
 * known of a component is dropped as soon as it is done.
 *
 * Take `for (i = 0; i < 100; i++) TLOAD ...`. The TLOAD meets the states with
 * i = 0 to 17 as singles, and then one summary in which i is unknown. If the loop
 * is in a function, a caller that passes constants sends a visitor through it as
 * well: a state that may prove a finding, but has no say in whether all routes do.
 */
import type { BlockNode } from "@linx/blocks";
import type { Finding } from "../finding.ts";
import type { Component } from "./components.ts";
import { exitsOf } from "./exits.ts";
import { liveBytesOf } from "./hands.ts";
import { doubted, hasRunLong, isInevitable } from "./route.ts";
import {
  entranceState,
  joinStates,
  meet,
  type Outcome,
  rerouted,
  type State,
  type Step,
} from "./state.ts";
import { Verdict } from "./verdict.ts";

/** A block, while its component is being followed. */
interface Station {
  readonly node: BlockNode;
  readonly step: Step;
  readonly verdict: Verdict;
  /** How many states it has met one by one. */
  singles: number;
  visitors: number;
  /** The most bytes that were live in any of them. */
  liveBytes: number;
  summary?: State;
  isSummaryDue?: boolean;
}

/** A state on its way to a station. With none, it is the station's summary that is due. */
type Visit = readonly [station: Station, state?: State];

export class Traversal {
  readonly #stepOf: (node: BlockNode) => Step;
  readonly #isWanted: (node: BlockNode) => boolean;
  /** The states that wait for a later component. */
  readonly #arrivals = new Map<BlockNode, State[]>();

  constructor(
    stepOf: (node: BlockNode) => Step,
    isWanted: (node: BlockNode) => boolean,
  ) {
    this.#stepOf = stepOf;
    this.#isWanted = isWanted;
  }

  /** Each component that leads to this one has been followed. A block meets `mostSingles` states one by one. */
  follow(component: Component, mostSingles: number): Finding[] {
    const stations = new Map<BlockNode | undefined, Station>();
    const members = new Set<BlockNode | undefined>(
      component.isLoop ? component.nodes : [],
    );
    const isInLoop = (node: BlockNode | undefined): boolean =>
      members.has(node);

    let visits: Visit[] = [];
    const send = (node: BlockNode, state: State): void => {
      const station = stations.get(node) ?? this.#stationOf(node);
      stations.set(node, station);
      const visit = admit(station, state, mostSingles);
      if (visit) visits.push(visit);
    };

    for (const [node, state] of this.#statesEntering(component))
      send(node, state);

    while (visits.length > 0) {
      const round = visits;
      visits = [];
      for (const visit of round) {
        const [{ node }] = visit;
        for (const [to, state] of exitsOf(node, runVisit(visit), isInLoop)) {
          if (isInLoop(to)) send(to, state);
          else this.#leave(to, state);
        }
      }
    }
    return [...stations.values()].flatMap(({ verdict }) => verdict.findings());
  }

  #stationOf(node: BlockNode): Station {
    const step = this.#stepOf(node);
    return {
      node,
      step,
      verdict: new Verdict(node),
      singles: 0,
      visitors: 0,
      liveBytes: 0,
    };
  }

  #leave(to: BlockNode, state: State): void {
    if (!this.#isWanted(to)) return;
    const waiting = this.#arrivals.get(to);
    if (waiting) waiting.push(state);
    else this.#arrivals.set(to, [state]);
  }

  #statesEntering(component: Component): (readonly [BlockNode, State])[] {
    const { nodes, isLoop } = component;
    const hidden = hiddenEntranceOf(component);
    const doors = nodes.filter(
      (node) => node.entrance || node === hidden || this.#arrivals.has(node),
    );

    return doors.flatMap((node) => {
      const arrivals = this.#arrivals.get(node) ?? [];
      this.#arrivals.delete(node);
      const visitors = arrivals.filter(({ route }) => route.isVisitor);
      const others = arrivals.filter(({ route }) => !route.isVisitor);
      const isEntrance = node.entrance !== undefined || node === hidden;
      if (isEntrance) others.unshift(entranceState(node));

      // Where an IND block may land, a guessed route does not stand for all.
      const isComplete =
        doors.length === 1 &&
        (isEntrance ||
          !node.mayBeJumpedTo ||
          others.every(({ route }) => isInevitable(route)));
      const lastLandmark = node.block.address;
      return [...meet(others, isComplete), ...visitors].map((state) => [
        node,
        isLoop
          ? rerouted(state, (route) => ({ ...route, lastLandmark }))
          : state,
      ]);
    });
  }
}

/** A component that nothing in sight leads to is taken to be reached by the address of its first block. */
function hiddenEntranceOf({ nodes, isLoop }: Component): BlockNode | undefined {
  const members = new Set<BlockNode | undefined>(isLoop ? nodes : []);
  let edgesFromOutside = 0;
  for (const { entrance, predecessors, next, target } of nodes) {
    if (entrance) return undefined;
    edgesFromOutside +=
      predecessors - Number(members.has(next)) - Number(members.has(target));
  }
  return edgesFromOutside === 0 ? nodes[0] : undefined;
}

/** The visit that a state calls for, unless the station has it covered. */
function admit(
  station: Station,
  state: State,
  mostSingles: number,
): Visit | undefined {
  if (state.route.isVisitor) {
    station.visitors += 1;
    return station.visitors <= mostSingles ? [station, state] : undefined;
  }

  const liveBytes = liveBytesOf(state.tiles);
  const isBelieved =
    state.route.standing !== "doubtful" &&
    (!hasRunLong(state.route) || liveBytes > station.liveBytes);
  if (isBelieved && station.singles < mostSingles) {
    station.singles += 1;
    station.liveBytes = Math.max(station.liveBytes, liveBytes);
    return [station, state];
  }

  const { summary, isSummaryDue } = station;
  station.summary = summary
    ? joinStates(summary, state)
    : rerouted(state, doubted);
  if (station.summary === summary || isSummaryDue) return undefined;

  station.isSummaryDue = true;
  return [station];
}

function runVisit([station, single]: Visit): Outcome {
  const before = single ?? (station.summary as State);
  if (!single) station.isSummaryDue = false;

  const { address } = station.node.block;
  const outcome = station.step(before);
  // A run that has trapped here does not come by again.
  if (before.trappedAt !== address)
    station.verdict.hear(before.route, outcome.findings);

  const traps = outcome.findings.some(({ isAdvice }) => !isAdvice);
  return traps
    ? { ...outcome, state: { ...outcome.state, trappedAt: address } }
    : outcome;
}
