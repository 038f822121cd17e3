/** The counters in which translated code counts, if the run is counted: the commits of each scalar block, and the bytes of each MCOPY and MSET. */
import { getOrInsert } from "@linx/diagnostics";
import type { Observers } from "../../execute/observer.ts";
import { blockCounters } from "../../state/memory-map.ts";
import type { LoadedBlock } from "../../state/program.ts";
import type { JitContext } from "../host.ts";

interface Slots {
  readonly block: LoadedBlock;
  commits?: number;
  bytes?: number;
}

export class BlockCounters {
  readonly #observers: Observers;
  readonly #slots: BigInt64Array;
  readonly #first: number;
  /** By address, so all the copies of a block share them. */
  readonly #counters = new Map<number, Slots>();
  #used = 0;

  constructor({ machine, observers }: JitContext) {
    this.#observers = observers;
    this.#slots = new BigInt64Array(machine.memory.wasm.buffer);
    this.#first = blockCounters(machine.image) / 8;
  }

  /** Undefined if the run is not counted. */
  slotOf(block: LoadedBlock, what: "commits" | "bytes"): number | undefined {
    if (!this.#observers.areCounting) return undefined;
    const slots = getOrInsert(this.#counters, block.address, () => ({ block }));
    slots[what] ??= this.#first + this.#used++;
    return slots[what];
  }

  /** Passes the counts to the observers, and starts again from zero. */
  report(): void {
    for (const { block, commits, bytes } of this.#counters.values())
      this.#observers.notify?.countBlock(
        block,
        this.#take(commits),
        this.#take(bytes),
      );
  }

  #take(slot: number | undefined): number {
    if (slot === undefined) return 0;
    const count = Number(this.#slots[slot]);
    this.#slots[slot] = 0n;
    return count;
  }
}
