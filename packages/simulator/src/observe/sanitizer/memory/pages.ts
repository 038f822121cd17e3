/** Accesses that would fault on Linux and have no trap here: to unmapped pages between mapped ones, and against a protection. */
import { hex } from "@linx/diagnostics";
import type { Heap } from "../../../linux/heap.ts";
import {
  type AccessKind,
  type AddressRange,
  overlaps,
} from "../../../state/memory.ts";
import type { Reports } from "../reports.ts";

function differ(
  a: readonly AddressRange[],
  b: readonly AddressRange[],
): boolean {
  return a !== b && a.length + b.length > 0;
}

function reaches(
  ranges: readonly AddressRange[],
  address: number,
  size: number,
): boolean {
  for (const range of ranges) if (overlaps(range, address, size)) return true;
  return false;
}

export class PageCheck {
  readonly #heap: Heap;
  readonly #reports: Reports;
  /** The heap's lists as they last were. It replaces a list to change it. */
  #holes: readonly AddressRange[] = [];
  #unreadable: readonly AddressRange[] = [];
  #unwritable: readonly AddressRange[] = [];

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
    const { load, store } = forbidden;
    const hasChanged =
      differ(holes, this.#holes) ||
      differ(load.list, this.#unreadable) ||
      differ(store.list, this.#unwritable);
    this.#holes = holes;
    this.#unreadable = load.list;
    this.#unwritable = store.list;
    return hasChanged;
  }

  forbids(kind: AccessKind, address: number, size: number): boolean {
    const { holes, forbidden } = this.#heap;
    const { list } = kind === "load" ? forbidden.load : forbidden.store;
    return reaches(holes, address, size) || reaches(list, address, size);
  }

  check(at: number, kind: AccessKind, address: number, size: number): void {
    if (this.forbids(kind, address, size))
      this.#report(at, kind, address, size);
  }

  #report(at: number, kind: AccessKind, address: number, size: number): void {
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
