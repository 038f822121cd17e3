/** C43: only queue instructions reach the memory of a hardware queue. */
import { hex } from "@linx/diagnostics";
import {
  type AccessKind,
  type AddressRange,
  overlaps,
} from "../../state/memory.ts";
import type { Reports } from "./reports.ts";

interface Queue extends AddressRange {
  /** The `hl.qmt` that made it. */
  readonly maker: number;
}

export class QueueMemory {
  readonly #reports: Reports;
  /** No instruction ends a queue, so one lasts until another is made over it. */
  #queues: readonly Queue[] = [];

  constructor(reports: Reports) {
    this.#reports = reports;
  }

  make(maker: number, start: number, size: number): void {
    const others = this.#queues.filter((old) => !overlaps(old, start, size));
    this.#queues = [...others, { maker, start, end: start + size }];
  }

  check(
    instruction: number,
    kind: AccessKind,
    address: number,
    size: number,
  ): void {
    for (const queue of this.#queues) {
      if (!overlaps(queue, address, size)) continue;
      this.#report(instruction, kind, queue);
      return;
    }
  }

  #report(instruction: number, kind: AccessKind, queue: Queue): void {
    this.#reports.once("C43", instruction, queue.maker, () => ({
      message: `this ${kind} reaches the memory of the hardware queue at ${hex(queue.start)}`,
      marks: [[instruction], [queue.maker, "the queue was made here"]],
      help: "use `hl.qpush`, `hl.qpop` and `hl.qmt`, and give the queue memory of its own",
    }));
  }
}
