/** A loaded program, which its host runs a slice at a time and may read between slices. */
import type { Finding, Image } from "@linx/blocks";
import type { Executable } from "@linx/elf";
import { ggpr } from "@linx/isa";
import type { Policy } from "@linx/validator";
import { Driver } from "./execute/driver.ts";
import type { Ending, ProgramPoint } from "./execute/ending.ts";
import type { Engine, RunContext } from "./execute/engine.ts";
import { LaunchDivider } from "./execute/launch-divider.ts";
import { type Observer, Observers, Pause } from "./execute/observer.ts";
import {
  type BodyPosition,
  Interrupted,
  type Poll,
  Safepoints,
} from "./execute/safepoints.ts";
import { Interpreter } from "./interpreter/interpreter.ts";
import { Jit } from "./jit/jit.ts";
import { constructorsOf } from "./linux/constructors.ts";
import {
  type Call,
  enterCall,
  fill,
  LoadError,
  type LoadOptions,
  load,
  returnAddress,
} from "./linux/loader.ts";
import type { Process } from "./linux/process.ts";
import type { UnwrittenMemory } from "./observe/sanitizer/memory/unwritten-memory.ts";
import {
  type SanitizerOptions,
  sanitizerFor,
} from "./observe/sanitizer/setup.ts";
import { Functions } from "./observe/stack/functions.ts";
import { type CallStack, unwind } from "./observe/stack/unwind.ts";
import { defaultLineBytes } from "./state/body-counts.ts";
import type { Schedule } from "./state/grid.ts";
import type { Machine } from "./state/machine.ts";
import { type LoadedBlock, Program } from "./state/program.ts";
import { Exit, GroupLimitReached } from "./state/traps.ts";
import { WorkLimitReached, workLeft, workLimitFor } from "./state/work.ts";
import { describeAddress, Trapped } from "./system/trapped.ts";

/** The names that users know: `fast` is the JIT, and `reference` the interpreter. */
export type EngineName = "fast" | "reference";

export interface SimulateOptions extends LoadOptions {
  readonly engine?: EngineName;
  readonly schedule?: Schedule;
  readonly maxBlocks?: number;
  /** Decides which illegal blocks trap. */
  readonly policy?: Policy;
  /** How often the JIT interprets a block before it translates it. */
  readonly hotAfter?: number;
  /** How many decoded instructions are cached. */
  readonly capacity?: number;
  /** The size of a line of memory, for counting requests. */
  readonly lineBytes?: number;
  readonly sanitizer?: SanitizerOptions;
}

/** So that a small limit on blocks still lets an ordinary body run to its end. */
const minGroupLimit = 1_000_000;

export class Session {
  readonly process: Process;
  readonly machine: Machine;
  readonly program: Program;
  readonly functions: Functions;
  readonly schedule: Schedule;
  readonly lineBytes: number;
  readonly divider = new LaunchDivider();
  /** Once there is one, nothing more runs. */
  ending: Ending | undefined;
  /** What ended the last slice inside a block, if something did. */
  pause: Pause | undefined;

  readonly #options: SimulateOptions;
  readonly #context: RunContext;
  readonly #unwritten: UnwrittenMemory | undefined;
  /** Made at the first slice, since the JIT must know whether anything observes the run. */
  #driver: Driver | undefined;

  constructor(executable: Executable, image: Image, options: SimulateOptions) {
    const process = load(executable, image, options);
    const { machine } = process;
    const { policy = {}, schedule = "forward", maxBlocks = Infinity } = options;
    this.process = process;
    this.machine = machine;
    this.program = new Program(machine.image, policy, options.capacity);
    this.functions = new Functions(executable, machine.image);
    this.schedule = schedule;
    this.lineBytes = options.lineBytes ?? defaultLineBytes;
    this.#options = options;
    this.#context = {
      machine,
      program: this.program,
      process,
      observers: new Observers(),
      safepoints: new Safepoints(),
      divider: this.divider,
      schedule,
      groupLimit: Math.max(maxBlocks, minGroupLimit),
      workLimit: workLimitFor(maxBlocks),
      lineBytes: this.lineBytes,
    };

