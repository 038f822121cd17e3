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
import type { Finding } from "../report/diagnostic.ts";
import { exitsOf, routeThrough } from "./edges.ts";
import { Station, type Visit } from "./node-state.ts";
import { enteringLoop, isInevitable } from "./path.ts";
import type { Component } from "./scc.ts";
import {
  entranceState,
  meet,
  rerouted,
  type State,
  type Step,
} from "./state.ts";

export class Traversal {
  readonly #stepOf: (node: BlockNode) => Step;
  /** The states that wait for a later component. */
  readonly #arrivals = new Map<BlockNode, State[]>();

  /** These are of the component in hand. */
  #loop: ReadonlySet<BlockNode | undefined> | undefined;
  readonly #stations = new Map<BlockNode, Station>();
  #mostSingles = 0;
  #visits: Visit[] = [];

  constructor(stepOf: (node: BlockNode) => Step) {
    this.#stepOf = stepOf;
  }

  /** Each component that leads to this one has been followed. A block meets `mostSingles` states one by one. */
  follow({ nodes, isLoop }: Component, mostSingles: number): Finding[] {
    this.#loop = isLoop ? new Set(nodes) : undefined;
    this.#mostSingles = mostSingles;
    const [first] = nodes;
    return isLoop || !first
      ? this.#followLoop(nodes)
      : this.#followBlock(first);
  }

  #followBlock(node: BlockNode): Finding[] {
    const station = this.#stationOf(node);
    const isEntrance = node.entrance !== undefined || node.predecessors === 0;
    for (const state of this.#statesEntering(node, isEntrance, true))
      this.#send(station, state);

    this.#runVisits();
    return station.findings();
  }

  #followLoop(nodes: readonly BlockNode[]): Finding[] {
    const hidden = this.#hiddenEntranceOf(nodes);
    const isEntrance = (node: BlockNode): boolean =>
      node.entrance !== undefined || node === hidden;
    const doors = nodes.filter(
      (node) => isEntrance(node) || this.#arrivals.has(node),
    );

    for (const door of doors) {
      const states = this.#statesEntering(
        door,
        isEntrance(door),
        doors.length === 1,
      );
      for (const state of states) {
        const route = enteringLoop(state.route, door.block.address);
        this.#send(this.#stationInLoop(door), rerouted(state, route));
      }
    }
    this.#runVisits();

    const stations = [...this.#stations.values()];
    this.#stations.clear();
    return stations.flatMap((station) => station.findings());
  }

  #runVisits(): void {
    while (this.#visits.length > 0) {
      const round = this.#visits;
      this.#visits = [];
      for (const visit of round) this.#run(visit);
    }
  }

  #run({ station, single }: Visit): void {
    const outcome = station.run(single);
    for (const exit of station.exits) {
      const route = routeThrough(station.node, exit, outcome);
      if (!route) continue;

      const state = rerouted(outcome.state, route);
      if (exit.isInLoop) this.#send(this.#stationInLoop(exit.to), state);
      else this.#leave(exit.to, state);
    }
  }

  #send(station: Station, state: State): void {
    const visit = station.admit(state, this.#mostSingles);
    if (visit) this.#visits.push(visit);
  }

  #leave(to: BlockNode, state: State): void {
    const waiting = this.#arrivals.get(to);
    if (waiting) waiting.push(state);
    else this.#arrivals.set(to, [state]);
  }

  readonly #isInLoop = (node: BlockNode | undefined): boolean =>
    this.#loop?.has(node) ?? false;

  #stationOf(node: BlockNode): Station {
    return new Station(node, this.#stepOf(node), exitsOf(node, this.#isInLoop));
  }

  #stationInLoop(node: BlockNode): Station {
    const known = this.#stations.get(node);
    if (known) return known;

    const station = this.#stationOf(node);
    this.#stations.set(node, station);
    return station;
  }

  #statesEntering(
    node: BlockNode,
    isEntrance: boolean,
    isOnlyDoor: boolean,
  ): State[] {
    const arrivals = this.#arrivals.get(node) ?? [];
    this.#arrivals.delete(node);
    const others = arrivals.filter(({ route }) => !route.isVisitor);
    if (isEntrance) others.unshift(entranceState(node));

    // Where an IND block may land, a guessed route does not stand for all.
    const isComplete =
      isOnlyDoor &&
      (isEntrance ||
        !node.mayBeJumpedTo ||
        others.every(({ route }) => isInevitable(route)));
    const states = meet(others, isComplete);
    for (const state of arrivals) {
      if (state.route.isVisitor) states.push(state);
    }
    return states;
  }

  /** A loop that nothing in sight leads to is taken to be reached by the address of its first block. */
  #hiddenEntranceOf(nodes: readonly BlockNode[]): BlockNode | undefined {
    let edgesFromOutside = 0;
    for (const { entrance, predecessors, next, target } of nodes) {
      if (entrance) return undefined;
      edgesFromOutside +=
        predecessors -
        Number(this.#isInLoop(next)) -
        Number(this.#isInLoop(target));
    }
    return edgesFromOutside === 0 ? nodes[0] : undefined;
  }
}
