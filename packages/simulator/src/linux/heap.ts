/**
 * The pages between the image and the stack. The program break moves up from the bottom, and
 * `mmap` takes the highest gap that fits.
 *
 * The host backs a page with memory only once it is written, so only pages that are not blank are
 * ever zeroed. That is done on release, and when a page is handed out again.
 *
 * The free pages above the highest break so far, up to the next that is taken, are the memory's
 * unmapped gap. An access to any other free page, or against a protection, is left to the sanitizer.
 */
import { alignUp, pageSize } from "@linx/elf";
import {
  type AccessKind,
  type AddressRange,
  accessKinds,
  intersection,
  type Memory,
  overlaps,
} from "../state/memory.ts";
import { Ranges } from "./ranges.ts";

interface SavedHeap {
  readonly extent: AddressRange;
  readonly programBreak: number;
  readonly highestBreak: number;
  readonly lowestExposed: number;
  readonly fromFiles: readonly AddressRange[];
  readonly free: readonly AddressRange[];
  readonly everUsed: readonly AddressRange[];
}

export class Heap {
  extent: AddressRange;
  programBreak: number;
  /** The mappings that began as copies of files. */
  readonly fromFiles = new Ranges();
  /** The free pages outside the gap that the program may not use. */
  holes: readonly AddressRange[] = [];
  /** The mapped pages whose protection forbids each kind of access. */
  readonly forbidden: Readonly<Record<AccessKind, Ranges>> = {
    load: new Ranges(),
    store: new Ranges(),
  };

  readonly #memory: Memory;
  readonly #free = new Ranges();
  readonly #everUsed = new Ranges();
  #highestBreak: number;
  #lowestExposed = Infinity;

  constructor(memory: Memory, extent: AddressRange) {
    this.extent = extent;
    this.#memory = memory;
    this.programBreak = extent.start;
    this.#highestBreak = extent.start;
    this.#free.add(extent);
    this.#moveGap();
  }

  /** All pages from here up are free. */
  get endOfTaken(): number {
    const last = this.#free.list.at(-1);
    return last?.end === this.extent.end ? last.start : this.extent.end;
  }

  /** The part of the gap that has never been mapped, and so holds only zeros. */
  get untouched(): AddressRange {
    const { start, end } = this.#memory.gap;
    const used = this.#everUsed.list.find((range) => range.end > start);
    return { start, end: Math.min(end, used?.start ?? end) };
  }

  save(): SavedHeap {
    return {
      extent: this.extent,
      programBreak: this.programBreak,
      highestBreak: this.#highestBreak,
      lowestExposed: this.#lowestExposed,
      fromFiles: this.fromFiles.list,
      free: this.#free.list,
      everUsed: this.#everUsed.list,
    };
  }

  restore(saved: SavedHeap): void {
    this.extent = saved.extent;
    this.programBreak = saved.programBreak;
    this.#highestBreak = saved.highestBreak;
    this.#lowestExposed = saved.lowestExposed;
    this.fromFiles.list = saved.fromFiles;
    this.#free.list = saved.free;
    this.#everUsed.list = saved.everUsed;
    this.#moveGap();
  }

  holds({ start, end }: AddressRange): boolean {
    return start >= this.extent.start && end <= this.extent.end;
  }

  isFree(range: AddressRange): boolean {
    return this.#free.covers(range);
  }

  isTaken(range: AddressRange): boolean {
    return this.holds(range) && !this.#free.overlaps(range);
  }

  /** Returns false if there is no room. */
  moveBreak(to: number): boolean {
    const oldEnd = alignUp(this.programBreak, pageSize);
    const newEnd = alignUp(to, pageSize);

    if (newEnd > oldEnd) {
      if (!this.isFree({ start: oldEnd, end: newEnd })) return false;
      this.#highestBreak = Math.max(this.#highestBreak, newEnd);
      this.take({ start: oldEnd, end: newEnd });
    } else if (to < this.programBreak) {
      this.release({ start: newEnd, end: oldEnd });
      this.#memory.writableBytes(BigInt(to), newEnd - to).fill(0);
    }
    this.programBreak = to;
    return true;
  }

  /** Gives the free pages from `end` up to the stack. */
  shrinkTo(end: number): void {
    this.#free.remove({ start: end, end: this.extent.end });
    this.extent = { start: this.extent.start, end };
    this.#moveGap();
  }

  /** Lets the program use the pages from `address` up without asking for them. They stay free. */
  expose(address: number): void {
    const page = address - (address % pageSize);
    this.#lowestExposed = Math.min(this.#lowestExposed, page);
    this.#moveGap();
  }

  findRoom(size: number): AddressRange | undefined {
    const gap = this.#free.list.findLast(
      ({ start, end }) => end - start >= size,
    );
    return gap && { start: gap.end - size, end: gap.end };
  }

  /** The pages then hold zeros, whatever they were before. */
  take(range: AddressRange): void {
    this.#free.remove(range);
    this.#moveGap();
    for (const used of this.#everUsed.list) {
      this.#zero(intersection(range, used));
    }
    this.#everUsed.add(range);
    this.fromFiles.remove(range);
  }

  release(range: AddressRange): void {
    const pages = intersection(range, this.extent);
    if (pages.start >= pages.end) return;

    this.#zero(pages);
    this.#free.add(pages);
    this.#moveGap();
    this.fromFiles.remove(pages);
    this.protect(pages, []);
  }

  protect(range: AddressRange, forbids: readonly AccessKind[]): void {
    if (range.start >= range.end) return;

    for (const kind of accessKinds) {
      if (forbids.includes(kind)) this.forbidden[kind].add(range);
      else this.forbidden[kind].remove(range);
    }
  }

  /** `to` must be pages that have just been taken, since blank pages are skipped. */
  copy(from: AddressRange, to: number): void {
    for (const page of this.#writtenPages(from)) {
      this.#memory
        .writableBytes(BigInt(to + page - from.start), pageSize)
        .set(this.#memory.bytes(BigInt(page), pageSize));
    }
  }

  #moveGap(): void {
    const memory = this.#memory;
    const isGone = this.#lowestExposed <= this.#highestBreak;
    const start = isGone ? memory.window.end : this.#highestBreak;
    const free = this.#free.list.find((range) => overlaps(range, start, 1));
    const end = free ? Math.min(free.end, this.#lowestExposed) : start;
    memory.gap = { start, end };

    const holes = new Ranges();
    holes.list = this.#free.list;
    holes.remove({ start: this.#lowestExposed, end: Infinity });
    holes.remove(memory.gap);
    this.holes = holes.list;
  }

  #zero(range: AddressRange): void {
    for (const page of this.#writtenPages(range))
      this.#memory.writableBytes(BigInt(page), pageSize).fill(0);
  }

  *#writtenPages({ start, end }: AddressRange): Generator<number> {
    for (let page = start; page < end; page += pageSize)
      if (!this.#memory.isBlank(page, pageSize)) yield page;
  }
}
