/** The counters in which translated code counts the commits of each scalar block, if the run is counted. */
import { getOrInsert } from "@linx/diagnostics";
import type { Observers } from "../../execute/observer.ts";
import { blockCounters } from "../../state/memory-map.ts";
import type { LoadedBlock } from "../../state/program.ts";
import type { JitContext } from "../host.ts";

export class BlockCounters {
  readonly #observers: Observers;
  readonly #slots: BigInt64Array;
  readonly #first: number;
  /** By address, so all the copies of a block share one. */
  readonly #counters = new Map<number, { block: LoadedBlock; slot: number }>();

  constructor({ machine, observers }: JitContext) {
    this.#observers = observers;
    this.#slots = new BigInt64Array(machine.memory.wasm.buffer);
    this.#first = blockCounters(machine.image) / 8;
  }

  /** Undefined if the run is not counted. */
  slotOf(block: LoadedBlock): number | undefined {
    if (!this.#observers.areCounting) return undefined;
    const slot = this.#first + this.#counters.size;
    return getOrInsert(this.#counters, block.address, () => ({ block, slot }))
      .slot;
  }

  /** Passes the counts to the observers, and starts again from zero. */
  report(): void {
    for (const { block, slot } of this.#counters.values()) {
      const commits = Number(this.#slots[slot]);
      this.#slots[slot] = 0n;
      if (commits > 0) this.#observers.notify?.countBlock(block, commits);
    }
  }
}
