/**
 * The fast engine: it interprets a block until it has proved hot, and from then
 * on runs the translation of the region that starts there.
 *
 * Translated code runs in slices of fuel. That gives exact limits on blocks and
 * exact interrupts, and it lets the host swap in optimised code, which it does only
 * between calls.
 */
import { isIndirect } from "@linx/isa";
import type { Machine } from "../machine.ts";
import type { AddressRange } from "../memory.ts";
import type { Focus } from "../pause.ts";
import type { LoadedBlock, Program } from "../program.ts";
import type { Interpreter } from "../reference/interpreter.ts";
import { ticksToInterrupt } from "../system/timers.ts";
import { watchesFloatState } from "./float-state.ts";
import { bailedOut, codeRange, entryTable, exchange } from "./header.ts";
import { Host, type Translated } from "./host.ts";
import { BodyRunner } from "./lanes/runner.ts";
import { formRegion } from "./scalar/region.ts";
import { translate } from "./scalar/translate.ts";
import { FloatWatch } from "./scalar/watched-floats.ts";
import { FastKernels } from "./tiles/kernels.ts";
import { FunctionWriter } from "./wasm.ts";

const sliceBlocks = 1 << 21;
/** An entry of the table has 16 bits. */
const maxRegions = 0xffff;

export class FastEngine {
  readonly #machine: Machine;
  readonly #program: Program;
  readonly #interpreter: Interpreter;
  readonly #hotAfter: number;

  readonly #codeRange: AddressRange;
  readonly #slots: BigInt64Array;
  readonly #entries: Uint16Array;
  readonly #host: Host;
  readonly #floatWatch: FloatWatch | undefined;
  readonly #regions = new Map<number, Translated>();
  readonly #visits = new Map<number, number>();
  /** Of all that is translated, in instructions. */
  #longestBlock = 1;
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
    const range = codeRange(machine.image);
    // An observer, such as the debugger, may show flags that the program never reads.
    const isWatched =
      (machine.observer !== undefined && !machine.screen) ||
      watchesFloatState(machine.image);

    this.#machine = machine;
    this.#program = program;
    this.#interpreter = interpreter;
    this.#hotAfter = hotAfter;
    this.#codeRange = range;
    this.#slots = new BigInt64Array(buffer, 0, exchange.end);
    this.#entries = new Uint16Array(
      buffer,
      entryTable,
      Math.ceil((range.end - range.start) / 2),
    );
    this.#floatWatch = isWatched
      ? new FloatWatch(machine.system.float, this.#slots)
      : undefined;
    this.#host = new Host(machine.memory);
    this.#host.table.set(
      0,
      this.#host.instantiate(new FunctionWriter().module()),
    );
    interpreter.runGroups = new BodyRunner(
      machine,
      this.#host,
      hotAfter,
      isWatched,
    ).run;
    interpreter.tileKernels = new FastKernels(
      buffer,
      this.#host,
      interpreter.tileKernels,
      hotAfter,
    );
  }

  /** Runs at least one block, and at most `limit`. */
  advance(limit: number): void {
    const machine = this.#machine;
    if (machine.focus !== this.#focus) this.#refocus();

    // Translated code starts at a header, and does not watch for the end of a reservation.
    const region =
      machine.system.resumption || machine.memory.reservation
        ? undefined
        : this.#regionAt(Number(machine.pc));
    const before = machine.blocks;

    if (region) this.#enter(region, this.#fuel(limit));
    if (machine.blocks === before) this.#interpreter.step();
  }

  #refocus(): void {
    this.#focus = this.#machine.focus;
    this.#regions.clear();
    this.#visits.clear();
    this.#entries.fill(0);
  }

  /** Not so much that an interrupt could fall due before the last block. */
  #fuel(limit: number): number {
    const quiet = ticksToInterrupt(this.#machine) / this.#longestBlock;
    return Math.min(limit, sliceBlocks, Math.ceil(quiet));
  }

  #enter(region: Translated, fuel: number): void {
    const machine = this.#machine;
    const slots = this.#slots;
    const slot = (index: number): bigint => slots[index] as bigint;

    slots[exchange.pc] = machine.pc;
    slots[exchange.counter] = BigInt(fuel);
    slots[exchange.block] = -1n;
    this.#floatWatch?.publish();
    region(0);

    const counter = slot(exchange.counter);
    const blocks = fuel - Number(BigInt.asUintN(32, counter));
    machine.blocks += blocks;
    machine.instructions += Number(BigInt.asUintN(32, counter >> 32n));

    const hasBailedOut =
      slot(exchange.pc) === bailedOut && slot(exchange.block) >= 0n;
    if (hasBailedOut) {
      this.#finishBlock(
        Number(slot(exchange.block)),
        Number(slot(exchange.step)),
        slot(exchange.argument),
      );
    } else if (blocks > 0) {
      machine.pc = slot(exchange.pc);
      machine.previous = Number(slot(exchange.previous));
    }
  }

  #finishBlock(address: number, step: number, argument: bigint): void {
    const block = this.#program.blockAt(address) as LoadedBlock;
    this.#machine.pc = BigInt(address);
    this.#interpreter.prepare(block);

    const { barg } = this.#machine;
    if (block.branch === "COND") barg.taken = argument !== 0n;
    if (isIndirect(block.branch)) barg.next = argument;
    this.#interpreter.finish(block, step);
  }

  #regionAt(address: number): Translated | undefined {
    const known = this.#regions.get(address);
    if (known) return known;

    const visits = this.#visits.get(address) ?? 0;
    this.#visits.set(address, visits + 1);
    const isDue =
      visits === this.#hotAfter && this.#host.table.length <= maxRegions;
    return isDue ? this.#compile(address) : undefined;
  }

  #compile(address: number): Translated | undefined {
    const { image, memory, focus } = this.#machine;
    const blockAt = (at: number): LoadedBlock | undefined => {
      const block = this.#program.blockAt(at);
      return block && focus?.includes(block) ? undefined : block;
    };
    const nodes = formRegion(image, { blockAt }, address);
    if (nodes.length === 0) return undefined;

    const lengths = nodes.map(({ block }) => block.length);
    this.#longestBlock = Math.max(this.#longestBlock, ...lengths);

    const { delegate } = this.#host;
    const region = this.#host.instantiate(
      translate(nodes, {
        memory,
        delegate,
        codeRange: this.#codeRange,
        floatWatch: this.#floatWatch,
        guarded: focus?.accesses,
      }),
    );
    this.#regions.set(address, region);
    this.#entries[(address - this.#codeRange.start) / 2] =
      this.#host.table.grow(1, region);
    return region;
  }
}
