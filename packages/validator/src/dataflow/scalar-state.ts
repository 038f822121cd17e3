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
  type AbstractValue,
  joinValues,
  type Taint,
  unknown,
  untracked,
} from "./values.ts";

function startOf(queue: ScalarQueue): number {
  return ggprNames.length + (queue === "t" ? 0 : queueDepth);
}

const emptyQueues = Array.from({ length: 2 * queueDepth }, () => undefined);

/** States are shared, so a transfer function changes only its own `copy()`. */
export class ScalarState {
  /** The GGPRs by their numbers, and then T and U, each with its newest entry first. */
  readonly values: AbstractValue[];
  /** How many entries of each queue may have been written. */
  t: number;
  u: number;
  /** The taint of whatever is loaded. */
  memory: Taint;

  constructor(values: AbstractValue[], t: number, u: number, memory: Taint) {
    this.values = values;
    this.t = t;
    this.u = u;
    this.memory = memory;
  }

  /** A new symbol in each GGPR. Only where `memory` is tracked does each count as an input. */
  static fresh(entries: number, memory: Taint): ScalarState {
    const values = ggprNames.map<AbstractValue>((_, index) => {
      if (index === ggpr.zero) return 0n;
      return unknown(memory === untracked ? untracked : 1 << index);
    });
    return new ScalarState(
      values.concat(emptyQueues),
      entries,
      entries,
      memory,
    );
  }

  copy(): ScalarState {
    return new ScalarState(this.values.slice(), this.t, this.u, this.memory);
  }

  read(source: Source): AbstractValue {
    if (source.file === "ggpr") return this.values[source.index];
    if (source.file !== "queue") return undefined;
    return this.values[startOf(source.queue) + source.distance - 1];
  }

  write(to: Destination, value: AbstractValue): void {
    const { values } = this;
    if (to.file === "ggpr" && to.index !== ggpr.zero) values[to.index] = value;
    if (to.file !== "queue") return;

    const start = startOf(to.queue);
    for (let at = start + queueDepth - 1; at > start; at--)
      values[at] = values[at - 1];
    values[start] = value;
    if (this[to.queue] < queueDepth) this[to.queue] += 1;
  }

  /** Memory is not tracked, so after a store a load may give a constant that we cannot see. */
  afterStore(): ScalarState {
    const { values, t, u, memory } = this;
    return memory === untracked
      ? this
      : new ScalarState(values, t, u, untracked);
  }

  join(other: ScalarState): ScalarState {
    const values = joinAll(this.values, other.values, joinValues);
    const t = Math.max(this.t, other.t);
    const u = Math.max(this.u, other.u);
    const memory = this.memory === other.memory ? this.memory : untracked;

    const isSame =
      values === this.values &&
      t === this.t &&
      u === this.u &&
      memory === this.memory;
    return isSame ? this : new ScalarState(values, t, u, memory);
  }
}
