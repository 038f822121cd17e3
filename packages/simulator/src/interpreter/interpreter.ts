/**
 * The reference engine. A block goes through the three steps of the execution
 * model: it is prepared, executed and committed. Nothing here is clever.
 */
import { blockKinds, type Effect, isIndirect } from "@linx/isa";
import { Pause } from "../execute/pause.ts";
import {
  executeSeparated,
  type GroupRunner,
  interpretGroups,
} from "../execute/separated.ts";
import { executeTileBlock } from "../execute/tiles/execute.ts";
import type { TileKernels } from "../execute/tiles/kernels.ts";
import type { Machine } from "../state/machine.ts";
import type { LoadedBlock, Program } from "../state/program.ts";
import { hasHandler } from "../state/system.ts";
import { Trap } from "../state/traps.ts";
import { enterCrossCall, leaveCrossCall } from "../system/cross-calls.ts";
import {
  checkEngineUse,
  raise,
  takesFixup,
  trapAfterCommit,
} from "../system/exceptions.ts";
import { resume } from "../system/resumption.ts";
import { atomically } from "../system/transactions.ts";
import { Trapped } from "../system/trapped.ts";
import { evaluate, type Scope } from "./evaluate.ts";
import { callIntrinsic } from "./intrinsics.ts";
import { runResumableGroups } from "./resumable-groups.ts";
import { ReferenceKernels } from "./tile-kernels.ts";

export class Interpreter {
  readonly #machine: Machine;
  readonly #program: Program;
  readonly #scope: Scope;
  /** The fast engine puts its own in these two. */
  runGroups: GroupRunner = interpretGroups;
  tileKernels: TileKernels;

  constructor(machine: Machine, program: Program) {
    this.#machine = machine;
    this.#program = program;
    this.#scope = scalarScope(machine);
    this.tileKernels = new ReferenceKernels(machine.memory.wasm.buffer);
  }

  /** Runs the block at the machine's `pc`, or the rest of it that `acre` has returned to. */
  step(): void {
    const machine = this.#machine;
    const { resumption } = machine.system;
    machine.system.resumption = undefined;

    try {
      const block = this.#start();
      const from = resumption ? resume(machine, block, resumption) : 0;
      machine.observer?.enterBlock(block);
      this.#execute(block, from);
      this.#commit(block);
    } catch (stop) {
      raise(machine, stop);
    }
  }

