/**
 * How translated code holds the registers.
 *
 * A GGPR is cached in a local and written through to its slot, so that leaving
 * a region at any point costs nothing. Pushes onto T and U, and the counts, are
 * gathered at translation time while control has only one way to have come, and
 * settled where paths meet or leave. Most pushes thus never reach memory.
 */
import { queueDepth, type ScalarQueue } from "@linx/isa";
import { slots } from "../../registers.ts";
import { exchange } from "../header.ts";
import { type FunctionWriter, op, types } from "../wasm.ts";

/** What has happened along this path, and is not in memory yet. */
export interface Unsettled {
  /** The locals that hold the newest entries, newest first. */
  readonly t: readonly number[];
  readonly u: readonly number[];
  readonly blocks: number;
  readonly instructions: number;
}

const nothingUnsettled: Unsettled = {
  t: [],
  u: [],
  blocks: 0,
  instructions: 0,
};

export class ScalarState {
  unsettled = nothingUnsettled;

  readonly #code: FunctionWriter;
  readonly #ggprs: ReadonlyMap<number, number>;
  readonly #queueLocals: Readonly<Record<ScalarQueue, readonly number[]>>;
  readonly #counter: number;

  /** `read` holds the GGPRs that the region reads. */
  constructor(code: FunctionWriter, read: ReadonlySet<number>) {
    const queue = (): number[] =>
      Array.from({ length: queueDepth }, () => code.local(types.i64));
    this.#code = code;
    this.#ggprs = new Map(
      [...read].map((index) => [index, code.local(types.i64)]),
    );
    this.#queueLocals = { t: queue(), u: queue() };
    this.#counter = code.local(types.i64);
  }

  /** On entry, and after a call. */
  reload(): void {
    for (const [index, local] of this.#ggprs)
      this.#code.loadSlot(slots.ggprs + index).set(local);
    this.#code.loadSlot(exchange.counter).set(this.#counter);
  }

  readGgpr(index: number): void {
    this.#code.get(this.#ggprs.get(index) as number);
  }

  writeGgpr(index: number, value: number): void {
    const code = this.#code;
    const local = this.#ggprs.get(index);
    code.storeSlot(slots.ggprs + index, () => code.get(value));
    if (local !== undefined) code.get(value).set(local);
  }

  readEntry(queue: ScalarQueue, distance: number): void {
    const pushed = this.unsettled[queue];
    const local = pushed[distance - 1];
    if (local !== undefined) this.#code.get(local);
    else this.#code.loadSlot(slots[queue] + distance - 1 - pushed.length);
  }

  push(queue: ScalarQueue, value: number): void {
    const kept = this.unsettled[queue].slice(0, queueDepth - 1);
    const local = this.#queueLocals[queue].find(
      (free) => !kept.includes(free),
    ) as number;
    this.#code.get(value).set(local);
    this.unsettled = { ...this.unsettled, [queue]: [local, ...kept] };
  }

  count(instructions: number): void {
    const { unsettled } = this;
    this.unsettled = {
      ...unsettled,
      blocks: unsettled.blocks + 1,
      instructions: unsettled.instructions + instructions,
    };
  }

  /** Leaves on the stack whether fewer than this many blocks may still run. */
  fuelIsBelow(blocks: number): void {
    this.#code.get(this.#counter).emit(op.wrap).i32(blocks).emit(op.ltU32);
  }

  settle(): void {
    const code = this.#code;
    for (const queue of ["t", "u"] as const) {
      if (this.unsettled[queue].length === 0) continue;
      // The oldest first, since each entry may come from the slot of a newer one.
      for (let distance = queueDepth; distance > 0; distance--) {
        code.storeSlot(slots[queue] + distance - 1, () =>
          this.readEntry(queue, distance),
        );
      }
    }

    // One addition serves both halves of the counter, as the fuel never goes below zero.
    const { blocks, instructions } = this.unsettled;
    const change = (BigInt(instructions) << 32n) - BigInt(blocks);
    if (blocks > 0)
      code.get(this.#counter).i64(change).emit(op.add).set(this.#counter);
    this.unsettled = nothingUnsettled;
  }

  /** Before control leaves the function. */
  save(): void {
    this.settle();
    this.#code.storeSlot(exchange.counter, () => this.#code.get(this.#counter));
  }

  /** Writes code that control does not come back from, and so leaves no mark on this path. */
  aside(write: () => void): void {
    const before = this.unsettled;
    write();
    this.unsettled = before;
  }
}
