/** A block, while its component is being followed. traversal.ts tells how it meets states. */
import type { BlockNode } from "@linx/blocks";
import type { Finding } from "../report/diagnostic.ts";
import type { Exit } from "./edges.ts";
import { doubted, hasRunLong } from "./path.ts";
import {
  joinStates,
  type Outcome,
  rerouted,
  type State,
  type Step,
} from "./state.ts";
import { Verdict } from "./tally.ts";

export interface Visit {
  readonly station: Station;
  /** With none, it is the station's summary that is due. */
  readonly single: State | undefined;
}

export class Station {
  readonly node: BlockNode;
  readonly exits: readonly Exit[];
  readonly #step: Step;
  readonly #verdict: Verdict;
  /** How many states it has met one by one. */
  #singles = 0;
  #visitors = 0;
  /** The most bytes that were live in any of the singles. */
  #liveBytes = 0;
  #summary: State | undefined;
  #isSummaryDue = false;

  constructor(node: BlockNode, step: Step, exits: readonly Exit[]) {
    this.node = node;
    this.exits = exits;
    this.#step = step;
    this.#verdict = new Verdict(node);
  }

  /** The visit that a state calls for, unless the station has it covered. */
  admit(state: State, mostSingles: number): Visit | undefined {
    const { route, tiles } = state;
    if (route.isVisitor) {
      this.#visitors += 1;
      const hasRoom = this.#visitors <= mostSingles;
      return hasRoom ? { station: this, single: state } : undefined;
    }

    const isBelieved =
      route.standing !== "doubtful" &&
      (!hasRunLong(route) || tiles.liveBytes > this.#liveBytes);
    if (isBelieved && this.#singles < mostSingles) {
      this.#singles += 1;
      this.#liveBytes = Math.max(this.#liveBytes, tiles.liveBytes);
      return { station: this, single: state };
    }

    const summary = this.#summary;
    this.#summary = summary
      ? joinStates(summary, state)
      : rerouted(state, doubted(route));
    if (this.#summary === summary || this.#isSummaryDue) return undefined;

    this.#isSummaryDue = true;
    return { station: this, single: undefined };
  }

  run(single: State | undefined): Outcome {
    const before = single ?? (this.#summary as State);
    if (!single) this.#isSummaryDue = false;

    const { address } = this.node.block;
    const outcome = this.#step(before);
    // A run that has trapped here does not come by again.
    if (before.trappedAt !== address)
      this.#verdict.hear(before.route, outcome.findings);

    const traps = outcome.findings.some(({ isAdvice }) => !isAdvice);
    return traps
      ? { ...outcome, state: { ...outcome.state, trappedAt: address } }
      : outcome;
  }

  findings(): Finding[] {
    return this.#verdict.findings();
  }
}
