/**
 * Floating point for a program that may read its flags or set a rounding mode.
 *
 * WebAssembly rounds to nearest even and has no flags. But flags are sticky, and most programs
 * soon set the inexact one. From then on, in the default mode, an operation such as 1.0 / 3.0
 * changes nothing in CSTATE, and the native result stands. A guard sends every other case, such as
 * an infinite or tiny result, to the interpreter's exact arithmetic.
 */
import {
  builders,
  type Convert,
  type Expression,
  expression,
  type Float,
  type FloatType,
  type IntegerType,
  rangeOf,
  roundingModeOf,
} from "@linx/isa";
import { flag, formats, leastNormal, negate } from "@linx/numerics";
import {
  convert,
  floatOperation,
  isComparing,
} from "../../interpreter/floats.ts";
import type { Machine } from "../../state/machine.ts";
import type { FloatState } from "../../state/system.ts";
import { exchange } from "../layout.ts";
import {
  type AddHelper,
  type Helper,
  type Leaves,
  Lowering,
} from "../lower.ts";
import { type FunctionWriter, type Label, op, types } from "../wasm.ts";

const { and, eq, geU, ltU, ne, or } = builders;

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
    const { flags, rounding } = this.#state;
    const isSteady =
      flags & flag.inexact && roundingModeOf(rounding) === "nearestEven";
    this.#slots[exchange.needsExactFloats] = isSteady ? 0n : 1n;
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
    if (native.op === "float" && ["abs", "neg"].includes(native.operator)) {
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

/** 1 if the operation, in the default mode, may raise any flag but the inexact one. */
function mayRaiseFlags(node: Float | Convert): Expression {
  if (node.op === "convert") {
    const { from, to, value } = node;
    if (typeof to === "object") return mayBeClamped(node, to);
    return typeof from === "object"
      ? isNonFinite(to as FloatType, node)
      : isExtreme(to as FloatType, node, [isNonzero(from as FloatType, value)]);
  }

  const { operator, type, operands } = node;
  if (isComparing(node))
    return operands.map((operand) => isNonFinite(type, operand)).reduce(or);

  // A sum that is tiny is exact, and so is a result whose factor or dividend is zero.
  if (operator === "add" || operator === "sub") return isNonFinite(type, node);
  const factors = operands.slice(0, 2);
  const areNonzero = factors.map((factor) => isNonzero(type, factor));
  return isExtreme(type, node, areNonzero);
}

function magnitudeOf(type: FloatType, value: Expression): Expression {
  return and(value, formats[type].magnitudeMask);
}

function isNonzero(type: FloatType, value: Expression): Expression {
  return ne(magnitudeOf(type, value), 0);
}

/** An infinity or a NaN. */
function isNonFinite(type: FloatType, value: Expression): Expression {
  return ltU(formats[type].largest, magnitudeOf(type, value));
}

/** Not finite, or else tiny where all the `conditions` hold. */
function isExtreme(
  type: FloatType,
  value: Expression,
  conditions: readonly Expression[],
): Expression {
  const isTiny = geU(leastNormal(formats[type]), magnitudeOf(type, value));
  return or(isNonFinite(type, value), conditions.reduce(and, isTiny));
}

function mayBeClamped(node: Convert, to: IntegerType): Expression {
  const [least, greatest] = rangeOf(to);
  const sign = expression(negate(formats[node.from as FloatType], 0n));
  const isNegative = ne(and(node.value, sign), 0);
  return or(eq(node, greatest), and(eq(node, least), isNegative));
}
