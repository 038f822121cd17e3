import { lastAtOrBefore } from "@linx/diagnostics";

type Entry<Item> = readonly [position: number, item: Item];

/** Labels, relocations or the like, by position. Those at one position keep their order. */
export class PositionIndex<Item> {
  readonly #entries: readonly Entry<Item>[];

  constructor(entries: readonly Entry<Item>[]) {
    this.#entries = entries.toSorted(([a], [b]) => a - b);
  }

  /** From `start` up to, and not at, `end`. */
  between(start: number, end: number): Item[] {
    return this.#entries
      .slice(this.#countUpTo(start - 1), this.#countUpTo(end - 1))
      .map(([, item]) => item);
  }

  /** The next position that has an item, or infinity. */
  after(position: number): number {
    return this.#entries[this.#countUpTo(position)]?.[0] ?? Infinity;
  }

  #countUpTo(position: number): number {
    return lastAtOrBefore(this.#entries, position, ([at]) => at) + 1;
  }
}
