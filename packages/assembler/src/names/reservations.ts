/**
 * Explicit operands stay as they are written, and count only explicit pushes. So between
 * `->vt` and the `vt#1` that reads it, no named value may go onto VT.
 */
import { getOrInsert } from "@linx/diagnostics";
import { type QueueWord, queueFiles } from "@linx/isa";
import { type Access, isNamed, type Step, type Use } from "./steps.ts";

/** For each named destination, the queues that it must leave alone, and a step that needs each. */
export type Reservations = Map<Use, Map<number, Step>>;

/** An explicit entry, by its age at the end of a step. */
interface Entry {
  readonly step: Step;
  readonly age: number;
}

export function reservationsOf(region: readonly Step[]): Reservations {
  const reservations: Reservations = new Map();
  const [seenBackward, seenForward] = [new Visits(), new Visits()];

  /** Follows entries back to their pushes. */
  function reserve(word: QueueWord, reader: Step, worklist: Entry[]): void {
    for (let { step, age } of worklist) {
      if (!seenBackward.add(word, step, age)) continue;
      for (const push of step.pushes.toReversed()) {
        if (age > 0 && isNamed(push) && push.file === word.file)
          getOrInsert(reservations, push, () => new Map()).set(
            word.queue,
            reader,
          );
        else if (isOfQueue(push, word)) age--;
      }
      if (age > 0) worklist.push(...before(step, age));
    }
  }

  /** An explicit tile that is not released may be an argument of a call, or the function's result. */
  function reserveIfPassed(word: QueueWord, first: Entry): void {
    const worklist = [first];
    for (const { step, age } of worklist) {
      if (age > word.file.depth || !seenForward.add(word, step, age)) continue;
      const { successors } = step;
      if (
        successors.length === 0 ||
        successors.some(({ node }) => node.isReturnPoint)
      )
        reserve(word, step, [{ step, age }]);

      for (const next of successors) {
        const isReleased = next.reads.some(
          (read) => isOfQueue(read, word) && read.age === age && !read.reuse,
        );
        const pushes = next.pushes.filter((push) => isOfQueue(push, word));
        if (!isReleased && !next.node.isCalled)
          worklist.push({ step: next, age: age + pushes.length });
      }
    }
  }

  for (const step of region) {
    for (const read of step.reads) {
      if (!isNamed(read)) reserve(read, step, before(step, read.age ?? 0));
    }
    step.pushes.forEach((push, at) => {
      if (isNamed(push) || push.file !== queueFiles.tile) return;
      const age = step.pushes
        .slice(at)
        .filter((other) => isOfQueue(other, push)).length;
      reserveIfPassed(push, { step, age });
    });
  }
  return reservations;
}

function before({ node, predecessors }: Step, age: number): Entry[] {
  return node.isCalled ? [] : predecessors.map((step) => ({ step, age }));
}

function isOfQueue(
  access: Access,
  { file, queue }: QueueWord,
): access is QueueWord {
  return !isNamed(access) && access.file === file && access.queue === queue;
}

/** The entries that a search has met. */
class Visits {
  readonly #byStep = new Map<Step, Set<string>>();

  /** Tells whether it is new. */
  add({ file, queue }: QueueWord, step: Step, age: number): boolean {
    const seen = getOrInsert(this.#byStep, step, () => new Set<string>());
    const { size } = seen;
    return seen.add(`${file.holds} ${queue} ${age}`).size > size;
  }
}
