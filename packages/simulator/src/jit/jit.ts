/**
 * The fast engine: it interprets a block until it has proved hot, and from then
 * on runs the translation of the region that starts there.
 *
 * Translated code runs in slices of fuel. That gives exact limits on blocks and
 * exact interrupts, and it lets the host swap in optimised code, which it does only
 * between calls.
 */

import type { Focus } from "../execute/pause.ts";
import type { Interpreter } from "../interpreter/interpreter.ts";
import type { Machine } from "../state/machine.ts";
import type { Program } from "../state/program.ts";
import { ticksToInterrupt } from "../system/timers.ts";
import { watchesFloatState } from "./float-state.ts";
import { Host } from "./host.ts";
import { BodyRunner } from "./lanes/runner.ts";
import { exchange } from "./layout.ts";
import { RegionTable } from "./scalar/code-cache.ts";
import { FloatWatch } from "./scalar/float-flags.ts";
import type { BailOut } from "./scalar/side-exits.ts";
import { FastKernels } from "./tiles/kernels.ts";

/** In blocks. Each slice that is used up doubles the next, since its end unwinds all calls. */
const slices = { shortest: 1 << 20, longest: 1 << 24 };
/** What the high half of the counter holds. */
const maxSliceInstructions = 2 ** 32 - 1;

export class FastEngine {
  readonly #machine: Machine;
  readonly #interpreter: Interpreter;
  readonly #slots: BigInt64Array;
  readonly #floatWatch: FloatWatch | undefined;
  readonly #regions: RegionTable;
  #slice = slices.shortest;
  /** What the regions leave to the interpreter. */
  #focus: Focus | undefined;

  /** A block is translated once it has been interpreted `hotAfter` times. */
  constructor(
    machine: Machine,
    program: Program,
    interpreter: Interpreter,
    hotAfter: number,
  ) {
    const { buffer } = machine.memory.wasm;
    const host = new Host(machine.memory);
    // An observer, such as the debugger, may show flags that the program never reads.
    const isWatched =
      (machine.observer !== undefined && !machine.screen) ||
      watchesFloatState(machine.image);

    this.#machine = machine;
    this.#interpreter = interpreter;
    this.#slots = new BigInt64Array(buffer, 0, exchange.end);
    this.#floatWatch = isWatched
      ? new FloatWatch(machine.system.float, this.#slots)
      : undefined;
    this.#regions = new RegionTable(
      machine,
      program,
      host,
      hotAfter,
      this.#floatWatch,
    );
    interpreter.runGroups = new BodyRunner(
      machine,
      host,
      hotAfter,
      isWatched,
    ).run;
    interpreter.tileKernels = new FastKernels(
      buffer,
      host,
      interpreter.tileKernels,
      hotAfter,
    );
  }

  /** Runs at least one block, and at most `limit`. */
  advance(limit: number): void {
    const machine = this.#machine;
    if (machine.focus !== this.#focus) this.#refocus();

    // Translated code starts at a header, and does not watch for the end of a reservation.
    const mayEnter = !machine.system.resumption && !machine.memory.reservation;
    const before = machine.blocks;

    if (mayEnter && this.#regions.visit()) this.#enter(this.#fuel(limit));
    if (machine.blocks === before) this.#interpreter.step();
  }

  #refocus(): void {
    this.#focus = this.#machine.focus;
    this.#regions.clear();
  }

  /** Not so much that an interrupt could fall due before the last block. */
  #fuel(limit: number): number {
    const { longestBlock } = this.#regions;
    const quiet = ticksToInterrupt(this.#machine) / longestBlock;
    const countable = Math.floor(maxSliceInstructions / longestBlock);
    return Math.min(limit, this.#slice, countable, Math.ceil(quiet));
  }

  #enter(fuel: number): void {
    const machine = this.#machine;
    const slots = this.#slots;
    const slot = (index: number): bigint => slots[index] as bigint;

    slots[exchange.pc] = machine.pc;
    slots[exchange.counter] = BigInt(fuel);
    this.#floatWatch?.publish();
    this.#regions.run();

    const counter = slot(exchange.counter);
    const blocks = fuel - Number(BigInt.asUintN(32, counter));
    machine.blocks += blocks;
    machine.instructions += Number(BigInt.asUintN(32, counter >> 32n));
    if (2 * blocks > this.#slice)
      this.#slice = Math.min(2 * this.#slice, slices.longest);

    const bailOut = this.#regions.bailOuts.settle(machine, slots);
    if (bailOut) {
      this.#finishBlock(bailOut);
    } else if (blocks > 0) {
      machine.pc = slot(exchange.pc);
      machine.previous = Number(slot(exchange.previous));
    }
  }

  #finishBlock({ block, step, argument }: BailOut): void {
    this.#interpreter.prepare(block);
    if (argument !== undefined) {
      const { barg } = this.#machine;
      const value = this.#slots[exchange.argument] as bigint;
      if (block.branch === "COND") barg.taken = value !== 0n;
      else barg.next = value;
    }
    this.#interpreter.finish(block, step);
  }
}
