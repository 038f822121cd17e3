/**
 * Enters translated scalar code, and brings the machine up to date when it returns.
 *
 * Translated code runs on fuel, a count of the instructions that it may still run. A block has at
 * least one, so limits and interrupts are exact. It also returns to the host now and then, and only
 * between calls does a WebAssembly runtime swap in its optimised code.
 */

import type { UnfinishedBlock } from "../../execute/engine.ts";
import { numberOf } from "../../state/numbers.ts";
import { hasHandler } from "../../state/system.ts";
import { workLeft } from "../../state/work.ts";
import { mayLackUnits } from "../../system/exceptions.ts";
import { ticksToInterrupt } from "../../system/timers.ts";
import type { JitContext } from "../host.ts";
import { exchange, fuelUnit } from "../layout.ts";
import { CodeCache } from "./code-cache.ts";
import type { DirectBlocks } from "./launch.ts";
import type { Profile } from "./regions/profile.ts";

/** The most fuel for one call. It doubles when it is used up, since running out unwinds all guest calls. */
const slices = { shortest: 1 << 20, longest: fuelUnit - 1 };

/** The work of launches, or of tile blocks, after which the host gets its turn. */
const mostWork = 1 << 19;

export class RegionRunner {
  readonly #context: JitContext;
  readonly #profile: Profile;
  readonly #direct: DirectBlocks;
  readonly #cache: CodeCache;
  readonly #slots: BigInt64Array;
  #slice = slices.shortest;
  #translations = 0;

  constructor(context: JitContext, profile: Profile, direct: DirectBlocks) {
    const { buffer } = context.machine.memory.wasm;
    this.#context = context;
    this.#profile = profile;
    this.#direct = direct;
    this.#cache = new CodeCache(context, profile, direct);
    this.#slots = new BigInt64Array(buffer, 0, exchange.end);
  }

  run(limit: number): UnfinishedBlock | undefined {
    const { machine, floatFlags } = this.#context;
    // Translated code starts only at a header, and does not notice the end of a reservation.
    if (machine.system.resumption || machine.memory.reservation)
      return undefined;
    if (!this.#cache.visit()) return undefined;

    // A new region starts unoptimised, and stays so until the next call.
    const { translations } = this.#cache;
    if (translations > this.#translations) this.#slice = slices.shortest;
    this.#translations = translations;

    const slots = this.#slots;
    const fuel = this.#fuel(limit);
    slots[exchange.pc] = machine.pc;
    slots[exchange.counter] = BigInt(fuel * fuelUnit);
    const [budget, tileBudget] = this.#budgets(fuel);
    const { extraWork } = machine;
    slots[exchange.launchBudget] = BigInt(budget);
    slots[exchange.tileBudget] = BigInt(tileBudget);
    floatFlags?.publish();
    this.#dispatch();

    const counter = numberOf(slots[exchange.counter] as bigint);
    const blocks = counter % fuelUnit;
    const instructions = fuel - (counter - blocks) / fuelUnit;
    this.#profile.noteSaving(instructions);
    machine.blocks += blocks;
    machine.instructions +=
      instructions + budget - numberOf(slots[exchange.launchBudget] as bigint);
    machine.extraWork =
      extraWork + tileBudget - numberOf(slots[exchange.tileBudget] as bigint);
    if (2 * instructions > this.#slice)
      this.#slice = Math.min(2 * this.#slice, slices.longest);

    const unfinished = this.#cache.sideExits.recover(machine, slots);
    if (!unfinished && blocks > 0) {
      machine.pc = slots[exchange.pc] as bigint;
      machine.previous = numberOf(slots[exchange.previous] as bigint);
    }
    const launch =
      unfinished && this.#direct.launches.takeLaunch(unfinished.block);
    return launch ? { ...unfinished, launch } : unfinished;
  }

  reportCounts(): void {
    this.#cache.counters.report();
  }

  /** No observer is shown the accesses of a region, and so none those of its tile blocks. */
  #dispatch(): void {
    const { memory } = this.#context.machine;
    const { observer } = memory;
    memory.observer = undefined;
    this.#cache.dispatch();
    memory.observer = observer;
  }

  /**
   * Neither launches nor tile blocks use fuel, so each sort gets half of the work that is left. A
   * direct launch cannot be resumed after a trap, stop for a timer, or run in parts.
   */
  #budgets(fuel: number): [launches: number, tiles: number] {
    const { machine, divider } = this.#context;
    const spare = Math.floor((workLeft(this.#context) - fuel - 1) / 2);
    const share = Math.max(0, Math.min(mostWork, spare));
    const mayLaunch =
      !hasHandler(machine.system) &&
      ticksToInterrupt(machine) === Infinity &&
      !divider.sizeOfNext;
    return [mayLaunch ? share : 0, mayLackUnits(machine.system) ? 0 : share];
  }

  /** It leaves a block for the interpreter after a side exit, and no interrupt falls due before that. */
  #fuel(limit: number): number {
    const untilInterrupt = ticksToInterrupt(this.#context.machine);
    const most = Math.min(limit, untilInterrupt, workLeft(this.#context));
    return Math.max(0, Math.min(this.#slice, most - 1));
  }
}
