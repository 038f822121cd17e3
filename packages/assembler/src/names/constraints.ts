/**
 * The age of a value is 1, plus the pushes onto its queue since its own. Which pushes those are
 * depends on the queues of other webs, so each age is a sum with a term for each of them.
 *
 * A spanning forest of a web, rooted at its assignments, gives each point one such sum. Every
 * edge outside the forest is a join, where a second sum must equal the first.
 */
import { type QueueFile, spellQueueWord } from "@linx/isa";
import type { Liveness, Point, Web } from "./liveness.ts";
import { type Access, isNamed, type Use } from "./steps.ts";

/** The weights of the terms that share the owner's queue add up to no more than `most`. At a join, to exactly that. */
export interface Constraint {
  readonly owner: Web;
  readonly terms: Map<Web, number>;
  /** The weight of the explicit pushes, by queue. */
  readonly explicit: number[];
  readonly most: number;
  readonly isJoin: boolean;
  /** The read, or the join. */
  readonly point: Point;
}

/** A point in the spanning forest. */
interface Branch {
  readonly point: Point;
  readonly parent: Branch | undefined;
  readonly depth: number;
  /** What its step pushes after the value, onto any queue of its file. */
  readonly pushes: readonly Access[];
}

export class Ages {
  readonly #web: Web;
  readonly #file: QueueFile;
  readonly #liveness: Liveness;
  /** Each comes after its parent. */
  readonly #forest = new Map<Point, Branch>();

  constructor(web: Web, file: QueueFile, liveness: Liveness) {
    this.#web = web;
    this.#file = file;
    this.#liveness = liveness;

    for (const point of web.assignments) this.#grow(point, undefined);
    for (const branch of this.#forest.values()) {
      for (const next of branch.point.successors) {
        if (!this.#forest.has(next)) this.#grow(next, branch);
      }
    }
  }

  constraints(): Constraint[] {
    const constraints: Constraint[] = [];
    // A value that is young enough for a read was so for the reads on its way there.
    const isCovered = new Set<Branch>();

    for (const branch of [...this.#forest.values()].reverse()) {
      const { point, parent } = branch;
      const oldest = Math.min(
        ...point.reads.map((read) => oldestFor(read, this.#file)),
      );
      if (oldest < this.#file.depth + (isCovered.has(branch) ? 0 : 1))
        constraints.push(this.#constraint(point, oldest - 1, parent));
      if (parent && (point.reads.length > 0 || isCovered.has(branch)))
        isCovered.add(parent);

      for (const previous of point.predecessors) {
        const other = this.#forest.get(previous);
        if (other !== parent)
          constraints.push(this.#constraint(point, 0, parent, other));
      }
    }
    return constraints.filter(mayFail);
  }

  /** The age at each point, as its step begins. */
  under(queueOf: (web: Web) => number | undefined): Map<Point, number> {
    const own = queueOf(this.#web);
    const isOwn = (push: Access): boolean =>
      own ===
      (isNamed(push) ? queueOf(this.#liveness.webOf(push)) : push.queue);

    const ages = new Map<Point, number>();
    for (const { point, parent } of this.#forest.values()) {
      const before = parent ? (ages.get(parent.point) as number) : 1;
      ages.set(point, before + (parent?.pushes.filter(isOwn).length ?? 0));
    }
    return ages;
  }

  #grow(point: Point, parent: Branch | undefined): void {
    const { step, assignment } = point;
    const pushes = step.pushes
      .slice(assignment ? step.pushes.indexOf(assignment) + 1 : 0)
      .filter(({ file }) => file === this.#file);
    this.#forest.set(point, {
      point,
      parent,
      depth: (parent?.depth ?? 0) + 1,
      pushes,
    });
  }

  /** The pushes on the path that ends with `first`, less those on the path that ends with `second`. */
  #constraint(
    point: Point,
    most: number,
    first?: Branch,
    second?: Branch,
  ): Constraint {
    const terms = new Map<Web, number>();
    const explicit = this.#file.queues.map(() => 0);
    const add = (
      { pushes, parent }: Branch,
      weight: number,
    ): Branch | undefined => {
      for (const push of pushes) {
        if (isNamed(push)) {
          const web = this.#liveness.webOf(push);
          terms.set(web, (terms.get(web) ?? 0) + weight);
        } else (explicit[push.queue] as number) += weight;
      }
      return parent;
    };

    for (let [a, b] = [first, second]; a !== b; ) {
      if (a && a.depth >= (b?.depth ?? 0)) a = add(a, 1);
      else b = add(b as Branch, -1);
    }
    for (const [web, weight] of terms) if (weight === 0) terms.delete(web);
    return {
      owner: this.#web,
      terms,
      explicit,
      most,
      isJoin: second !== undefined,
      point,
    };
  }
}

function mayFail({ terms, explicit, most, isJoin }: Constraint): boolean {
  if (isJoin) return terms.size > 0 || explicit.some(Boolean);
  return (
    [...terms.values()].reduce(
      (sum, weight) => sum + weight,
      Math.max(...explicit),
    ) > most
  );
}

/** Whether an operand can be written as this entry. Some 16-bit forms have only `t#1` or `->t`. */
export function admits(
  { spelling, suffix, isDestination }: Use,
  file: QueueFile,
  queue: number,
  age = 1,
): boolean {
  const word = spellQueueWord({
    file,
    queue,
    age: isDestination ? undefined : age,
  });
  return spelling.read(word + suffix) !== undefined;
}

function oldestFor(read: Use, file: QueueFile): number {
  return admits(read, file, 0, file.depth) ? file.depth : 1;
}
