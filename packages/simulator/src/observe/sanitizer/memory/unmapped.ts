/** Accesses to the unmapped pages that lie between mapped ones, where the simulator has no trap. */
import { hex } from "@linx/diagnostics";
import type { Heap } from "../../../linux/heap.ts";
import {
  type AccessKind,
  type AddressRange,
  overlaps,
} from "../../../state/memory.ts";
import type { Reports } from "../reports.ts";

export class UnmappedMemory {
  ranges: readonly AddressRange[] = [];
  readonly #heap: Heap;
  readonly #reports: Reports;

  constructor(heap: Heap, reports: Reports) {
    this.#heap = heap;
    this.#reports = reports;
  }

  /** Catches up with the heap, and returns whether that changed anything. */
  update(): boolean {
    const before = this.ranges;
    this.ranges = this.#heap.holes;
    return this.ranges !== before && this.ranges.length + before.length > 0;
  }

  rangeAt(address: number, size: number): AddressRange | undefined {
    return this.#heap.holes.find((hole) => overlaps(hole, address, size));
  }

  check(at: number, kind: AccessKind, address: number, size: number): void {
    const hole = this.rangeAt(address, size);
    if (!hole) return;

    this.#reports.once("use-after-free", at, at, () => ({
      message: `this ${kind} at ${hex(address)} reaches memory that is not mapped`,
      marks: [[at]],
      notes: [`nothing is mapped from ${hex(hole.start)} to ${hex(hole.end)}`],
      help: "use pages only until `munmap`, `mremap` or `brk` gives them back",
    }));
  }
}
