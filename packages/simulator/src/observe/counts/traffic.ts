/** The accesses of one block to memory, summed up. Memory serves a request with one line. */
import { skipped } from "../../execute/tiles/elements.ts";
import type { MemoryRegion } from "../../execute/tiles/regions.ts";
import type { Task } from "../../execute/tiles/task.ts";

export class Traffic {
  bytes = 0;
  /** The lines that each access touches, and the same where neighbours in one line count once. */
  lines = 0;
  coalescedLines = 0;

  readonly #lineBytes: number;
  #accesses = 0;
  #first = 0;
  #last = 0;
  #lastLine = -1;

  constructor(lineBytes: number) {
    this.#lineBytes = lineBytes;
  }

  add(address: number, size: number): void {
    if (size === 0) return;
    const firstLine = Math.floor(address / this.#lineBytes);
    const lastLine = Math.floor((address + size - 1) / this.#lineBytes);
    const lines = lastLine - firstLine + 1;
    this.bytes += size;
    this.lines += lines;
    this.coalescedLines += firstLine === this.#lastLine ? lines - 1 : lines;

    if (this.#accesses === 0) this.#first = address;
    this.#accesses += 1;
    this.#last = address;
    this.#lastLine = lastLine;
  }

  /** For a block that accesses each row of a matrix once. */
  get region(): MemoryRegion {
    const rows = this.#accesses;
    return {
      base: this.#first,
      stride: (this.#last - this.#first) / Math.max(rows - 1, 1),
      rows,
      rowBytes: this.bytes / Math.max(rows, 1),
    };
  }
}

/** That of the latest run of a gather or a scatter. */
export function trafficOfElements(task: Task, lineBytes: number): Traffic {
  const { elements = [], machine, plan } = task;
  const isGather = plan.operation.work.kind === "gather";
  const { bits } = (isGather ? task.output() : task.source()).type;
  const traffic = new Traffic(lineBytes);
  const { bias } = machine.memory;
  for (let at = 0; at < elements.length; at++) {
    const offset = elements[at] as number;
    if (offset !== skipped) traffic.add(offset - bias, bits / 8);
  }
  return traffic;
}
