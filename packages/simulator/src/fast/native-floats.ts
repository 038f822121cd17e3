/** The floating-point operations that WebAssembly rounds just as Linx does. */
import type { Convert, Float, FloatOperator } from "@linx/isa";
import { canonicalNaN, formats } from "@linx/numerics";
import { type FunctionWriter, op } from "./wasm.ts";

interface NativeType {
  readonly fromBits: readonly number[];
  readonly toBits: readonly number[];
  readonly equal: number;
  readonly operators: Readonly<Partial<Record<FloatOperator, number>>>;
}

// biome-ignore format: a table
const nativeTypes: Readonly<Record<"fp32" | "fp64", NativeType>> = {
  fp32: {
    fromBits: [op.wrap, op.f32OfBits], toBits: [op.bitsOfF32, op.extendU], equal: 0x5b,
    operators: { sqrt: 0x91, add: 0x92, sub: 0x93, mul: 0x94, div: 0x95 },
  },
  fp64: {
    fromBits: [op.f64OfBits], toBits: [op.bitsOfF64], equal: 0x61,
    operators: { sqrt: 0x9f, add: 0xa0, sub: 0xa1, mul: 0xa2, div: 0xa3 },
  },
};

export function roundsNatively({
  rounding,
  saturate,
}: Float | Convert): boolean {
  return !saturate && (rounding === "dynamic" || rounding === "nearestEven");
}

/** The type of an operation, if WebAssembly has both it and its rounding. */
export function nativeTypeOf(
  node: Float,
): keyof typeof nativeTypes | undefined {
  const { type } = node;
  return (type === "fp32" || type === "fp64") && roundsNatively(node)
    ? type
    : undefined;
}

/** Leaves the result's bits on the stack, or writes nothing and gives false. */
export function lowerNativeFloat(
  code: FunctionWriter,
  node: Float,
  operands: readonly number[],
  result: number,
): boolean {
  const type = nativeTypeOf(node);
  if (!type) return false;

  const { fromBits, toBits, equal, operators } = nativeTypes[type];
  const opcode = operators[node.operator];
  if (opcode === undefined) return false;

  for (const operand of operands) code.get(operand).emit(...fromBits);
  code.emit(opcode, ...toBits).tee(result);

  // WebAssembly leaves a NaN's sign and payload open.
  code.i64(canonicalNaN(formats[type]));
  code
    .get(result)
    .emit(...fromBits)
    .get(result)
    .emit(...fromBits)
    .emit(equal, op.select);
  return true;
}
