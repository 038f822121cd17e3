/**
 * The `reference` engine: it evaluates the meaning of each instruction in BigInt. It is the oracle
 * for the JIT, so it takes no fast path.
 */
import { type Effect, isIndirect, writesSp } from "@linx/isa";
import type { Engine, RunContext } from "../execute/engine.ts";
import { type TileBlocks, tileBlocksOf } from "../execute/tiles/tile-block.ts";
import { checkStack } from "../linux/stack.ts";
import type { Launch } from "../state/launch.ts";
import type { LoadedBlock } from "../state/program.ts";
import { Trap } from "../state/traps.ts";
import { evaluate, type Scope } from "./evaluate.ts";
import { GroupSequence } from "./group-sequence.ts";
import { callIntrinsic } from "./intrinsics.ts";
import { InterpretedKernels } from "./tile-kernels.ts";

/** Told where each scalar load and store goes, for the JIT's profile. */
type OnAccess = (address: bigint) => void;

export class Interpreter implements Engine {
  readonly #tileBlocks: TileBlocks;
  readonly #context: RunContext;
  readonly #scope: Scope;
  readonly #onAccess: OnAccess | undefined;
  #groups: GroupSequence | undefined;

  constructor(context: RunContext, onAccess?: OnAccess) {
    const { buffer } = context.machine.memory.wasm;
    this.#tileBlocks = tileBlocksOf(context, new InterpretedKernels(buffer));
    this.#context = context;
    this.#onAccess = onAccess;
    this.#scope = scalarScope(context, onAccess);
  }

  runSteps(block: LoadedBlock, from: number): void {
    const { machine, observers } = this.#context;
    for (const { address, effects } of block.steps.slice(from)) {
      machine.barg.instruction = address;
      observers.notify?.enterStep(address, effects);
      this.#perform(block, effects);
      observers.notify?.leaveStep();
    }
  }

  runTileBlock(block: LoadedBlock): void {
    this.#tileBlocks(block).execute();
  }

  runGroups(launch: Launch): number {
    if (this.#groups?.launch !== launch)
      this.#groups = new GroupSequence(this.#context, launch);
    return this.#groups.run();
  }

  /** Whether it has started on this launch, and so must be the one to finish it. */
  hasBegun(launch: Launch): boolean {
    return this.#groups?.launch === launch;
  }

  /** Computes all values, then makes the stores, then writes the registers, so no effect sees another's result. */
  #perform({ branch }: LoadedBlock, effects: readonly Effect[]): void {
    const { barg, memory, registers } = this.#context.machine;
    const scope = this.#scope;
    const values = effects.map((effect) => operandsOf(effect, scope));

    const ofSp = effects.findIndex(writesSp);
    if (ofSp >= 0)
      checkStack(this.#context.process, (values[ofSp] as Operands)[0]);

    effects.forEach((effect, index) => {
      const [value, address] = values[index] as Operands;
      if (effect.op !== "store") return;
      this.#onAccess?.(address);
      memory.store(address, effect.size, value);
    });
    effects.forEach((effect, index) => {
      const [value] = values[index] as Operands;
      if (effect.op === "write" && !registers.write(effect.to, value))
        throw outsideBody();
      // These two have no effect in a block whose branch does not use them.
      if (effect.op === "setCondition" && branch === "COND")
        barg.taken = value !== 0n;
      if (effect.op === "setTarget" && isIndirect(branch)) barg.next = value;
    });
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

function scalarScope(context: RunContext, onAccess?: OnAccess): Scope {
  const { memory, registers, system } = context.machine;
  return {
    float: system.float,
    read(source) {
      if (source.file === "ggpr") return registers.ggpr(source.index);
      if (source.file === "queue")
        return registers.entry(source.queue, source.distance);
      throw outsideBody();
    },
    load({ size, signed }, address) {
      onAccess?.(address);
      return memory.load(address, size, signed);
    },
    fromLane() {
      throw outsideBody();
    },
    intrinsic: (name, operands) => callIntrinsic(context, name, operands),
  };
}

/** Reached only if the user has allowed the rule against it. */
function outsideBody(): Trap {
  return new Trap(
    "illegal-instruction",
    "this instruction has a meaning only in a separated body",
  );
}
