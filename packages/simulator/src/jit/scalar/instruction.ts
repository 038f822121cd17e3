/**
 * Lowers one instruction of a scalar block. An access that is misaligned, or not to plain memory,
 * takes a side exit before the instruction has had any effect, and the interpreter runs the
 * instruction from its start.
 */
import { type Effect, type Load, type Source, writesSp } from "@linx/isa";
import type { JitContext } from "../host.ts";
import { type Leaves, Lowering } from "../lower.ts";
import type { FunctionWriter } from "../wasm.ts";
import { Accesses } from "./accesses.ts";
import { floatsWithFlags } from "./float-flags.ts";
import type { ScalarState } from "./state.ts";

export class InstructionLowering implements Leaves {
  readonly float: Leaves["float"];
  readonly #state: ScalarState;
  readonly #accesses: Accesses;
  readonly #values: Lowering;
  #sideExit = (): void => {};

  constructor(code: FunctionWriter, state: ScalarState, context: JitContext) {
    const { floatFlags, host } = context;
    const { addHelper } = host;
    this.#state = state;
    this.#accesses = new Accesses(code, state, context, () => this.#sideExit());
    this.#values = new Lowering(code, this, addHelper);
    this.float = floatFlags && floatsWithFlags(code, addHelper, floatFlags);
  }

  /** As the interpreter does: all values, then the stores, then the registers. `setArgument` takes the local with the value of a setc. */
  lower(
    effects: readonly Effect[],
    sideExit: () => void,
    setArgument: (effect: Effect, value: number) => void,
  ): void {
    const state = this.#state;
    const values = this.#values;
    this.#sideExit = sideExit;
    values.reset();

    if (effects.length > 1) this.#accesses.checkTogether(effects);
    for (const effect of effects) {
      if ("value" in effect) values.local(effect.value);
      if (effect.op === "store")
        this.#accesses.check(effect, values.local(effect.address));
      if (effect.op === "write" && writesSp(effect))
        this.#accesses.checkStack(effect.value, values.local(effect.value));
    }

    for (const effect of effects) {
      if (effect.op !== "store") continue;
      const address = values.local(effect.address);
      this.#accesses.store(effect, address, values.local(effect.value));
    }

    const before = state.bounds;
    for (const effect of effects) {
      if (effect.op === "setCondition" || effect.op === "setTarget")
        setArgument(effect, values.local(effect.value));
      if (effect.op !== "write") continue;

      const { to, value } = effect;
      if (to.file === "queue") state.push(to.queue, values.local(value));
      if (to.file !== "ggpr") continue;
      state.writeGgpr(to.index, values.local(value));
      const passed = before.inheritedBy(value);
      state.bounds = state.bounds.afterWrite(to.index, passed);
    }
  }

  read(source: Source): void {
    if (source.file === "queue")
      this.#state.readEntry(source.queue, source.distance);
    if (source.file === "ggpr") this.#state.readGgpr(source.index);
  }

  load(node: Load, address: number): void {
    this.#accesses.check(node, address);
    this.#accesses.load(node, address);
  }

  misaligned(): void {
    this.#sideExit();
  }

  fromLane(): void {
    throw new Error("a scalar block has no lanes");
  }
}
