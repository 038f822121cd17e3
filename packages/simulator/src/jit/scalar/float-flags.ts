/**
 * Floating point for a program that may read its flags or set a rounding mode.
 *
 * WebAssembly rounds to nearest even and has no flags. But flags are sticky, and most programs
 * soon set the inexact one. From then on, in the default mode, an operation such as 1.0 / 3.0
 * changes nothing in CSTATE, and the native result stands. A guard sends every other case, such as
 * an infinite or tiny result, to the interpreter's exact arithmetic.
 */
import {
  type Convert,
  type Expression,
  type Float,
  roundingModeOf,
} from "@linx/isa";
import { flag } from "@linx/numerics";
import {
  convert,
  floatOperation,
  isComparing,
} from "../../interpreter/floats.ts";
import type { Machine } from "../../state/machine.ts";
import type { FloatState } from "../../state/system.ts";
import { mayRaiseFlags, raisesNoFlags } from "../float-hazards.ts";
import { exchange } from "../layout.ts";
import {
  type AddHelper,
  type Helper,
  type Leaves,
  Lowering,
} from "../lower.ts";
import { type FunctionWriter, type Label, op, types } from "../wasm.ts";

/** The machine's state, and the slot that tells translated code of it. */
export class FloatFlags {
  readonly #state: FloatState;
  readonly #slots: BigInt64Array;

  constructor({ system, memory }: Machine) {
    this.#state = system.float;
    this.#slots = new BigInt64Array(memory.wasm.buffer, 0, exchange.end);
  }

  /** Must follow any change of the state, before translated code goes on. */
  publish(): void {
    this.#slots[exchange.needsExactFloats] = this.isSteady ? 0n : 1n;
  }

  /** Whether an ordinary result is rounded as WebAssembly rounds it, and changes no flag. */
  get isSteady(): boolean {
    const { flags, rounding } = this.#state;
    return (
      (flags & flag.inexact) !== 0 && roundingModeOf(rounding) === "nearestEven"
    );
  }

  exactly(node: Float | Convert): Helper {
    return (...values) => {
      const state = this.#state;
      const result =
        node.op === "float"
          ? floatOperation(node, values.slice(0, node.operands.length), state)
          : convert(node, values[0], state);
      this.publish();
      return result;
    };
  }
}

export function floatsWithFlags(
  code: FunctionWriter,
  addHelper: AddHelper,
  floatFlags: FloatFlags,
): Leaves["float"] {
  // The operands come in locals, so this lowering meets no leaves, and lowers floats natively.
  const plain = new Lowering(code, {} as Leaves, addHelper);
  return (node, locals) => {
    plain.reset();
    const operands = locals.map((local) => plain.placeholder(local));
    const native =
      node.op === "float"
        ? { ...node, operands }
        : { ...node, value: operands[0] as Expression };
    if (raisesNoFlags(native)) {
      plain.push(native);
      return;
    }

    const [done, exact]: Label[] = [{}, {}];
    const attempt = (): void => {
      if (native.op === "convert" || !isComparing(native)) {
        code.loadSlot(exchange.needsExactFloats);
        code.emit(op.wrap).branch(exact, op.brIf);
      }
      plain.push(mayRaiseFlags(native));
      code.emit(op.wrap).branch(exact, op.brIf);
      plain.push(native);
      code.branch(done);
    };
    const either = (): void => {
      code.within(op.block, exact, attempt);
      plain.callHelper(floatFlags.exactly(node), ...locals);
    };
    code.within(op.block, done, either, types.i64);
  };
}
