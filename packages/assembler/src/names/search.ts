/**
 * Gives each web a queue, by backtracking in the order of the code.
 *
 * What is left to do depends only on the constraints that are under way, and not on how they
 * came to be as they are. So each such state that has led nowhere is remembered, and is never
 * searched again. That makes the work linear in the length of the code. A look ahead, at how many
 * more pushes the queues can take, finds most dead ends before the search walks into them.
 */
import type { Constraint } from "./constraints.ts";
import type { Web } from "./liveness.ts";

/** For each number of queues, the search gives up after so many looks at a constraint. */
const searchLimit = { base: 2_000_000, perWeb: 2_000 };

export interface Puzzle {
  readonly webs: readonly Web[];
  readonly constraints: readonly Constraint[];
  /** The queues that its operands, and the explicit ones around it, let each web have. */
  readonly domains: ReadonlyMap<Web, readonly number[]>;
  /** The queues that some operand singles out. The others are interchangeable. */
  readonly distinct: ReadonlySet<number>;
}

/** The furthest web that found no queue, and what stood in its way. */
export interface DeadEnd {
  readonly web: Web;
  readonly broken: readonly Constraint[];
  /** Whether the search gave up before it had tried everything. */
  readonly isCutShort: boolean;
}

/** A constraint during the search. Webs are known by their places in the order. */
interface Tally {
  readonly constraint: Constraint;
  readonly owner: number;
  readonly last: number;
  /** Every web from this one to the last has a positive weight. */
  readonly unbrokenFrom: number;
  /** The weight that each queue has so far. */
  readonly sums: number[];
  /** The positive and the negative weights of the webs that have no queue yet. */
  gain: number;
  loss: number;
}

interface Term {
  readonly tally: Tally;
  readonly weight: number;
}

interface Level {
  /** Of the constraints that the web owns, or is a term of. */
  readonly terms: Term[];
  /** The constraints that have webs both before this one, and from it on. */
  readonly open: Tally[];
  readonly failures: Set<string>;
  /** The queues that it has yet to try, the best last. */
  choices: number[];
  queue: number | undefined;
}

export function search(
  puzzle: Puzzle,
  queues: readonly number[],
): Map<Web, number> | DeadEnd {
  return new Search(puzzle, queues).run();
}

class Search {
  readonly #puzzle: Puzzle;
  readonly #queues: readonly number[];
  readonly #levels: Level[];
  #budget: number;
  #furthest = { at: -1, broken: [] as Constraint[] };

