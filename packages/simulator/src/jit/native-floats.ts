/** The floating-point operations that WebAssembly rounds just as Linx does. */
import type { Convert, Float, FloatOperator, NumberType } from "@linx/isa";
import { formats } from "@linx/numerics";
import { modeOf } from "./simd/rounding.ts";
import { type FunctionWriter, op } from "./wasm.ts";

interface NativeType {
  readonly fromBits: readonly number[];
  readonly toBits: readonly number[];
  /** Conversions from a signed i64, an unsigned one, and the other native type. */
  readonly from: Readonly<Record<"signed" | "unsigned" | "other", number>>;
  readonly comparisons: Readonly<Record<"eq" | "lt" | "ge", number>>;
  readonly operators: Readonly<Partial<Record<FloatOperator, number>>>;
}

// biome-ignore format: a table
const nativeTypes: Readonly<Record<"fp32" | "fp64", NativeType>> = {
  fp32: {
    fromBits: [op.wrap, op.f32OfBits], toBits: [op.bitsOfF32, op.extendU],
    from: { signed: 0xb4, unsigned: 0xb5, other: 0xb6 },
    comparisons: { eq: 0x5b, lt: 0x5d, ge: 0x60 },
    operators: { sqrt: 0x91, add: 0x92, sub: 0x93, mul: 0x94, div: 0x95, min: 0x96, max: 0x97 },
  },
  fp64: {
    fromBits: [op.f64OfBits], toBits: [op.bitsOfF64],
    from: { signed: 0xb9, unsigned: 0xba, other: 0xbb },
    comparisons: { eq: 0x61, lt: 0x63, ge: 0x66 },
    operators: { sqrt: 0x9f, add: 0xa0, sub: 0xa1, mul: 0xa2, div: 0xa3, min: 0xa4, max: 0xa5 },
  },
};

type Native = keyof typeof nativeTypes;

function isNative(type: NumberType): type is Native {
  return type === "fp32" || type === "fp64";
}

export function roundsNatively(node: Float | Convert): boolean {
  return !node.saturate && modeOf(node) === "nearestEven";
}

/** Leaves the result's bits on the stack, or writes nothing and returns false. `result` is a spare local. */
export function lowerNative(
  code: FunctionWriter,
  node: Float | Convert,
  operands: readonly number[],
  result: number,
): boolean {
  if (node.op === "convert")
    return lowerConversion(code, node, operands[0] as number, result);

  const { operator, type } = node;
  if (!isNative(type) || !roundsNatively(node)) return false;

  const { fromBits, comparisons, operators } = nativeTypes[type];
  if (operator === "eq" || operator === "lt" || operator === "ge") {
    for (const operand of operands) code.get(operand).emit(...fromBits);
    code.emit(comparisons[operator], op.extendU);
    return true;
  }

  const opcode = operators[operator];
  if (opcode === undefined) return false;

  operands.forEach((operand, at) => {
    code.get(operand);
    // With one NaN, Linx's min and max give the other operand, and WebAssembly's the NaN.
    if (operator === "min" || operator === "max")
      unlessNaN(code.get(operands[1 - at] as number), type, operand);
    code.emit(...fromBits);
  });
  canonicalBits(code.emit(opcode), type, result);
  return true;
}

/** Likewise, for a conversion to a native type from the other, or from an integer. */
function lowerConversion(
  code: FunctionWriter,
  node: Convert,
  value: number,
  result: number,
): boolean {
  const { from, to } = node;
  if (!isNative(to) || from === to || !roundsNatively(node)) return false;

  const target = nativeTypes[to];
  if (isNative(from)) {
    code.get(value).emit(...nativeTypes[from].fromBits, target.from.other);
    canonicalBits(code, to, result);
    return true;
  }
  if (typeof from === "string") return false;

  const spare = 64 - from.bits;
  code.get(value).i64(spare).emit(op.shl).i64(spare);
  if (from.signed) code.emit(op.shrS, target.from.signed);
  else code.emit(op.shrU, target.from.unsigned);
  code.emit(...target.toBits);
  return true;
}

/**
 * Replaces the float on the stack by its bits, with any NaN canonical. WebAssembly leaves a NaN's
 * sign and payload open.
 */
function canonicalBits(
  code: FunctionWriter,
  type: Native,
  result: number,
): void {
  code.emit(...nativeTypes[type].toBits).tee(result);
  unlessNaN(code.i64(formats[type].quietNaN), type, result);
}

/** Of two values on the stack, keeps the first, or the second if the local holds a NaN. */
function unlessNaN(code: FunctionWriter, type: Native, local: number): void {
  const { fromBits, comparisons } = nativeTypes[type];
  code.get(local).emit(...fromBits);
  code.get(local).emit(...fromBits);
  code.emit(comparisons.eq, op.select);
}
