/** What is known of the GGPRs and of the T and U queues. */
import {
  type Destination,
  ggpr,
  ggprNames,
  queueDepth,
  type ScalarQueue,
  type Source,
} from "@linx/isa";
import { joinAll } from "./join.ts";
import {
  fromMemory,
  hidden,
  joinValues,
  type Scope,
  unknown,
  type Value,
} from "./values.ts";

export interface Scalars {
  /** The GGPRs by their numbers, and then T and U, each with its newest entry first. */
  readonly values: readonly Value[];
  /** How many entries of each queue may have been written. */
  readonly t: number;
  readonly u: number;
  /** The origins of whatever is loaded. */
  readonly memory: number;
}

function startOf(queue: ScalarQueue): number {
  return ggprNames.length + (queue === "t" ? 0 : queueDepth);
}

const blank: readonly Value[] = Array.from(
  { length: startOf("u") + queueDepth },
  () => undefined,
);

function scalarsFrom(
  originOf: (index: number) => number,
  entries: number,
  memory: number,
): Scalars {
  const values = blank.slice();
  for (let index = 0; index < ggprNames.length; index++)
    values[index] = index === ggpr.zero ? 0n : unknown(originOf(index));
  return { values, t: entries, u: entries, memory };
}

const ownBit = (index: number): number => 1 << index;
export const scalarsOfFunction = scalarsFrom(ownBit, queueDepth, fromMemory);
export const scalarsOfStart: Scalars = {
  values: scalarsOfFunction.values,
  t: 0,
  u: 0,
  memory: fromMemory,
};

/** No two calls give related values. */
export function unknownScalars(): Scalars {
  return scalarsFrom(() => hidden, queueDepth, hidden);
}

/** The program may have left a constant in memory, where we do not follow it. */
export function afterStore(scalars: Scalars): Scalars {
  const { values, t, u, memory } = scalars;
  return memory === hidden ? scalars : { values, t, u, memory: hidden };
}

/** Gives `a` itself if it covers `b`. */
export function joinScalars(a: Scalars, b: Scalars): Scalars {
  const values = joinAll(a.values, b.values, joinValues);
  const t = Math.max(a.t, b.t);
  const u = Math.max(a.u, b.u);
  const memory = a.memory === b.memory ? a.memory : hidden;

  const isSame =
    values === a.values && t === a.t && u === a.u && memory === a.memory;
  return isSame ? a : { values, t, u, memory };
}

/** A block's own copy of the scalars, which it changes in place. */
export class ScalarDraft implements Scope {
  readonly #values: Value[];
  #t: number;
  #u: number;
  memory: number;

  constructor({ values, t, u, memory }: Scalars) {
    this.#values = values.slice();
    this.#t = t;
    this.#u = u;
    this.memory = memory;
  }

  read(source: Source): Value {
    if (source.file === "ggpr") return this.#values[source.index];
    if (source.file !== "queue") return undefined;
    return this.#values[startOf(source.queue) + source.distance - 1];
  }

  write(to: Destination, value: Value): void {
    const values = this.#values;
    if (to.file === "ggpr" && to.index !== ggpr.zero) values[to.index] = value;
    if (to.file !== "queue") return;

    const start = startOf(to.queue);
    for (let at = start + queueDepth - 1; at > start; at--)
      values[at] = values[at - 1];
    values[start] = value;
    this.addEntries(to.queue, 1);
  }

  entriesOf(queue: ScalarQueue): number {
    return queue === "t" ? this.#t : this.#u;
  }

  /** Takes so many more for written. */
  addEntries(queue: ScalarQueue, count: number): void {
    const entries = Math.min(this.entriesOf(queue) + count, queueDepth);
    if (queue === "t") this.#t = entries;
    else this.#u = entries;
  }

  copy(): ScalarDraft {
    return new ScalarDraft(this.finish());
  }

  /** It shares the draft's values, so those must not change while it is in use. */
  finish(): Scalars {
    return {
      values: this.#values,
      t: this.#t,
      u: this.#u,
      memory: this.memory,
    };
  }
}
