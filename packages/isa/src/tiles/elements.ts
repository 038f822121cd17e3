/**
 * Arithmetic on the elements of a tile, so that one row of the table of
 * operations serves all types. An element is its bits, and whatever lies above
 * them is ignored. Integers wrap, and floats round to nearest even at each step.
 */
import * as on from "../meaning/expressions.ts";
import type {
  Expression,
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
  on.read({ file: "inputTile", index });
export const scalar: Expression = on.read({ file: "input", index: 0 });

export const zero = on.expression(0);

export function elementsOf(type: DataType): Elements {
  return typeof type.number === "object"
    ? integers(type, type.number)
    : floats(type.number as FloatType);
}

function floats(type: FloatType): Elements {
  const float = on.arithmetic(type, "nearestEven");
  const unary =
    (operator: Parameters<typeof float>[0]): Unary =>
    (a) =>
      float(operator, a);
  const binary =
    (operator: Parameters<typeof float>[0]): Binary =>
    (a, b) =>
      float(operator, a, b);

  // biome-ignore format: a line per sort
  return {
    add: binary("add"), sub: binary("sub"), mul: binary("mul"), div: binary("div"),
    mod: binary("mod"), fmod: binary("fmod"), min: binary("min"), max: binary("max"),
    eq: binary("eq"), lt: binary("lt"), ge: binary("ge"), shl: on.shl, shr: on.shrU,
    abs: unary("abs"), neg: unary("neg"), reciprocal: unary("reciprocal"),
    exp: unary("exp"), log: unary("log"), sqrt: unary("sqrt"), rsqrt: unary("rsqrt"),
  };
}

function integers(type: DataType, number: IntegerType): Elements {
  const { bits, signed } = number;
  const value: Unary = (a) => on.extend(a, bits, signed);
  const ofValues =
    (ifSigned: on.Binary, ifUnsigned: on.Binary): Binary =>
    (a, b) =>
      (signed ? ifSigned : ifUnsigned)(value(a), value(b));
  const inDoubles =
    (operator: "exp" | "log" | "sqrt" | "rsqrt"): Unary =>
    (a) => {
      const result = floats("fp64")[operator](convert(a, type, dataTypes.FP64));
      return convert(result, dataTypes.FP64, type, { rounding: "towardZero" });
    };

  const [least] = on.rangeOf(number);
  const overflows: on.Binary = (a, b) => on.and(on.eq(a, least), on.eq(b, -1));
  const div = ofValues(
    (a, b) => on.select(on.or(on.eq(b, 0), overflows(a, b)), 0, on.divS(a, b)),
    (a, b) => on.select(b, on.divU(a, b), 0),
  );

  return {
    add: on.add,
    sub: on.sub,
    mul: on.mul,
    div,
    mod: ofValues(flooredRemainder, on.remU),
    fmod: ofValues(on.remS, on.remU),
    min: ofValues(on.minS, on.minU),
    max: ofValues(on.maxS, on.maxU),
    eq: ofValues(on.eq, on.eq),
    lt: ofValues(on.ltS, on.ltU),
    ge: ofValues(on.geS, on.geU),
    shl: (a, b) => on.shl(a, on.and(b, bits - 1)),
    shr: (a, b) => (signed ? on.shrS : on.shrU)(value(a), on.and(b, bits - 1)),
    abs: (a) => (signed ? on.maxS(value(a), on.neg(value(a))) : a),
    neg: on.neg,
    reciprocal: (a) => div(on.expression(1), a),
    exp: inDoubles("exp"),
    log: inDoubles("log"),
    sqrt: inDoubles("sqrt"),
    rsqrt: inDoubles("rsqrt"),
  };
}

/** With the sign of the divisor. */
function flooredRemainder(
  a: on.ExpressionLike,
  b: on.ExpressionLike,
): Expression {
  const rest = on.remS(a, b);
  const hasWrongSign = on.and(on.ne(rest, 0), on.ltS(on.xor(rest, b), 0));
  return on.select(hasWrongSign, on.add(rest, b), rest);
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
    case "NE": return on.xor(eq(a, b), 1);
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
    const whole = on.extend(value, bits, signed);
    return saturate ? on.clamp(whole, signed, to.number) : whole;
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
