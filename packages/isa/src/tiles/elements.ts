/**
 * Arithmetic on the elements of a tile, so that one row of the table of
 * operations serves all types. An element is its bits, and whatever lies above
 * them is ignored. Integers wrap, and floats round to nearest even at each step.
 */
import * as op from "../meaning/expressions.ts";
import type {
  Expression,
  FloatOperator,
  FloatType,
  IntegerType,
  Rounding,
} from "../meaning/meaning.ts";
import type { DataAttributes, TileComparison } from "./attributes.ts";
import { type DataType, dataTypes } from "./data-types.ts";

type Unary = (a: Expression) => Expression;
type Binary = (a: Expression, b: Expression) => Expression;

// biome-ignore format: a line per sort
export interface Elements extends
  Readonly<Record<"add" | "sub" | "mul" | "div" | "mod" | "fmod" | "min" | "max", Binary>>,
  Readonly<Record<"eq" | "lt" | "ge" | "shl" | "shr", Binary>>,
  Readonly<Record<"abs" | "neg" | "reciprocal" | "exp" | "log" | "sqrt" | "rsqrt", Unary>> {}

/** In a meaning: the element of the block's n-th source, and its scalar. */
export const element = (index: number): Expression =>
  op.read({ file: "inputTile", index });
export const scalar: Expression = op.read({ file: "input", index: 0 });

export const zero = op.expression(0);

export function elementsOf(type: DataType): Elements {
  return typeof type.number === "object"
    ? integers(type, type.number)
    : floats(type.number as FloatType);
}

function floats(type: FloatType): Elements {
  const float = op.arithmetic(type, "nearestEven");
  const of = (operator: FloatOperator) => float.bind(undefined, operator);

  // biome-ignore format: a line per sort
  return {
    add: of("add"), sub: of("sub"), mul: of("mul"), div: of("div"),
    mod: of("mod"), fmod: of("fmod"), min: of("min"), max: of("max"),
    eq: of("eq"), lt: of("lt"), ge: of("ge"), shl: op.shl, shr: op.shrU,
    abs: of("abs"), neg: of("neg"), reciprocal: of("reciprocal"),
    exp: of("exp"), log: of("log"), sqrt: of("sqrt"), rsqrt: of("rsqrt"),
  };
}

function integers(type: DataType, number: IntegerType): Elements {
  const { bits, signed } = number;
  const value: Unary = (a) => op.extend(a, bits, signed);
  const ofValues =
    (ifSigned: op.Binary, ifUnsigned: op.Binary): Binary =>
    (a, b) =>
      (signed ? ifSigned : ifUnsigned)(value(a), value(b));
  const inDoubles =
    (operator: "exp" | "log" | "sqrt" | "rsqrt"): Unary =>
    (a) => {
      const result = floats("fp64")[operator](convert(a, type, dataTypes.FP64));
      return convert(result, dataTypes.FP64, type, { rounding: "towardZero" });
    };

  const [least] = op.rangeOf(number);
  const overflows: op.Binary = (a, b) => op.and(op.eq(a, least), op.eq(b, -1));
  const div = ofValues(
    (a, b) => op.select(op.or(op.eq(b, 0), overflows(a, b)), 0, op.divS(a, b)),
    (a, b) => op.select(b, op.divU(a, b), 0),
  );

  return {
    add: op.add,
    sub: op.sub,
    mul: op.mul,
    div,
    mod: ofValues(flooredRemainder, op.remU),
    fmod: ofValues(op.remS, op.remU),
    min: ofValues(op.minS, op.minU),
    max: ofValues(op.maxS, op.maxU),
    eq: ofValues(op.eq, op.eq),
    lt: ofValues(op.ltS, op.ltU),
    ge: ofValues(op.geS, op.geU),
    shl: (a, b) => op.shl(a, op.and(b, bits - 1)),
    shr: (a, b) => (signed ? op.shrS : op.shrU)(value(a), op.and(b, bits - 1)),
    abs: (a) => (signed ? op.maxS(value(a), op.neg(value(a))) : a),
    neg: op.neg,
    reciprocal: (a) => div(op.expression(1), a),
    exp: inDoubles("exp"),
    log: inDoubles("log"),
    sqrt: inDoubles("sqrt"),
    rsqrt: inDoubles("rsqrt"),
  };
}

/** With the sign of the divisor. */
function flooredRemainder(
  a: op.ExpressionLike,
  b: op.ExpressionLike,
): Expression {
  const rest = op.remS(a, b);
  const hasWrongSign = op.and(op.ne(rest, 0), op.ltS(op.xor(rest, b), 0));
  return op.select(hasWrongSign, op.add(rest, b), rest);
}

/** A NaN is unequal to everything, and neither less nor greater. */
export function compare(
  { eq, lt, ge }: Elements,
  comparison: TileComparison,
  a: Expression,
  b: Expression,
): Expression {
  // biome-ignore format: a table
  switch (comparison) {
    case "EQ": return eq(a, b);
    case "NE": return op.xor(eq(a, b), 1);
    case "LT": return lt(a, b);
    case "GT": return lt(b, a);
    case "LE": return ge(b, a);
    case "GE": return ge(a, b);
  }
}

/** Between integers it wraps, unless it saturates. From a float to an integer it always saturates. */
export function convert(
  value: Expression,
  from: DataType,
  to: DataType,
  attributes: DataAttributes = {},
): Expression {
  const { saturate } = attributes;
  if (from === to && !saturate) return value;

  if (typeof from.number === "object" && typeof to.number === "object") {
    const { bits, signed } = from.number;
    const whole = op.extend(value, bits, signed);
    return saturate ? op.clamp(whole, signed, to.number) : whole;
  }

  const rounding: Rounding = attributes.rounding ?? "nearestEven";
  return {
    op: "convert",
    from: from.number,
    to: to.number,
    rounding,
    ...(saturate && { saturate }),
    value,
  };
}
