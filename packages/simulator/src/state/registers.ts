/** The scalar registers, as 64-bit slots at the start of the WebAssembly memory. */
import {
  type Destination,
  ggprNames,
  queueDepth,
  type ScalarQueue,
  scalarQueues,
} from "@linx/isa";
import { numberOfWords } from "./numbers.ts";

/** A queue's newest entry is in its first slot. */
export const slots = {
  ggprs: 0,
  t: ggprNames.length,
  u: ggprNames.length + queueDepth,
  end: ggprNames.length + 2 * queueDepth,
} as const;

/** 4, 3, 2, 1: the distances of a queue's entries, in the order in which they were pushed. */
export const oldestFirst = Array.from(
  { length: queueDepth },
  (_, at) => queueDepth - at,
);

export class Registers {
  readonly #slots: BigInt64Array;
  readonly #words: Int32Array;

  constructor(buffer: ArrayBuffer = new ArrayBuffer(8 * slots.end)) {
    this.#slots = new BigInt64Array(buffer, 0, slots.end);
    this.#words = new Int32Array(buffer, 0, 2 * slots.end);
  }

  ggpr(index: number): bigint {
    return this.#slots[slots.ggprs + index] as bigint;
  }

  /** The low 32 bits of a GGPR, without the cost of a BigInt. */
  lowWord(index: number): number {
    return this.#words[2 * (slots.ggprs + index)] as number;
  }

  highWord(index: number): number {
    return this.#words[2 * (slots.ggprs + index) + 1] as number;
  }

  /** The nearest number to a GGPR. */
  number(index: number): number {
    return numberOfWords(this.lowWord(index), this.highWord(index));
  }

  setGgpr(index: number, value: bigint): void {
    this.#slots[slots.ggprs + index] = value;
  }

  entry(queue: ScalarQueue, distance: number): bigint {
    return this.#slots[slots[queue] + distance - 1] as bigint;
  }

  setEntry(queue: ScalarQueue, distance: number, value: bigint): void {
    this.#slots[slots[queue] + distance - 1] = value;
  }

  /** All entries by their names, from `t#1` to `u#4`. */
  queues(): [name: string, value: bigint][] {
    return scalarQueues.flatMap((queue) =>
      oldestFirst
        .toReversed()
        .map((at): [string, bigint] => [
          `${queue}#${at}`,
          this.entry(queue, at),
        ]),
    );
  }

  push(queue: ScalarQueue, value: bigint): void {
    const newest = slots[queue];
    this.#slots.copyWithin(newest + 1, newest, newest + queueDepth - 1);
    this.#slots[newest] = value;
  }

  save(): BigInt64Array {
    return this.#slots.slice();
  }

  restore(saved: BigInt64Array): void {
    this.#slots.set(saved);
  }

  /** Returns false, and writes nothing, if the destination is no scalar register. */
  write(to: Destination, value: bigint): boolean {
    if (to.file === "ggpr") this.setGgpr(to.index, value);
    else if (to.file === "queue") this.push(to.queue, value);
    else return to.file === "none";
    return true;
  }
}

/** Tells whether some GGPRs have changed since it was last asked. At first it takes them to be zero. */
export class RegisterWatch {
  readonly #registers: Registers;
  readonly #watched: { index: number; low: number; high: number }[];

  constructor(registers: Registers, indexes: readonly number[]) {
    this.#registers = registers;
    this.#watched = indexes.map((index) => ({ index, low: 0, high: 0 }));
  }

  hasChanged(): boolean {
    let differences = 0;
    for (const last of this.#watched) {
      const low = this.#registers.lowWord(last.index);
      const high = this.#registers.highWord(last.index);
      differences |= (low ^ last.low) | (high ^ last.high);
      last.low = low;
      last.high = high;
    }
    return differences !== 0;
  }
}
