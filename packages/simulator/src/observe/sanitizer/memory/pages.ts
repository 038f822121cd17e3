/** Accesses that would fault on Linux and have no trap here: to unmapped pages between mapped ones, and against a protection. */
import { hex } from "@linx/diagnostics";
import type { Heap } from "../../../linux/heap.ts";
import {
  type AccessKind,
  type AddressRange,
  overlaps,
} from "../../../state/memory.ts";
import type { Reports } from "../reports.ts";

export class PageCheck {
  readonly #heap: Heap;
  readonly #reports: Reports;
  /** The heap's lists as they last were. It replaces a list to change it. */
  #lists: readonly (readonly AddressRange[])[] = [[], [], []];

  constructor(heap: Heap, reports: Reports) {
    this.#heap = heap;
    this.#reports = reports;
  }

  rangesFor(kind: AccessKind): AddressRange[] {
    const { holes, forbidden } = this.#heap;
    return [...holes, ...forbidden[kind].list];
  }

  /** Returns whether the ranges may have changed since the last call. */
  update(): boolean {
    const { holes, forbidden } = this.#heap;
    const before = this.#lists;
    this.#lists = [holes, forbidden.load.list, forbidden.store.list];
    return this.#lists.some(
      (list, at) =>
        list !== before[at] && list.length + (before[at]?.length ?? 0) > 0,
    );
  }

  forbids(kind: AccessKind, address: number, size: number): boolean {
    const { holes, forbidden } = this.#heap;
    const isReached = (range: AddressRange) => overlaps(range, address, size);
    return holes.some(isReached) || forbidden[kind].list.some(isReached);
  }

  check(at: number, kind: AccessKind, address: number, size: number): void {
    if (!this.forbids(kind, address, size)) return;

    const subject = `this ${kind} at ${hex(address)}`;
    const hole = this.#heap.holes.find((each) => overlaps(each, address, size));
    if (hole) {
      this.#reports.once("use-after-free", at, at, () => ({
        message: `${subject} reaches memory that is not mapped`,
        marks: [[at]],
        notes: [
          `nothing is mapped from ${hex(hole.start)} to ${hex(hole.end)}`,
        ],
        help: "use pages only until `munmap`, `mremap` or `brk` gives them back",
      }));
      return;
    }

    const needed = kind === "load" ? "PROT_READ" : "PROT_WRITE";
    this.#reports.once("out-of-bounds", at, at, () => ({
      message: `${subject} reaches a page that lacks ${needed}`,
      marks: [[at]],
      help: `check the address, or give ${needed} to \`mmap\` or \`mprotect\``,
    }));
  }
}
