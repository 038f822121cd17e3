/** A loaded program, which its host runs a slice at a time and may read between slices. */
import type { Executable } from "@linx/elf";
import { ggpr } from "@linx/isa";
import type { Finding, Policy } from "@linx/validator";
import { broadcast, type Observer } from "./execute/observer.ts";
import { Pause } from "./execute/pause.ts";
import type { Screen } from "./execute/prefilter.ts";
import { type InBody, Interrupted } from "./execute/safepoints.ts";
import { Interpreter } from "./interpreter/interpreter.ts";
import { FastEngine } from "./jit/jit.ts";
import { Functions } from "./observe/stack/functions.ts";
import { type CallStack, unwind } from "./observe/stack/unwind.ts";
import type { Machine } from "./state/machine.ts";
import { type LoadedBlock, Program } from "./state/program.ts";
import { Exit, OutOfBlocks } from "./state/traps.ts";
import { takeInterrupt } from "./system/timers.ts";
import { describeAddress, Trapped } from "./system/trapped.ts";

export type Engine = "fast" | "reference";

export interface SessionOptions {
  /** While anything observes, every block in the machine's focus is interpreted. */
  readonly engine?: Engine;
  readonly maxBlocks?: number;
  /** Decides which illegal blocks trap. */
  readonly policy?: Policy;
  /** How often the fast engine interprets a block before it translates it. */
  readonly hotAfter?: number;
  /** How many instructions are kept once they have been read. */
  readonly capacity?: number;
}

/** Where a program stands. */
export interface Place {
  /** Absent where no block starts, and none led there. */
  readonly block?: LoadedBlock;
  /** The instruction that has yet to take effect, or the header. */
  readonly address: number;
  /** Whether all of the block has taken effect. */
  readonly isCommitted?: boolean;
}

export type Ending =
  | {
      readonly kind: "exit";
      readonly status: number;
      /** a0, if a called function returned. */
      readonly returned?: bigint;
    }
  | {
      readonly kind: "trap" | "limit" | "stopped";
      readonly finding: Finding<string>;
      readonly place: Place;
    };

/** Translating a region costs about as much as interpreting its blocks this often. */
const defaultHotAfter = 50;

export class Session {
  readonly executable: Executable;
  readonly machine: Machine;
  readonly program: Program;
  readonly functions: Functions;
  /** Once there is one, nothing more runs. */
  ending: Ending | undefined;
  /** What ended the last slice inside a block, if something did. */
  pause: Pause | undefined;

  readonly #interpreter: Interpreter;
  readonly #startFast: (() => FastEngine) | undefined;
  readonly #maxBlocks: number;
  readonly #returnAddress: bigint | undefined;
  readonly #observers = new Map<Observer, Screen | undefined>();
  /** Made at the first slice, when it is known whether anything observes. */
  #fast: FastEngine | undefined;

  /** The run ends on reaching `returnAddress`. */
  constructor(
    executable: Executable,
    machine: Machine,
    options: SessionOptions,
    returnAddress?: bigint,
  ) {
    const { engine, policy = {}, hotAfter = defaultHotAfter } = options;
    const program = new Program(machine.image, policy, options.capacity);
    const interpreter = new Interpreter(machine, program);

    this.executable = executable;
    this.machine = machine;
    this.program = program;
    this.functions = new Functions(executable, machine.image);
    this.#interpreter = interpreter;
    this.#startFast =
      engine === "reference"
        ? undefined
        : () => new FastEngine(machine, program, interpreter, hotAfter);
    this.#maxBlocks = options.maxBlocks ?? Infinity;
    this.#returnAddress = returnAddress;
  }

  /** Adds an observer, between slices. Gives the function that removes it. */
  watch(observer: Observer, screen?: Screen): () => void {
    this.#observers.set(observer, screen);
    return () => void this.#observers.delete(observer);
  }