    const { call, patches } = options;
    if (call) this.#construct(constructorsOf(executable, machine.memory), call);
    if (options.sanitizer) {
      const subject = { process, symbols: executable.symbols, call, patches };
      const { observers, unwritten } = sanitizerFor(subject, options.sanitizer);
      for (const observer of observers) this.watch(observer);
      this.#unwritten = unwritten;
    }
  }

  /** The lowest of these bytes that nothing has written. Only the sanitizer knows, and only of its `arrays`. */
  firstUnwritten(address: number, size: number): number | undefined {
    return this.#unwritten?.firstUnwritten(address, size);
  }

  /** Adds an observer, between slices. Returns the function that removes it. */
  watch(observer: Observer): () => void {
    return this.#context.observers.add(observer);
  }

  /** Has `poll` called at safepoints, in place of any earlier one. */
  pollWith(poll: Poll): void {
    this.#context.safepoints.poll = poll;
  }

  /** Runs exactly so many blocks, or to the end or a pause if that comes sooner. */
  advance(blocks: number): Ending | undefined {
    const { machine } = this;
    machine.memory.observer = this.#context.observers.notify;

    try {
      this.ending ??= this.#runUntil(machine.blocks + blocks);
    } catch (stop) {
      if (stop instanceof Pause) this.pause = stop;
      else this.ending = this.#endingOf(stop);
    } finally {
      // Between slices, what the host reads is not the program's doing.
      machine.memory.observer = undefined;
      this.#driver?.endSlice();
    }
    return this.ending;
  }

  finish(): Ending {
    return this.advance(Infinity) as Ending;
  }

  /** Between slices, before the next block or where the run has ended. */
  get place(): ProgramPoint {
    const { ending } = this;
    return ending && ending.kind !== "exit" ? ending.place : this.#placeOf();
  }

  /** During an event, pass the position of that event. */
  callStack(place: ProgramPoint = this.place): CallStack {
    return unwind(this, place);
  }

  /**
   * Constructors run as part of loading, so counts, observers and the host's data all start with the
   * call. One that does not return ends the session.
   */
  #construct(constructors: readonly number[], call: Call): void {
    if (constructors.length === 0) return;

    const { machine } = this;
    this.#driver = new Driver(this.#context, new Interpreter(this.#context));
    for (const address of constructors) {
      enterCall(machine, { address, arguments: [0n, 0n, 0n] });
      const ending = this.finish();
      if (ending.kind !== "exit" || ending.returned === undefined) return;
      this.ending = undefined;
    }

    this.#driver = undefined;
    machine.blocks = 0;
    machine.instructions = 0;
    machine.extraWork = 0;
    machine.previous = undefined;
    fill(machine.memory, this.#options.patches ?? []);
    enterCall(machine, call);
  }

  #runUntil(count: number): Ending | undefined {
    const { machine, safepoints } = this.#context;
    const { maxBlocks = Infinity, call } = this.#options;
    const endOfCall = call && returnAddress(machine.memory);
    const limit = Math.min(count, maxBlocks);
    this.#driver ??= new Driver(this.#context, this.#newEngine());

    while (machine.blocks < limit) {
      const { pause } = this;
      if (pause?.isFinal)
        throw new Error("the run cannot go on from this pause");
      this.pause = undefined;
      if (!pause && workLeft(this.#context) <= 0) throw new WorkLimitReached();

      const before = machine.blocks;
      if (pause) this.#driver.continuePaused();
      else this.#driver.advance(limit - before);

      if (machine.pc === endOfCall) {
        const returned = machine.registers.ggpr(ggpr.a0);
        return { kind: "exit", status: 0, returned };
      }
      safepoints.betweenBlocks(machine.blocks - before);
    }

    if (machine.blocks < maxBlocks) return undefined;
    return this.#halt("limit", `stopped after ${machine.blocks} blocks`);
  }

  #newEngine(): Engine {
    const { engine, hotAfter } = this.#options;
    return engine === "reference"
      ? new Interpreter(this.#context)
      : new Jit(this.#context, hotAfter);
  }

  #endingOf(stop: unknown): Ending {
    const { machine, groupLimit, workLimit } = this.#context;
    if (stop instanceof Exit) return { kind: "exit", status: stop.status };
    if (stop instanceof Interrupted) {
      const message = `interrupted after ${machine.blocks} blocks`;
      return this.#halt("stopped", message, stop.inBody);
    }
    if (stop instanceof Trapped) {
      const { finding, block } = this.#explainedIfAllowed(stop);
      const [[address]] = finding.marks;
      return { kind: "trap", finding, place: this.#placeOf(block, address) };
    }
    if (stop instanceof WorkLimitReached) {
      const message = `stopped after ${machine.blocks} blocks, as the run needs more work than the ${workLimit} instructions that its limit allows`;
      return this.#halt("limit", message);
    }
    if (!(stop instanceof GroupLimitReached)) throw stop;
    const message = `stopped a group after ${groupLimit} instructions of its body`;
    return this.#halt("limit", message);
  }

  /** A trap that is allowed, and happens all the same, has no defined way on. */
  #explainedIfAllowed(trapped: Trapped): Trapped {
    const { finding } = trapped;
    if (!this.program.isAllowed(finding as Finding)) return trapped;
    return trapped.noting(
      `${finding.code} cannot be allowed here: hardware has no defined way to go on`,
    );
  }

  /** `pc` names a block until it commits. If no block starts at `pc`, the position is the end of the last one. */
  #placeOf(running?: LoadedBlock, address?: number): ProgramPoint {
    const { pc, previous } = this.machine;
    const found = this.program.blockAt(Number(pc));
    const next = found?.illegal && !found.header ? undefined : found;
    if (next && (!running || running.address === next.address))
      return { block: running ?? next, address: address ?? next.address };
    if (previous === undefined) return { address: Number(pc) };

    const block = this.program.blockAt(previous);
    return { block, address: previous, isCommitted: true };
  }

  #halt(
    kind: "limit" | "stopped",
    message: string,
    inBody?: BodyPosition,
  ): Ending {
    const { machine } = this;
    const address = inBody?.address ?? Number(BigInt.asUintN(64, machine.pc));
    const group = inBody ? `, in group ${inBody.group}` : "";
    const notes = [
      `the program was at ${describeAddress(machine, address)}${group}`,
    ];
    const code = kind === "limit" ? "max-blocks" : "interrupted";
    return {
      kind,
      finding: { code, message, marks: [[address]], notes },
      place: this.#placeOf(undefined, inBody?.address),
    };
  }
}

/** Why the program could not be started. */
interface NotStarted {
  readonly error: string;
}

/** Loads the program, and runs none of it. */
export function startSession(
  executable: Executable,
  image: Image,
  options: SimulateOptions,
): Session | NotStarted {
  try {
    return new Session(executable, image, options);
  } catch (error) {
    if (error instanceof LoadError) return { error: error.message };
    throw error;
  }
}

/** How the run ended, and the machine as it was then. */
export function simulate(
  executable: Executable,
  image: Image,
  options: SimulateOptions,
): { readonly ending: Ending; readonly machine: Machine } | NotStarted {
  const session = startSession(executable, image, options);
  if ("error" in session) return session;
  return { ending: session.finish(), machine: session.machine };
}
