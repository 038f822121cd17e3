/**
 * Lowers one instruction of a scalar block.
 *
 * Only the ordinary case is translated. An access that is outside the window,
 * misaligned or at a device bails out before its instruction has had any effect,
 * and the interpreter takes the instruction from the top. So traps are found and
 * worded in one place, and the engines cannot differ on them.
 */
import type { Effect, Load, Source } from "@linx/isa";
import type { AddressRange, Memory } from "../../memory.ts";
import type { Focus } from "../../pause.ts";
import { type Delegate, type Leaves, Lowering } from "../lower.ts";
import { type FunctionWriter, loadOpcode, op, storeOpcode } from "../wasm.ts";
import type { ScalarState } from "./state.ts";
import { type FloatWatch, watchedFloats } from "./watched-floats.ts";

export interface Surroundings {
  readonly memory: Memory;
  readonly delegate: Delegate;
  readonly codeRange: AddressRange;
  /** Absent where the program cannot tell whether CSTATE is heeded. */
  readonly floatWatch: FloatWatch | undefined;
  /** Accesses that bail out too, so that an observer hears of them. */
  readonly guarded: Focus["accesses"] | undefined;
}

/** What differs from one instruction to the next. */
export interface Site {
  readonly bailOut: () => void;
  /** Takes the local that holds the value of a setc instruction. */
  readonly setArgument: (effect: Effect, value: number) => void;
}

export class InstructionLowering implements Leaves {
  readonly float: Leaves["float"];
  readonly #code: FunctionWriter;
  readonly #state: ScalarState;
  readonly #memory: Memory;
  readonly #guarded: Surroundings["guarded"];
  readonly #values: Lowering;
  #bailOut = (): void => {};

  constructor(
    code: FunctionWriter,
    state: ScalarState,
    { memory, delegate, floatWatch, guarded }: Surroundings,
  ) {
    this.#code = code;
    this.#state = state;
    this.#memory = memory;
    this.#guarded = guarded;
    this.#values = new Lowering(code, this, delegate);
    this.float = floatWatch && watchedFloats(code, delegate, floatWatch);
  }

  lower(effects: readonly Effect[], { bailOut, setArgument }: Site): void {
    const { freelyWritable, bias } = this.#memory;
    this.#bailOut = bailOut;
    this.#values.reset();

    const values = effects.map((effect) =>
      "value" in effect ? this.#values.local(effect.value) : 0,
    );
    const offsets = effects.map((effect) =>
      effect.op === "store"
        ? this.#offsetFor(
            "store",
            this.#values.local(effect.address),
            effect.size,
          )
        : 0,
    );

    effects.forEach((effect, index) => {
      const value = values[index] as number;
      if (effect.op === "store") {
        this.#code
          .get(offsets[index] as number)
          .emit(op.wrap)
          .get(value);
        this.#code.access(
          storeOpcode(effect.size),
          freelyWritable.start + bias,
        );
      } else if (effect.op !== "write") {
        setArgument(effect, value);
      } else if (effect.to.file === "ggpr") {
        this.#state.writeGgpr(effect.to.index, value);
      } else if (effect.to.file === "queue") {
        this.#state.push(effect.to.queue, value);
      }
    });
  }

  read(source: Source): void {
    if (source.file === "queue")
      this.#state.readEntry(source.queue, source.distance);
    if (source.file === "ggpr") this.#state.readGgpr(source.index);
  }

  load({ size, signed }: Load, address: number): void {
    const { window, bias } = this.#memory;
    this.#code.get(this.#offsetFor("load", address, size)).emit(op.wrap);
    this.#code.access(loadOpcode(size, signed), window.start + bias);
  }

  misaligned(): void {
    this.#bailOut();
  }

  fromLane(): void {
    throw new Error("a scalar block has no lanes");
  }

  /** One unsigned comparison checks both ends of a range. */
  #offsetFor(access: "load" | "store", address: number, size: number): number {
    for (const { start, end } of this.#guarded?.[access] ?? []) {
      const first = start - size + 1;
      this.#code.get(address).i64(-first).emit(op.add);
      this.#code
        .i64(end - first)
        .emit(op.ltU)
        .when(this.#bailOut);
    }

    const { window, freelyWritable } = this.#memory;
    const { start, end } = access === "load" ? window : freelyWritable;
    const offset = this.#values.temporary();
    this.#code.get(address).i64(-start).emit(op.add).tee(offset);
    this.#code
      .i64(end - start - size)
      .emit(op.gtU)
      .when(this.#bailOut);
    return offset;
  }
}
