/** Loads from the host's arrays that start unwritten, of bytes that the program has not yet stored to. */
import type { Finding } from "@linx/blocks";
import { type AddressRange, overlaps } from "../../../state/memory.ts";
import type { Reports } from "../reports.ts";
import type { MemoryObject } from "./objects.ts";

interface Tracked {
  readonly object: MemoryObject;
  /** 1 for each byte that has been written. */
  readonly flags: Uint8Array;
  missing: number;
}

/** Bytes that a store was the first to write, as offsets. */
interface Run {
  readonly array: Tracked;
  readonly from: number;
  to: number;
}

/** How far `writtenAround` looks on each side. */
const searchLimit = 1 << 15;

export class UnwrittenMemory {
  readonly #reports: Reports;
  #arrays: readonly Tracked[];
  /** What a speculative launch has written, until it is accepted. */
  #tentative: Run[] = [];

  constructor(objects: readonly MemoryObject[], reports: Reports) {
    this.#reports = reports;
    this.#arrays = objects.map((object) => {
      const missing = object.end - object.start;
      return { object, flags: new Uint8Array(missing), missing };
    });
  }

  /** The arrays that still have an unwritten byte. */
  get ranges(): AddressRange[] {
    return this.#arrays.map(({ object }) => object);
  }

  watches(address: number, size: number): boolean {
    return this.#arrays.some(({ object }) => overlaps(object, address, size));
  }

  /** If none of these bytes is unwritten, a range round them in which none is. */
  writtenAround({ start, end }: AddressRange): AddressRange | undefined {
    if (this.firstUnwritten(start, end - start) !== undefined) return undefined;

    const around = { start: -Infinity, end: Infinity };
    for (const { object, flags } of this.#arrays) {
      const isWritten = (address: number): boolean =>
        flags[address - object.start] === 1;
      let low = Math.min(start, object.end);
      let high = Math.max(end, object.start);
      while (low > start - searchLimit && isWritten(low - 1)) low--;
      while (high < end + searchLimit && isWritten(high)) high++;
      if (low > object.start) around.start = Math.max(around.start, low);
      if (high < object.end) around.end = Math.min(around.end, high);
    }
    return around;
  }

  /** Stops watching the arrays that are all written. Returns whether there were any. */
  dropWritten(): boolean {
    if (this.#arrays.every(({ missing }) => missing > 0)) return false;

    this.#arrays = this.#arrays.filter(({ missing }) => missing > 0);
    return true;
  }

  store(address: number, size: number, isTentative = false): void {
    for (const array of this.#arrays) {
      const { object, flags } = array;
      const end = Math.min(address + size, object.end) - object.start;
      let from = find(0, flags, Math.max(address - object.start, 0), end);
      while (from < end) {
        const to = find(1, flags, from, end);
        flags.fill(1, from, to);
        array.missing -= to - from;
        if (isTentative) this.#remember({ array, from, to });
        from = find(0, flags, to, end);
      }
    }
  }

  accept(): void {
    this.#tentative = [];
  }

  /** Undoes the stores of a launch that was not accepted. */
  rollBack(): void {
    for (const { array, from, to } of this.#tentative) {
      array.flags.fill(0, from, to);
      array.missing += to - from;
    }
    this.#tentative = [];
  }

  firstUnwritten(address: number, size: number): number | undefined {
    for (const { object, flags } of this.#arrays) {
      if (!overlaps(object, address, size)) continue;

      const end = Math.min(address + size, object.end) - object.start;
      const at = find(0, flags, Math.max(address - object.start, 0), end);
      if (at < end) return object.start + at;
    }
    return undefined;
  }

  load(
    instruction: number,
    address: number,
    size: number,
    marks?: () => Finding["marks"],
  ): void {
    const byte = this.firstUnwritten(address, size);
    if (byte !== undefined) this.#report(instruction, byte, marks);
  }

  #report(
    instruction: number,
    byte: number,
    marks?: () => Finding["marks"],
  ): void {
    const { object } = this.#arrays.find((array) =>
      overlaps(array.object, byte, 1),
    ) as Tracked;
    this.#reports.once("unwritten", instruction, instruction, () => ({
      message: `this load reads byte ${byte - object.start} of ${object.name}, which nothing has written`,
      marks: marks?.() ?? [[instruction]],
      help: "store to it first, or give the array contents",
    }));
  }

  #remember(run: Run): void {
    const last = this.#tentative.at(-1);
    if (last?.array === run.array && last.to === run.from) last.to = run.to;
    else this.#tentative.push(run);
  }
}

/** The first offset from `start` on that has this flag, or one that is not below `end`. */
function find(
  flag: number,
  flags: Uint8Array,
  start: number,
  end: number,
): number {
  let at = start;
  while (at < end && flags[at] !== flag) at++;
  return at;
}
