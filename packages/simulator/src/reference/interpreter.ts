/**
 * The reference engine. A block goes through the three steps of the execution
 * model: it is prepared, executed and committed. Nothing here is clever.
 */
import { type Effect, isIndirect } from "@linx/isa";
import type { Machine } from "../machine.ts";
import type { LoadedBlock, Program } from "../program.ts";
import { Trap, unsupported } from "../stops.ts";
import { executeTileBlock } from "../tiles/execute.ts";
import type { TileKernels } from "../tiles/kernels.ts";
import { Trapped } from "../trapped.ts";
import { evaluate, type Scope } from "./evaluate.ts";
import { callIntrinsic } from "./intrinsics.ts";
import {
  executeSeparated,
  type GroupRunner,
  interpretGroups,
} from "./separated.ts";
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

  /** Runs the block at the machine's `pc`. */
  step(): void {
    const block = this.#fetch();
    this.#machine.observer?.enterBlock(block);
    this.prepare(block);
    this.finish(block, 0);
  }

  prepare(block: LoadedBlock): void {
    const { branch, target, end, bindings } = block;
    this.#machine.barg = {
      address: block.address,
      next: BigInt(
        bindings.localReturn ?? (branch === "FALL" ? end : (target ?? end)),
      ),
      taken: branch !== "FALL" && branch !== "COND",
    };
  }

  /** Executes a prepared block from one of its steps on, and commits it. */
  finish(block: LoadedBlock, from: number): void {
    this.#execute(block, from);
    this.#commit(block);
  }

  #fetch(): LoadedBlock {
    const machine = this.#machine;
    const block = this.#program.blockAt(Number(machine.pc));
    if (block && !block.illegal) return block;
    if (block?.header && block.illegal)
      throw Trapped.illegal(machine, block, block.illegal);

    const { previous } = machine;
    throw Trapped.lost(
      machine,
      previous === undefined ? undefined : this.#program.blockAt(previous),
    );
  }

  #execute(block: LoadedBlock, from: number): void {
    const machine = this.#machine;
    let address = block.address;
    try {
      refuseUnbuilt(block);
      if (block.kind.model === "lanes") {
        executeSeparated(machine, block, block.kind, this.runGroups);
        return;
      }
      if (block.kind.model === "bodiless") {
        executeTileBlock(machine, this.#program, block, this.tileKernels);
        return;
      }
      for (const step of block.steps.slice(from)) {
        address = step.address;
        machine.observer?.enterStep(address, step.effects);
        this.#perform(block, step.effects);
        machine.observer?.leaveStep();
      }
    } catch (trap) {
      if (!(trap instanceof Trap)) throw trap;
      if (
        !trap.allowsFixup ||
        block.branch !== "FALL" ||
        block.target === undefined
      ) {
        throw Trapped.at(machine, block, address, trap);
      }
      machine.barg.next = BigInt(block.target);
      machine.barg.taken = true;
    }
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

function refuseUnbuilt(block: LoadedBlock): void {
  if (block.bindings.trapsAfterCommit)
    throw unsupported("the `trap` attribute");
}
