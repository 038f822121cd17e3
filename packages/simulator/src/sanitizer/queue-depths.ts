/** Entries enter a queue only by a push, so the count of pushes tells which were ever written. */
import { type Destination, queueOf, type Source } from "@linx/isa";

export class QueueDepths {
  /** By the queue's name. */
  readonly #depths = new Map<string | undefined, number>();
  readonly #initial: number;

  constructor(initial = 0) {
    this.#initial = initial;
  }

  write(to: Destination): void {
    const queue = queueOf(to);
    if (queue) this.#depths.set(queue, this.#depthOf(queue) + 1);
  }

  isUnwritten(source: Source): boolean {
    return (
      "distance" in source && source.distance > this.#depthOf(queueOf(source))
    );
  }

  #depthOf(queue: string | undefined): number {
    return this.#depths.get(queue) ?? this.#initial;
  }
}
