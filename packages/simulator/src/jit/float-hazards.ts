/** When an operation that rounds to nearest even may raise a flag other than the inexact one. */
import {
  builders,
  type Convert,
  type Expression,
  expression,
  type Float,
  type FloatType,
  type IntegerType,
  type NumberType,
  rangeOf,
} from "@linx/isa";
import { formats, leastNormal, negate } from "@linx/numerics";
import { isComparing } from "../interpreter/floats.ts";
import { roundsNatively } from "./native-floats.ts";

const { and, eq, geU, ltU, ne, or } = builders;

const ieeeTypes: readonly NumberType[] = ["fp64", "fp32", "fp16", "bf16"];

/** Whether `mayRaiseFlags` knows the operation: an overflow must give an infinity, or a clamped integer. */
export function showsItsFlags(node: Float | Convert): boolean {
  if (node.op === "float")
    return ieeeTypes.includes(node.type) && roundsNatively(node);
  const { from, to } = node;
  const isKnown = (type: NumberType): boolean =>
    typeof type === "object" || ieeeTypes.includes(type);
  return (
    isKnown(from) &&
    isKnown(to) &&
    (typeof to === "object" || roundsNatively(node))
  );
}

export function raisesNoFlags(node: Float | Convert): boolean {
  return (
    node.op === "float" && ["abs", "neg", "classify"].includes(node.operator)
  );
}

/** 1 if the operation, in the default mode, may raise any flag but the inexact one. */
export function mayRaiseFlags(node: Float | Convert): Expression {
  if (node.op === "convert") {
    const { from, to, value } = node;
    if (typeof to === "object") return mayBeClamped(node, to);
    return typeof from === "object"
      ? isNonFinite(to as FloatType, node)
      : isExtreme(to as FloatType, node, [isNonzero(from as FloatType, value)]);
  }

  const { operator, type, operands } = node;
  if (isComparing(node))
    return operands.map((operand) => isNotANumber(type, operand)).reduce(or);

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
export function isNonFinite(type: FloatType, value: Expression): Expression {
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

export function isNotANumber(type: FloatType, value: Expression): Expression {
  const { largest, infinity = largest } = formats[type];
  return ltU(infinity, magnitudeOf(type, value));
}