  /** Runs exactly so many blocks, or to the end or a pause if that comes sooner. */
  advance(blocks: number): Ending | undefined {
    const { machine } = this;
    const observers = [...this.#observers.keys()];
    const screens = [...this.#observers.values()];
    machine.observer = observers.length > 0 ? broadcast(observers) : undefined;
    machine.memory.observer = machine.observer;
    machine.screen = screens.length === 1 ? screens[0] : undefined;
    this.#fast ??= this.#startFast?.();

    try {
      this.ending ??= this.#runUntil(machine.blocks + blocks);
    } catch (stop) {
      if (stop instanceof Pause) this.pause = stop;
      else this.ending = this.#endingOf(stop);
    } finally {
      // What the host reads from now on is no access of the program's.
      machine.memory.observer = undefined;
      if (machine.screen) machine.focus = undefined;
    }
    return this.ending;
  }

  finish(): Ending {
    return this.advance(Infinity) as Ending;
  }

  /** Between slices, before the next block or where the run has ended. */
  get place(): Place {
    const { ending } = this;
    return ending && ending.kind !== "exit" ? ending.place : this.#placeOf();
  }

  /** An observer gives the instruction that it was told of. */
  callStack(place: Place = this.place): CallStack {
    return unwind(this, place);
  }

  #runUntil(count: number): Ending | undefined {
    const { machine } = this;
    const limit = Math.min(count, this.#maxBlocks);

    while (machine.blocks < limit) {
      const before = machine.blocks;
      if (this.pause) this.#proceed(this.pause);
      else this.#runSome(limit - before);

      if (machine.pc === this.#returnAddress) {
        const returned = machine.registers.ggpr(ggpr.a0);
        return { kind: "exit", status: 0, returned };
      }
      if (machine.pulse?.betweenBlocks(machine.blocks - before))
        return this.#interrupted();
    }

    return machine.blocks >= this.#maxBlocks
      ? this.#atLimit(`stopped after ${machine.blocks} blocks`)
      : undefined;
  }

  #runSome(limit: number): void {
    const { machine } = this;
    takeInterrupt(machine);

    if (machine.screen) machine.focus = machine.screen.focus;
    const isAllObserved = machine.observer && !machine.focus;
    if (this.#fast && !isAllObserved) this.#fast.advance(limit);
    else this.#interpreter.step();
  }

  #proceed({ isFinal }: Pause): void {
    if (isFinal) throw new Error("the run cannot go on from this pause");
    this.pause = undefined;
    this.#interpreter.proceed();
  }

  #endingOf(stop: unknown): Ending {
    if (stop instanceof Exit) return { kind: "exit", status: stop.status };
    if (stop instanceof Interrupted) return this.#interrupted(stop.inBody);
    if (stop instanceof Trapped) {
      const { finding, block } = stop;
      const [[address]] = finding.marks;
      return { kind: "trap", finding, place: this.#placeOf(block, address) };
    }
    if (!(stop instanceof OutOfBlocks)) throw stop;
    return this.#atLimit(
      `stopped a group after ${this.machine.groupLimit} instructions of its body`,
    );
  }

  /** `pc` stays at a block until it commits. Where it leads nowhere, the last block is the place. */
  #placeOf(running?: LoadedBlock, address?: number): Place {
    const { pc, previous } = this.machine;
    const found = this.program.blockAt(Number(pc));
    const next = found?.illegal && !found.header ? undefined : found;
    if (next && (!running || running.address === next.address))
      return { block: running ?? next, address: address ?? next.address };
    if (previous === undefined) return { address: Number(pc) };

    const block = this.program.blockAt(previous);
    return { block, address: previous, isCommitted: true };
  }

  #atLimit(message: string): Ending {
    const finding = this.#halt("max-blocks", message);
    return { kind: "limit", finding, place: this.#placeOf() };
  }

  #interrupted(inBody?: InBody): Ending {
    const message = `interrupted after ${this.machine.blocks} blocks`;
    const finding = this.#halt("interrupted", message, inBody);
    const place = this.#placeOf(undefined, inBody?.address);
    return { kind: "stopped", finding, place };
  }

  #halt(code: string, message: string, inBody?: InBody): Finding<string> {
    const { machine } = this;
    const address = inBody?.address ?? Number(BigInt.asUintN(64, machine.pc));
    const group = inBody ? `, in group ${inBody.group}` : "";
    const notes = [
      `the program was at ${describeAddress(machine, address)}${group}`,
    ];
    return { code, message, marks: [[address]], notes };
  }
}
