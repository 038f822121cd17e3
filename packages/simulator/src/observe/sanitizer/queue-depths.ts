/**
 * How many entries of each queue have been written. After two pushes onto T, t#1 and t#2 have
 * been, and t#3 has not.
 */
import { type Destination, queueDepth, queueOf, type Source } from "@linx/isa";

export class QueueDepths {
  /** By the queue's name. A full queue gets no deeper. */
  #depths = new Map<string | undefined, number>();
  readonly #initial: number;

  constructor(initial = 0) {
    this.#initial = initial;
  }

  write(to: Destination): void {
    const queue = queueOf(to);
    if (this.isDeepenedBy(to))
      this.#depths.set(queue, this.#depthOf(queue) + 1);
  }

  isDeepenedBy(to: Destination): boolean {
    const queue = queueOf(to);
    return queue !== undefined && this.#depthOf(queue) < queueDepth;
  }

  isUnwritten(source: Source): boolean {
    return (
      "distance" in source && source.distance > this.#depthOf(queueOf(source))
    );
  }

  copy(): QueueDepths {
    const copy = new QueueDepths(this.#initial);
    copy.#depths = new Map(this.#depths);
    return copy;
  }

  /** The meet of two paths. Returns whether any queue has got shallower. */
  lowerTo(other: QueueDepths): boolean {
    const deeper = [...this.#depths].filter(
      ([queue, depth]) => depth > other.#depthOf(queue),
    );
    for (const [queue] of deeper)
      this.#depths.set(queue, other.#depthOf(queue));
    return deeper.length > 0;
  }

  #depthOf(queue: string | undefined): number {
    return this.#depths.get(queue) ?? this.#initial;
  }
}
