/** Loads from the host's arrays that start unwritten, of bytes that the program has not yet stored to. */
import type { Finding } from "@linx/blocks";
import type { AccessFilter } from "../../../execute/observer.ts";
import { type AddressRange, overlaps } from "../../../state/memory.ts";
import type { Reports } from "../reports.ts";
import { WrittenBytes } from "../written-bytes.ts";
import type { MemoryObject } from "./objects.ts";

interface Tracked {
  readonly object: MemoryObject;
  readonly written: WrittenBytes;
}

/** How far `writtenAround` looks on each side. */
const searchLimit = 1 << 15;

export class UnwrittenMemory {
  readonly #reports: Reports;
  /** Those that still have an unwritten byte. */
  #arrays: readonly Tracked[];

  constructor(objects: readonly MemoryObject[], reports: Reports) {
    this.#reports = reports;
    this.#arrays = objects.map((object) => ({
      object,
      written: new WrittenBytes(object.end - object.start),
    }));
  }

  /** They stop a load that gets a report, and the store that completes an array, which then needs no filter. */
  get filters(): AccessFilter[] {
    return this.#arrays.map(({ object: { start, end }, written }) => ({
      start,
      end,
      passes: (kind, address, size) => {
        if (kind === "load")
          return this.firstUnwritten(address, size) === undefined;
        this.store(address, size);
        return !written.isFull;
      },
    }));
  }

  watches(address: number, size: number): boolean {
    return this.#arrays.some(({ object }) => overlaps(object, address, size));
  }

  /** If none of these bytes is unwritten, a range round them in which none is. */
  writtenAround({ start, end }: AddressRange): AddressRange | undefined {
    if (this.firstUnwritten(start, end - start) !== undefined) return undefined;

    const around = { start: -Infinity, end: Infinity };
    for (const { object, written } of this.#arrays) {
      const isWritten = (address: number): boolean =>
        overlaps(object, address, 1) &&
        written.has(address - object.start, address - object.start + 1);
      let low = Math.min(start, object.end);
      let high = Math.max(end, object.start);
      while (low > start - searchLimit && isWritten(low - 1)) low--;
      while (high < end + searchLimit && isWritten(high)) high++;
      if (low > object.start) around.start = Math.max(around.start, low);
      if (high < object.end) around.end = Math.min(around.end, high);
    }
    return around;
  }

  get hasFullArray(): boolean {
    return this.#arrays.some(({ written }) => written.isFull);
  }

  /** Stops watching the arrays that are all written. Returns whether there were any. */
  dropWritten(): boolean {
    if (!this.hasFullArray) return false;

    this.#arrays = this.#arrays.filter(({ written }) => !written.isFull);
    return true;
  }

  store(address: number, size: number): void {
    for (const { object, written } of this.#arrays) {
      const start = Math.max(address, object.start);
      const end = Math.min(address + size, object.end);
      if (start < end) written.add(start - object.start, end - object.start);
    }
  }

  /** The stores of a speculative launch are tentative. */
  begin(): void {
    for (const { written } of this.#arrays) written.begin();
  }

  commit(): void {
    for (const { written } of this.#arrays) written.commit();
  }

  rollBack(): void {
    for (const { written } of this.#arrays) written.rollBack();
  }

  firstUnwritten(address: number, size: number): number | undefined {
    for (const { object, written } of this.#arrays) {
      if (!overlaps(object, address, size)) continue;

      const end = Math.min(address + size, object.end) - object.start;
      const at = written.firstMissing(Math.max(address - object.start, 0), end);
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
}
