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
    const below = this.list.filter((own) => own.end < start);
    const above = this.list.filter((own) => own.start > end);
    const touched = this.list.slice(
      below.length,
      this.list.length - above.length,
    );
    const merged = {
      start: Math.min(start, touched[0]?.start ?? start),
      end: Math.max(end, touched.at(-1)?.end ?? end),
    };
    this.list = [...below, merged, ...above];
  }

  remove({ start, end }: AddressRange): void {
    this.list = this.list
      .flatMap((own) => [
        { start: own.start, end: Math.min(own.end, start) },
        { start: Math.max(own.start, end), end: own.end },
      ])
      .filter((part) => part.start < part.end);
  }
}
