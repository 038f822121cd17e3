import { lastAtOrBefore } from "@linx/diagnostics";

type Entry<Mark> = readonly [position: number, mark: Mark];

/** Labels, relocations or the like, by position. Those at one position keep their order. */
export class Marks<Mark> {
  readonly #entries: readonly Entry<Mark>[];

  constructor(entries: readonly Entry<Mark>[]) {
    this.#entries = entries.toSorted(([a], [b]) => a - b);
  }

  /** From `start` up to, and not at, `end`. */
  between(start: number, end: number): Mark[] {
    return this.#entries
      .slice(this.#countUpTo(start - 1), this.#countUpTo(end - 1))
      .map(([, mark]) => mark);
  }

  /** The next position that has a mark, or infinity. */
  after(position: number): number {
    return this.#entries[this.#countUpTo(position)]?.[0] ?? Infinity;
  }

  #countUpTo(position: number): number {
    return lastAtOrBefore(this.#entries, position, ([at]) => at) + 1;
  }
}
