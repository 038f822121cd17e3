/**
 * Expands operations that WebAssembly lacks into those that it has, which is some hundred times
 * faster than a helper. An FP16 sum becomes: widen both operands to FP32, add, and narrow. An
 * expansion is itself an expression, so it serves scalar code and SIMD alike.
 */
import {
  builders,
  type Convert,
  type Expression,
  expression,
  type Float,
  type NumberType,
} from "@linx/isa";
import {
  type FloatFormat,
  formats,
  fromNumber,
  negate,
  saturating,
} from "@linx/numerics";
import { isNative, roundsNatively, roundsToEven } from "../native-floats.ts";
import { conversion, type Expansion } from "./expansion.ts";
import { exponential } from "./exponential.ts";
import { floatToInteger } from "./float-to-integer.ts";
import { narrow, widen } from "./narrow-floats.ts";

const { and, arithmetic, or, xor } = builders;

export function expansionOf(node: Float | Convert): Expansion | undefined {
  if (node.op === "convert") return unguarded(expandConversion(node));
  if (!roundsNatively(node)) return undefined;

  return node.operator === "exp" && node.type === "fp32"
    ? exponential(node.operands[0] as Expression)
    : unguarded(expandOperation(node));
}

function unguarded(value: Expression | undefined): Expansion | undefined {
  return value && { value };
}

function expandOperation(node: Float): Expression | undefined {
  const { operator, type, operands } = node;
  const format = formats[type];
  const a = operands[0] as Expression;
  const sign = negate(format, 0n);
  const inSingles = (): Expression =>
    arithmetic("fp32")(
      operator,
      ...operands.map((operand) => conversion(type, "fp32", operand)),
    );

  switch (operator) {
    case "abs":
      return and(a, format.magnitudeMask);
    case "neg":
      return xor(and(a, or(sign, format.magnitudeMask)), sign);
    case "reciprocal":
      return arithmetic(type)("div", expression(fromNumber(format, 1)), a);
    case "eq":
    case "lt":
    case "ge":
      return isNative(type) ? undefined : inSingles();
    case "add":
    case "sub":
    case "mul":
    case "div":
    case "sqrt":
    case "min":
    case "max":
      // FP32 has over twice their precision plus two bits, so double rounding is harmless.
      return format.bits <= 16 ? narrow(format, inSingles()) : undefined;
    default:
      return undefined;
  }
}

/** Converts through FP32 or FP64, where that first step cannot change the result. */
function expandConversion(node: Convert): Expression | undefined {
  const { from, to, rounding, saturate, value } = node;
  const [source, target] = [narrowFormatOf(from), narrowFormatOf(to)];
  if (source && to === "fp32" && !saturate) return widen(source, value);
  if (source && to === "fp64" && !saturate)
    return conversion("fp32", to, widen(source, value));

  const asSingle = conversion(from, "fp32", value);
  const fitsSingle = source !== undefined || from === "fp32";
  if (typeof to === "object") {
    if (fitsSingle && to.bits <= 16)
      return floatToInteger("fp32", asSingle, to, rounding);
    return (fitsSingle || from === "fp64") && to.bits <= 32
      ? floatToInteger("fp64", conversion(from, "fp64", value), to, rounding)
      : undefined;
  }

  // An integer that FP32 must round overflows FP16 either way.
  const isHarmless =
    typeof from === "object" && (from.bits <= 16 || to === "fp16");
  return target && roundsToEven(node) && (fitsSingle || isHarmless)
    ? narrow(saturate ? saturating(target) : target, asSingle)
    : undefined;
}

function narrowFormatOf(type: NumberType): FloatFormat | undefined {
  return typeof type === "string" && !isNative(type)
    ? (formats as Partial<Record<string, FloatFormat>>)[type]
    : undefined;
}