  constructor(puzzle: Puzzle, queues: readonly number[]) {
    const { webs, constraints } = puzzle;
    this.#puzzle = puzzle;
    this.#queues = queues;
    this.#budget = searchLimit.base + searchLimit.perWeb * webs.length;
    this.#levels = webs.map(() => ({
      terms: [],
      open: [],
      failures: new Set(),
      choices: [],
      queue: undefined,
    }));

    const places = new Map(webs.map((web, at) => [web, at]));
    for (const constraint of constraints)
      this.#enter(constraint, (web) => places.get(web) as number);
  }

  run(): Map<Web, number> | DeadEnd {
    const { webs } = this.#puzzle;
    let isNew = true;

    let at = 0;
    while (at >= 0 && at < webs.length && this.#budget > 0) {
      const level = this.#level(at);
      if (isNew) level.choices = this.#choicesAt(at);
      else this.#move(level, undefined);

      isNew = this.#placeNext(at);
      if (isNew) at++;
      else {
        level.failures.add(this.#stateAt(level));
        // With no constraint under way, no earlier choice has a say here.
        at = level.open.length > 0 ? at - 1 : -1;
      }
    }

    this.#noteDeadEnd(at, []);
    if (at === webs.length)
      return new Map(
        webs.map((web, place) => [web, this.#level(place).queue as number]),
      );
    return {
      web: webs[this.#furthest.at] as Web,
      broken: this.#furthest.broken,
      isCutShort: at >= 0,
    };
  }

  #enter(constraint: Constraint, placeOf: (web: Web) => number): void {
    const weights = new Map([[constraint.owner, 0], ...constraint.terms]);
    const places = Array.from(weights.keys(), placeOf).sort((a, b) => a - b);
    const last = places.at(-1) as number;
    let unbrokenFrom = last + 1;
    while ((weights.get(this.#puzzle.webs[unbrokenFrom - 1] as Web) ?? 0) > 0)
      unbrokenFrom--;

    const tally: Tally = {
      constraint,
      owner: placeOf(constraint.owner),
      last,
      unbrokenFrom,
      sums: [...constraint.explicit],
      gain: 0,
      loss: 0,
    };

    for (const [web, weight] of weights) {
      this.#level(placeOf(web)).terms.push({ tally, weight });
      tally[weight > 0 ? "gain" : "loss"] += weight;
    }
    for (let at = (places[0] as number) + 1; at <= last; at++)
      this.#level(at).open.push(tally);
  }

  /** Best fit: a value goes where the others are needed for about as long as it is. */
  #choicesAt(at: number): number[] {
    const level = this.#level(at);
    if (level.failures.size > 0 && level.failures.has(this.#stateAt(level)))
      return [];

    const endOf = (isCounted: (owner: number) => boolean): number =>
      level.terms.reduce(
        (end, { tally }) =>
          isCounted(tally.owner) ? Math.max(end, tally.last) : end,
        at,
      );
    const ownEnd = endOf((owner) => owner === at);
    const web = this.#puzzle.webs[at] as Web;
    return this.#queues
      .filter((queue) => this.#puzzle.domains.get(web)?.includes(queue))
      .map((queue) => {
        const end = endOf((owner) => this.#level(owner).queue === queue);
        return { queue, misfit: Math.abs(end - ownEnd) };
      })
      .sort((a, b) => a.misfit - b.misfit)
      .map(({ queue }) => queue)
      .reverse();
  }

  /** Takes the first of the choices that breaks nothing, and tells whether there is one. */
  #placeNext(at: number): boolean {
    const level = this.#level(at);
    const broken: Constraint[] = [];
    while (level.choices.length > 0) {
      this.#move(level, level.choices.pop());
      this.#budget -= level.terms.length;
      const failed = level.terms.find(({ tally }) => !this.#mayHold(tally));
      if (!failed && this.#leavesRoom(at + 1)) return true;

      if (failed) broken.push(failed.tally.constraint);
      this.#move(level, undefined);
    }
    this.#noteDeadEnd(at, broken);
    return false;
  }

  /** Whether, up to the end of each constraint that is under way, the queues together can take all the webs from `next` on. */
  #leavesRoom(next: number): boolean {
    const open = (this.#levels[next]?.open ?? []).filter(
      ({ owner, unbrokenFrom }) => owner < next && unbrokenFrom <= next,
    );
    this.#budget -= open.length;
    const byQueue = this.#queues.map((queue) => ({
      queue,
      tallies: open.filter(({ owner }) => this.#level(owner).queue === queue),
    }));
    if (byQueue.some(({ tallies }) => tallies.length === 0)) return true;

    for (const end of open.map(({ last }) => last).sort((a, b) => a - b)) {
      const tightest = byQueue.map(({ queue, tallies }) =>
        tallies
          .map(({ constraint, sums, loss, last }) => ({
            constraint,
            room:
              constraint.most -
              (sums[queue] as number) -
              loss +
              Math.max(0, end - last),
          }))
          .reduce((a, b) => (b.room < a.room ? b : a)),
      );
      const room = tightest.reduce((sum, each) => sum + each.room, 0);
      if (next + room > end) continue;

      this.#noteDeadEnd(
        next + room,
        tightest.map(({ constraint }) => constraint),
      );
      return false;
    }
    return true;
  }

  #noteDeadEnd(at: number, broken: Constraint[]): void {
    if (at > this.#furthest.at) this.#furthest = { at, broken };
  }

  /** Gives a web a queue, or takes it back. */
  #move(level: Level, to: number | undefined): void {
    const queue = (to ?? level.queue) as number;
    const sign = to === undefined ? -1 : 1;
    for (const { tally, weight } of level.terms) {
      (tally.sums[queue] as number) += sign * weight;
      tally[weight > 0 ? "gain" : "loss"] -= sign * weight;
    }
    level.queue = to;
  }

  #mayHold({ constraint, owner, sums, gain, loss }: Tally): boolean {
    const { queue } = this.#level(owner);
    if (queue === undefined) return true;

    const sum = sums[queue] as number;
    const { most, isJoin } = constraint;
    return sum + loss <= most && (!isJoin || sum + gain >= most);
  }

  /** Equal for states that differ only by an exchange of queues, or in sums that can no longer be too large. */
  #stateAt({ open }: Level): string {
    this.#budget -= 1 + open.length;
    const parts = this.#queues.map((queue) => {
      let part = this.#puzzle.distinct.has(queue) ? `${queue}:` : "";
      for (const { constraint, owner, sums, gain } of open) {
        const sum = sums[queue] as number;
        const isSafe = !constraint.isJoin && sum + gain <= constraint.most;
        const counts = (this.#level(owner).queue ?? queue) === queue && !isSafe;
        part += counts ? `${sum},` : ",";
      }
      return part;
    });
    return parts.sort().join(" ");
  }

  #level(at: number): Level {
    return this.#levels[at] as Level;
  }
}
