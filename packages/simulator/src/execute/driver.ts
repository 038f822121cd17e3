/**
 * The execution model: each block is prepared, executed and committed.
 *
 *     prepare   fetch the block, check that it is legal, and set up BARG
 *     execute   the engine runs its instructions, its groups or its tile operation
 *     commit    count it, and go to the block that BARG names
 *
 * A trap in the middle goes to the block's fixup, to a handler, or out of the run.
 */

import { blockKinds } from "@linx/isa";
import type { Launch } from "../state/launch.ts";
import { numberOf } from "../state/numbers.ts";
import type { LoadedBlock } from "../state/program.ts";
import { Trap } from "../state/traps.ts";
import { enterCrossCall, leaveCrossCall } from "../system/cross-calls.ts";
import {
  checkUnitEnabled,
  raise,
  takesFixup,
  trapAfterCommit,
} from "../system/exceptions.ts";
import { resume } from "../system/handlers.ts";
import { takeInterrupt } from "../system/timers.ts";
import { atomically } from "../system/transactions.ts";
import { Trapped } from "../system/trapped.ts";
import type { Engine, RunContext, UnfinishedBlock } from "./engine.ts";
import { Pause } from "./observer.ts";
import { bindLaunch, executeLaunch } from "./separated.ts";

export class Driver {
  readonly #context: RunContext;
  readonly #engine: Engine;
  /** That of the running separated block, kept so that it can go on after a pause. */
  #launch: Launch | undefined;

  constructor(context: RunContext, engine: Engine) {
    this.#context = context;
    this.#engine = engine;
  }

  /** Runs at least one block, and at most `limit`. */
  advance(limit: number): void {
    const { machine, observers } = this.#context;
    if (takeInterrupt(machine)) observers.notify?.takeInterrupt();

    const before = machine.blocks;
    const unfinished = observers.focus && this.#engine.runAhead?.(limit);
    if (unfinished) this.#takeOver(unfinished);
    else if (machine.blocks === before) this.#runBlock();
  }

  /** Finishes the block in which an observer has paused the run. */
  continuePaused(): void {
    const { barg } = this.#context.machine;
    const block = barg.block as LoadedBlock;
    const done = block.steps.filter((step) => step.address < barg.instruction);
    this.#finish(block, done.length);
  }

  endSlice(): void {
    this.#engine.reportCounts?.();
  }

  /** Runs the block at `pc`, or the rest of it if `acre` has returned into it. */
  #runBlock(): void {
    const { machine, program, observers } = this.#context;
    const { resumption } = machine.system;
    machine.system.resumption = undefined;

    let block: LoadedBlock;
    let from = 0;
    try {
      block = this.#prepare(this.#fetch());
      if (block.kind === blockKinds.XB)
        block = this.#prepare(enterCrossCall(machine, program, block));
      if (resumption) from = resume(machine, block, resumption);
    } catch (stop) {
      this.#raise(stop);
      return;
    }
    observers.notify?.enterBlock(block);
    this.#finish(block, from);
  }

  #takeOver({ block, step, argument, launch }: UnfinishedBlock): void {
    this.#prepare(block);
    this.#launch = launch;
    const { barg } = this.#context.machine;
    if (argument !== undefined) {
      if (block.branch === "COND") barg.taken = argument !== 0n;
      else barg.next = argument;
    }
    this.#context.observers.notify?.takeOver(block, step);
    this.#finish(block, step);
  }

  #finish(block: LoadedBlock, from: number): void {
    try {
      this.#execute(block, from);
      this.#commit(block);
    } catch (stop) {
      this.#raise(stop);
    }
  }

  #fetch(): LoadedBlock {
    const { machine, program } = this.#context;
    const block = program.blockAt(numberOf(machine.pc));
    if (block && (block.header || !block.illegal)) return block;
    throw Trapped.lost(machine, program.blockAt(machine.previous));
  }

  #prepare(block: LoadedBlock): LoadedBlock {
    const { machine } = this.#context;
    const { address, branch, defaultNext, illegal } = block;
    machine.barg = {
      address,
      next: defaultNext,
      taken: branch !== "FALL" && branch !== "COND",
      block,
      instruction: address,
    };
    this.#launch = undefined;

    if (illegal) throw Trapped.illegal(machine, block, illegal);
    return block;
  }

  #execute(block: LoadedBlock, from: number): void {
    const { machine, observers } = this.#context;
    const { barg } = machine;
    const { isAtomic } = block.bindings;
    try {
      checkUnitEnabled(machine, block);
      if (isAtomic) atomically(machine, block, () => this.#work(block, from));
      else this.#work(block, from);
    } catch (stop) {
      if (stop instanceof Pause) stop.isFinal = isAtomic;
      if (!(stop instanceof Trap)) throw stop;
      if (!takesFixup(machine, block, stop))
        throw Trapped.at(machine, block, barg.instruction, stop);

      observers.notify?.takeFixup();
      barg.next = BigInt(block.target as number);
      barg.taken = true;
    }
  }

  #work(block: LoadedBlock, from: number): void {
    const context = this.#context;
    const engine = this.#engine;
    if (block.kind.model === "lanes") {
      this.#launch ??= bindLaunch(context, block, block.kind);
      executeLaunch(context, this.#launch, engine);
    } else if (block.kind.model === "bodiless") {
      engine.runTileBlock(block);
    } else {
      engine.runSteps(block, from);
    }
  }

  #commit(block: LoadedBlock): void {
    const { machine, observers } = this.#context;
    const { taken, next, request } = machine.barg;
    machine.pc = taken ? next : block.fallThrough;
    machine.previous = block.address;
    machine.blocks += 1;
    machine.instructions += block.length;
    if (machine.blocks >= machine.reservationEnds)
      machine.memory.reservation = undefined;

    request?.();
    leaveCrossCall(machine.system);
    observers.notify?.leaveBlock(block);

    // The manual's examples put `trap` on blocks with `acrc`, and there only the call is taken.
    if (block.bindings.trapsAfterCommit && !request) {
      const finding = trapAfterCommit(machine, block);
      observers.notify?.takeException(finding);
    }
  }

  /** Enters the handler of a trap. Anything else, and a trap that has none, is thrown on. */
  #raise(stop: unknown): void {
    const finding = raise(this.#context.machine, stop);
    this.#context.observers.notify?.takeException(finding);
  }
}
