/**
 * Liveness, by a search backward from each read to the assignments that reach it. Assignments
 * that reach a common read make one *web*, which needs one queue. So a name that is assigned
 * again may move to another queue, unless a loop or a join ties the two values together.
 */
import { getOrInsert } from "@linx/diagnostics";
import { type QueueFile, queueFiles } from "@linx/isa";
import {
  type Access,
  addressOf,
  isNamed,
  type Step,
  type Use,
} from "./steps.ts";

export type Variable = Pick<Use, "name" | "isOld">;

/** A value at a step: as the step begins, or as the step pushes it. */
export interface Point {
  readonly step: Step;
  readonly name: string;
  /** Whether its name has been assigned again, so that it is `%name.old`. */
  readonly isOld: boolean;
  readonly assignment?: Use;
  readonly reads: Use[];
  readonly predecessors: Point[];
  /** None if this is the last step that needs the value. */
  readonly successors: Point[];
  web?: Web;
}

export interface Web {
  /** In the order of their addresses. The web of a read that none reaches has no `file`. */
  readonly assignments: Point[];
  readonly points: Point[];
  readonly file: QueueFile | undefined;
}

/** More values than this fit no assignment. Stopping there bounds the work for each step. */
export const mostLive = Object.values(queueFiles).reduce(
  (sum, { queues, depth }) => sum + queues.length * depth,
  0,
);

export function variableOf({ name, isOld }: Variable): string {
  return isOld ? `${name}.old` : name;
}

export class Liveness {
  /** In the order of their first assignments. Those that have none come last. */
  readonly webs: Web[] = [];
  /** The names that the region assigns. */
  readonly names = new Set<string>();
  /** A step at which more than `mostLive` values are live. The analysis has then stopped. */
  crowded: Step | undefined;

  readonly #assignments = new Map<Access, Point>();
  readonly #live = new Map<Step, Map<string, Point>>();

  constructor(region: readonly Step[]) {
    for (const step of region) {
      for (const assignment of step.pushes.filter(isNamed)) {
        this.names.add(assignment.name);
        this.#assignments.set(assignment, {
          ...pointOf(step, assignment),
          assignment,
        });
      }
    }

    const read: Point[] = [];
    for (const step of region) {
      for (const use of step.reads.filter(isNamed))
        read.push(this.#trace(step, use));
      if (this.crowded) return;
    }
    for (const point of [...this.#assignments.values(), ...read]) {
      if (!point.web) this.webs.push(webOf(point));
    }
  }

  /** The values that a step, or one after it, reads. */
  liveAt(step: Step): Point[] {
    return [...(this.#live.get(step)?.values() ?? [])];
  }

  webOf(assignment: Use): Web {
    return this.#assignments.get(assignment)?.web as Web;
  }

  #trace(step: Step, use: Use): Point {
    const worklist: Point[] = [];
    const pointAt = (at: Step, isOld: boolean): Point => {
      const live = getOrInsert(this.#live, at, () => new Map<string, Point>());
      if (live.size > mostLive) this.crowded = at;
      return getOrInsert(live, variableOf({ name: use.name, isOld }), () => {
        const point = pointOf(at, { name: use.name, isOld });
        worklist.push(point);
        return point;
      });
    };

    const first = this.names.has(use.name)
      ? pointAt(step, use.isOld)
      : pointOf(step, use);
    first.reads.push(use);

    for (const point of worklist) {
      if (point.step.isEntrance) continue;
      for (const previous of point.step.predecessors) {
        const assignment = previous.pushes.findLast(
          (push) => isNamed(push) && push.name === use.name,
        );
        const earlier =
          assignment && !point.isOld
            ? (this.#assignments.get(assignment) as Point)
            : pointAt(previous, point.isOld && !assignment);
        earlier.successors.push(point);
        point.predecessors.push(earlier);
      }
    }
    return first;
  }
}

function pointOf(step: Step, { name, isOld }: Variable): Point {
  return { step, name, isOld, reads: [], predecessors: [], successors: [] };
}

/** The connected component of a point. */
function webOf(first: Point): Web {
  const web: Web = {
    assignments: [],
    points: [first],
    file: first.assignment?.file,
  };
  first.web = web;
  for (const point of web.points) {
    if (point.assignment) web.assignments.push(point);
    for (const other of [...point.predecessors, ...point.successors]) {
      if (!other.web) web.points.push(other);
      other.web = web;
    }
  }
  web.assignments.sort((a, b) => addressOf(a.step) - addressOf(b.step));
  return web;
}
