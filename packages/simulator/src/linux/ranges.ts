import { lastAtOrBefore } from "@linx/diagnostics";
import type { AddressRange } from "../state/memory.ts";

/** A set of addresses. */
export class Ranges {
  /** In ascending order, and no two touch. */
  list: readonly AddressRange[] = [];

  covers({ start, end }: AddressRange): boolean {
    return this.list.some((own) => own.start <= start && end <= own.end);
  }

  overlaps({ start, end }: AddressRange): boolean {
    return this.list.some((own) => own.start < end && start < own.end);
  }

  add({ start, end }: AddressRange): void {
    const first = this.#countUpTo("end", start - 1);
    const after = this.#countUpTo("start", end);
    const touched = this.list.slice(first, after);
    this.list = this.list.toSpliced(first, touched.length, {
      start: Math.min(start, touched[0]?.start ?? start),
      end: Math.max(end, touched.at(-1)?.end ?? end),
    });
  }

  remove({ start, end }: AddressRange): void {
    const first = this.#countUpTo("end", start);
    const after = this.#countUpTo("start", end - 1);
    if (first >= after || start >= end) return;

    const kept = [
      { start: (this.list[first] as AddressRange).start, end: start },
      { start: end, end: (this.list[after - 1] as AddressRange).end },
    ].filter((part) => part.start < part.end);
    this.list = this.list.toSpliced(first, after - first, ...kept);
  }

  /** How many ranges have that bound at or below the address. */
  #countUpTo(bound: keyof AddressRange, address: number): number {
    return lastAtOrBefore(this.list, address, (own) => own[bound]) + 1;
  }
}