  prepare(block: LoadedBlock): void {
    const { address, branch, target, end, bindings } = block;
    this.#machine.barg = {
      address,
      next: BigInt(
        bindings.localReturn ?? (branch === "FALL" ? end : (target ?? end)),
      ),
      taken: branch !== "FALL" && branch !== "COND",
      block,
      instruction: address,
    };
  }

  /** Executes a prepared block from one of its steps on, and commits it. */
  finish(block: LoadedBlock, from: number): void {
    try {
      this.#execute(block, from);
      this.#commit(block);
    } catch (stop) {
      raise(this.#machine, stop);
    }
  }

  /** Goes on with the block that an observer has paused. */
  proceed(): void {
    const { barg } = this.#machine;
    const block = barg.block as LoadedBlock;
    const done = block.steps.filter((step) => step.address < barg.instruction);
    this.finish(block, done.length);
  }

  /** Fetches and prepares the next block, or the one that it calls if it is an XB. */
  #start(): LoadedBlock {
    const machine = this.#machine;
    const program = this.#program;
    const block = program.blockAt(Number(machine.pc));
    if (!block || (block.illegal && !block.header)) {
      const { previous } = machine;
      throw Trapped.lost(
        machine,
        previous === undefined ? undefined : program.blockAt(previous),
      );
    }

    this.#admit(block);
    return block.kind === blockKinds.XB
      ? this.#admit(enterCrossCall(machine, program, block))
      : block;
  }

  #admit(block: LoadedBlock): LoadedBlock {
    this.prepare(block);
    if (!block.illegal) return block;
    throw Trapped.illegal(this.#machine, block, block.illegal);
  }

  #execute(block: LoadedBlock, from: number): void {
    const machine = this.#machine;
    const { barg } = machine;
    try {
      checkEngineUse(machine, block);
      if (block.bindings.isAtomic)
        atomically(machine, block, () => this.#work(block, from));
      else this.#work(block, from);
    } catch (trap) {
      if (trap instanceof Pause)
        trap.isFinal =
          block.bindings.isAtomic || (!!block.body && !barg.groups);
      if (!(trap instanceof Trap)) throw trap;
      if (!takesFixup(machine, block, trap))
        throw Trapped.at(machine, block, barg.instruction, trap);
      machine.observer?.takeFixup();
      barg.next = BigInt(block.target as number);
      barg.taken = true;
    }
  }

  #work(block: LoadedBlock, from: number): void {
    const machine = this.#machine;
    if (block.kind.model === "lanes") {
      executeSeparated(machine, block, block.kind, this.#runnerOf(block));
    } else if (block.kind.model === "bodiless") {
      executeTileBlock(machine, this.#program, block, this.tileKernels);
    } else {
      for (const { address, effects } of block.steps.slice(from)) {
        machine.barg.instruction = address;
        machine.observer?.enterStep(address, effects);
        this.#perform(block, effects);
        machine.observer?.leaveStep();
      }
    }
  }

  /** Translated groups can be neither undone nor resumed. */
  #runnerOf({ bindings }: LoadedBlock): GroupRunner {
    const { system, barg } = this.#machine;
    if (bindings.isAtomic) return interpretGroups;
    const isResumable = hasHandler(system) || barg.group !== undefined;
    return isResumable ? runResumableGroups : this.runGroups;
  }

  /** Values first, then stores, then registers: no effect sees another's result. */
  #perform({ branch }: LoadedBlock, effects: readonly Effect[]): void {
    const { barg, memory, registers } = this.#machine;
    const scope = this.#scope;
    const values = effects.map((effect) => operandsOf(effect, scope));

    effects.forEach((effect, index) => {
      const [value, address] = values[index] as Operands;
      if (effect.op === "store") memory.store(address, effect.size, value);
    });
    effects.forEach((effect, index) => {
      const [value] = values[index] as Operands;
      if (effect.op === "write" && !registers.write(effect.to, value))
        throw outsideBody();
      // In a block that does not ask for them, these two are inert.
      if (effect.op === "setCondition" && branch === "COND")
        barg.taken = value !== 0n;
      if (effect.op === "setTarget" && isIndirect(branch)) barg.next = value;
    });
  }

  #commit(block: LoadedBlock): void {
    const machine = this.#machine;
    machine.pc = machine.barg.taken ? machine.barg.next : BigInt(block.end);
    machine.previous = block.address;
    machine.blocks += 1;
    machine.instructions += block.length;
    if (machine.blocks >= machine.reservationEnds)
      machine.memory.reservation = undefined;

    const { request } = machine.barg;
    request?.();
    leaveCrossCall(machine.system);
    machine.observer?.leaveBlock(block);
    // The manual's examples put the attribute on blocks with a request, which is then the one trap.
    if (block.bindings.trapsAfterCommit && !request)
      trapAfterCommit(machine, block);
  }
}

type Operands = readonly [value: bigint, address: bigint];

function operandsOf(effect: Effect, scope: Scope): Operands {
  switch (effect.op) {
    case "store":
      return [evaluate(effect.value, scope), evaluate(effect.address, scope)];
    case "write":
    case "setCondition":
    case "setTarget":
    case "perform":
      return [evaluate(effect.value, scope), 0n];
    case "refuse":
      throw new Trap(effect.rule, effect.reason);
    case "branch":
    case "reduce":
      throw outsideBody();
  }
}

function scalarScope(machine: Machine): Scope {
  const { memory, registers } = machine;
  return {
    float: machine.system.float,
    read(source) {
      if (source.file === "ggpr") return registers.ggpr(source.index);
      if (source.file === "queue")
        return registers.entry(source.queue, source.distance);
      throw outsideBody();
    },
    load: ({ size, signed }, address) => memory.load(address, size, signed),
    fromLane() {
      throw outsideBody();
    },
    intrinsic: (name, operands) => callIntrinsic(machine, name, operands),
  };
}

/** Met only where the rule against it has been allowed. */
function outsideBody(): Trap {
  return new Trap(
    "illegal-instruction",
    "this instruction has a meaning only in a separated body",
  );
}
