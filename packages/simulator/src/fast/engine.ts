/**
 * The fast engine: it interprets a block until it has proved hot, and from then
 * on runs the translation of the region that starts there.
 *
 * Translated code runs in slices of fuel. That gives exact limits on blocks and
 * exact interrupts, and it lets the host swap in optimised code, which it does only
 * between calls.
 */
import type { Machine } from "../machine.ts";
import type { AddressRange } from "../memory.ts";
import type { Focus } from "../pause.ts";
import type { LoadedBlock, Program } from "../program.ts";
import type { Interpreter } from "../reference/interpreter.ts";
import { ticksToInterrupt } from "../system/timers.ts";
import { watchesFloatState } from "./float-state.ts";
import { codeRange, entryTable, exchange } from "./header.ts";
import { Host, type Translated } from "./host.ts";
import { BodyRunner } from "./lanes/runner.ts";
import { type BailOut, BailOuts } from "./scalar/bail-outs.ts";
import { translateDispatcher } from "./scalar/entries.ts";
import type { Node } from "./scalar/graph.ts";
import { History } from "./scalar/history.ts";
import { formRegion } from "./scalar/region.ts";
import { translate } from "./scalar/translate.ts";
import { FloatWatch } from "./scalar/watched-floats.ts";
import { FastKernels } from "./tiles/kernels.ts";
import { FunctionWriter } from "./wasm.ts";

/** In blocks. Each slice that is used up doubles the next, since its end unwinds all calls. */
const slices = { shortest: 1 << 20, longest: 1 << 24 };
/** What the high half of the counter holds. */
const maxSliceInstructions = 2 ** 32 - 1;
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
  readonly #bailOuts = new BailOuts();
  #history: History;
  /** Made with the first region. */
  #dispatcher: Translated | undefined;
  #slice = slices.shortest;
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
    this.#history = new History(hotAfter);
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
    const mayEnter = !machine.system.resumption && !machine.memory.reservation;
    const before = machine.blocks;

    this.#noteTarget();
    if (mayEnter && this.#hasRegionAt(Number(machine.pc)))
      this.#enter(this.#fuel(limit));
    if (machine.blocks === before) this.#interpreter.step();
  }

  #refocus(): void {
    this.#focus = this.#machine.focus;
    this.#history = new History(this.#hotAfter);
    this.#entries.fill(0);
  }

  get #previousBlock(): LoadedBlock | undefined {
    const { previous } = this.#machine;
    return previous === undefined ? undefined : this.#program.blockAt(previous);
  }

  #noteTarget(): void {
    const block = this.#previousBlock;
    if (block?.branch === "IND" || block?.branch === "ICALL")
      this.#history.noteTarget(block, Number(this.#machine.pc));
  }

  /** Not so much that an interrupt could fall due before the last block. */
  #fuel(limit: number): number {
    const quiet = ticksToInterrupt(this.#machine) / this.#longestBlock;
    const countable = Math.floor(maxSliceInstructions / this.#longestBlock);
    return Math.min(limit, this.#slice, countable, Math.ceil(quiet));
  }

  #enter(fuel: number): void {
    const machine = this.#machine;
    const slots = this.#slots;
    const slot = (index: number): bigint => slots[index] as bigint;

    slots[exchange.pc] = machine.pc;
    slots[exchange.counter] = BigInt(fuel);
    this.#floatWatch?.publish();
    this.#dispatcher ??= this.#host.instantiate(
      translateDispatcher(this.#codeRange),
    );
    this.#dispatcher(0);

    const counter = slot(exchange.counter);
    const blocks = fuel - Number(BigInt.asUintN(32, counter));
    machine.blocks += blocks;
    machine.instructions += Number(BigInt.asUintN(32, counter >> 32n));
    if (2 * blocks > this.#slice)
      this.#slice = Math.min(2 * this.#slice, slices.longest);

    const bailOut = this.#bailOuts.settle(machine, slots);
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

  #hasRegionAt(address: number): boolean {
    if (this.#isEntry(address)) return true;

    const block = this.#program.blockAt(address);
    const isDue =
      block &&
      this.#history.visit(block) &&
      this.#host.table.length <= maxRegions;
    const region = isDue && this.#compile(address);
    if (!region) return false;

    this.#entries[this.#indexOf(address)] = this.#host.table.grow(1, region);
    return true;
  }

  #isEntry(address: number): boolean {
    return Boolean(this.#entries[this.#indexOf(address)]);
  }

  #indexOf(address: number): number {
    return (address - this.#codeRange.start) / 2;
  }

  /**
   * A function gets all of its blocks, and so does a case of a jump table, which older
   * regions did not know of. From elsewhere it is enough to get into another region.
   */
  #formRegion(address: number): Node[] {
    const { image, focus } = this.#machine;
    const { branch } = this.#previousBlock ?? {};
    const isWhole = branch === "CALL" || branch === "ICALL" || branch === "IND";

    const blockAt = (at: number): LoadedBlock | undefined => {
      const block = this.#program.blockAt(at);
      return block && focus?.includes(block) ? undefined : block;
    };
    const isCeded = (at: number): boolean => !isWhole && this.#isEntry(at);
    return formRegion(
      { image, history: this.#history, blockAt, isCeded },
      address,
    );
  }

  #compile(address: number): Translated | undefined {
    const { memory, focus } = this.#machine;
    const nodes = this.#formRegion(address);
    if (nodes.length === 0) return undefined;

    const blocks = nodes.map(({ block }) => block);
    const lengths = blocks.map(({ length }) => length);
    this.#history.noteRegion(blocks);
    this.#longestBlock = Math.max(this.#longestBlock, ...lengths);

    const { delegate } = this.#host;
    return this.#host.instantiate(
      translate(nodes, {
        memory,
        delegate,
        codeRange: this.#codeRange,
        bailOuts: this.#bailOuts,
        floatWatch: this.#floatWatch,
        guarded: focus?.accesses,
      }),
    );
  }
}
