/** Entries enter a queue only by a push, so the count of pushes tells which were ever written. */
import { type Destination, queueOf, type Source } from "@linx/isa";

export class QueueDepths {
  /** By the queue's name. */
  readonly #depths = new Map<string | undefined, number>();

  write(to: Destination): void {
    const queue = queueOf(to);
    if (queue) this.#depths.set(queue, (this.#depths.get(queue) ?? 0) + 1);
  }

  isUnwritten(source: Source): boolean {
    return (
      "distance" in source &&
      source.distance > (this.#depths.get(queueOf(source)) ?? 0)
    );
  }
}
