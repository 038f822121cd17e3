/**
 * Enters translated scalar code, and brings the machine up to date when it returns.
 *
 * Translated code runs on fuel, a count of the blocks that it may still commit. That makes
 * limits and interrupts exact. It also returns to the host now and then, and only between
 * calls does a WebAssembly runtime swap in its optimised code.
 */
import type { UnfinishedBlock } from "../../execute/engine.ts";
import { ticksToInterrupt } from "../../system/timers.ts";
import type { JitContext } from "../host.ts";
import { exchange } from "../layout.ts";
import { CodeCache } from "./code-cache.ts";

/** The most fuel for one call. It doubles when it is used up, since running out unwinds all guest calls. */
const slices = { shortest: 1 << 20, longest: 1 << 24 };
/** What the high half of the counter can hold. */
const maxSliceInstructions = 2 ** 32 - 1;

export class RegionRunner {
  readonly #context: JitContext;
  readonly #cache: CodeCache;
  readonly #slots: BigInt64Array;
  #slice = slices.shortest;

  constructor(context: JitContext) {
    const { buffer } = context.machine.memory.wasm;
    this.#context = context;
    this.#cache = new CodeCache(context);
    this.#slots = new BigInt64Array(buffer, 0, exchange.end);
  }

  run(limit: number): UnfinishedBlock | undefined {
    const { machine, floatFlags } = this.#context;
    // Translated code starts only at a header, and does not notice the end of a reservation.
    if (machine.system.resumption || machine.memory.reservation)
      return undefined;
    if (!this.#cache.visit()) return undefined;

    const slots = this.#slots;
    const fuel = this.#fuel(limit);
    slots[exchange.pc] = machine.pc;
    slots[exchange.counter] = BigInt(fuel);
    floatFlags?.publish();
    this.#cache.dispatch();

    const counter = slots[exchange.counter] as bigint;
    const blocks = fuel - Number(BigInt.asUintN(32, counter));
    machine.blocks += blocks;
    machine.instructions += Number(BigInt.asUintN(32, counter >> 32n));
    if (2 * blocks > this.#slice)
      this.#slice = Math.min(2 * this.#slice, slices.longest);

    const unfinished = this.#cache.sideExits.recover(machine, slots);
    if (!unfinished && blocks > 0) {
      machine.pc = slots[exchange.pc] as bigint;
      machine.previous = Number(slots[exchange.previous]);
    }
    return unfinished;
  }

  reportCounts(): void {
    this.#cache.counters.report();
  }

  /** Little enough that no interrupt can fall due before the last block, even if all are of the longest. */
  #fuel(limit: number): number {
    const { longestBlock } = this.#cache;
    const untilInterrupt =
      ticksToInterrupt(this.#context.machine) / longestBlock;
    const countable = Math.floor(maxSliceInstructions / longestBlock);
    return Math.min(limit, this.#slice, countable, Math.ceil(untilInterrupt));
  }
}
