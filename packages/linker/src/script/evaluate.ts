/**
 * The arithmetic of scripts. It has 64 bits, and what would not fit them is an error.
 *
 * As in GNU ld, a value is a plain number, an absolute address, or an offset in an output
 * section. An operator works on the offset where the other operand is a plain number, so within
 * a section `. & 0xff` masks the offset and not the address. Between sections, a literal counts
 * as an absolute address, and arithmetic with one is on addresses.
 */
import { ScriptError, type script } from "@linx/parser";
import type { Definition } from "../input/input.ts";

/** What an offset counts from. Two are the same section only if they are the same object. */
export interface Base {
  readonly address: number;
}

export const absolute: Base = { address: 0 };

export interface ScriptValue {
  readonly value: bigint;
  /** Absent from a plain number. */
  readonly base?: Base;
  /** The file's symbol, if the value is that and nothing more. */
  readonly alias?: Definition;
}

/** The expressions whose values the layout decides. */
export type Name = Extract<
  script.Expression,
  { kind: "symbol" | "property" | "headers" }
>;

export interface Context {
  /** The section that the expression stands in, or `absolute`. */
  readonly base: Base;
  readonly dot: number;
  valueOfName(name: Name): ScriptValue;
}

export const number = (value: bigint | number): ScriptValue => ({
  value: BigInt(value),
});

/** An address, as an offset from `base`. */
export const within = (base: Base, address: bigint | number): ScriptValue => ({
  value: BigInt(address) - BigInt(base.address),
  base,
});

export const unsigned = (value: bigint): bigint => BigInt.asUintN(64, value);
const signed = (value: bigint): bigint => BigInt.asIntN(64, value);

export function resolved({ value, base = absolute }: ScriptValue): bigint {
  return base === absolute ? value : unsigned(value + BigInt(base.address));
}

export function literal(value: bigint, { base }: Context): ScriptValue {
  return base === absolute ? { value, base } : { value };
}

export function evaluate(
  expression: script.Expression,
  context: Context,
): ScriptValue {
  const computed = compute(expression, context);
  // GNU ld folds constants as it reads them, so they count as literals.
  const isFolded =
    context.base === absolute && !computed.base && isConstant(expression);
  const result = isFolded ? literal(computed.value, context) : computed;
  if (result.value >= -(2n ** 63n) && result.value < 2n ** 64n) return result;

  const message = "the result needs more than 64 bits";
  throw new ScriptError("script", message, expression.place);
}

function isConstant(expression: script.Expression | undefined): boolean {
  return expression && "operands" in expression
    ? expression.operands.every(isConstant)
    : !expression || expression.kind === "number";
}

function compute(expression: script.Expression, context: Context): ScriptValue {
  const inner = (operand: script.Expression): ScriptValue =>
    evaluate(operand, context);

  switch (expression.kind) {
    case "number":
      return literal(expression.value, context);
    case "symbol":
    case "property":
    case "headers":
      return context.valueOfName(expression);
    case "unary": {
      const { value, base } = inner(expression.operands[0]);
      return { value: unary(expression.operator, value), base };
    }
    case "choice": {
      const [condition, yes, no] = expression.operands;
      return inner(inner(condition).value === 0n ? no : yes);
    }
    case "call": {
      const [first, second] = expression.operands;
      return call(
        expression.name,
        inner(first),
        second && inner(second),
        context,
      );
    }
    case "binary": {
      const { operator, operands, place } = expression;
      const [left, right] = [inner(operands[0]), inner(operands[1])];
      const { a, b, base } = unify(left, right);
      checkOperand(operator, b, place);

      const value = operations[operator](a, b);
      if (typeof value === "boolean") return number(Number(value));
      const areAlike = Boolean(left.base) === Boolean(right.base);
      return areAlike ? literal(value, context) : { value, base };
    }
  }
}

function unary(operator: script.UnaryOperator, value: bigint): bigint {
  switch (operator) {
    case "+":
      return value;
    case "-":
      return -signed(value);
    case "~":
      return ~signed(value);
    case "!":
      return BigInt(value === 0n);
  }
}

/** Offsets in two different sections become addresses. */
function unify(
  left: ScriptValue,
  right: ScriptValue,
): { a: bigint; b: bigint; base?: Base } {
  return left.base && right.base && left.base !== right.base
    ? { a: resolved(left), b: resolved(right), base: absolute }
    : { a: left.value, b: right.value, base: left.base ?? right.base };
}

function call(
  name: script.FunctionName,
  first: ScriptValue,
  second: ScriptValue | undefined,
  context: Context,
): ScriptValue {
  const { a, b, base } = unify(first, second ?? number(0));
  const alignDot = (step: bigint): ScriptValue =>
    within(context.base, roundUp(BigInt(context.dot), step));

  switch (name) {
    case "ABSOLUTE":
      return within(absolute, resolved(first));
    case "ALIGN":
      return second ? { value: roundUp(a, b), base } : alignDot(a);
    case "MAX":
      return { value: unsigned(a) > unsigned(b) ? a : b, base };
    case "MIN":
      return { value: unsigned(a) < unsigned(b) ? a : b, base };
    case "LOG2CEIL": {
      const bits = unsigned(a) > 1n ? (unsigned(a) - 1n).toString(2).length : 0;
      return number(bits);
    }
    case "DATA_SEGMENT_ALIGN":
      return alignDot(first.value);
    case "DATA_SEGMENT_RELRO_END":
    case "DATA_SEGMENT_END":
      return second ?? first;
  }
}

function roundUp(value: bigint, alignment: bigint): bigint {
  const step = unsigned(alignment) || 1n;
  return ((unsigned(value) + step - 1n) / step) * step;
}

function checkOperand(
  operator: script.BinaryOperator,
  right: bigint,
  place: script.Place,
): void {
  if ((operator === "/" || operator === "%") && right === 0n)
    throw new ScriptError("script", "division by zero", place);
  if ((operator === "<<" || operator === ">>") && unsigned(right) > 63n) {
    const message = `a shift is by 0 to 63 bits, not ${right}`;
    throw new ScriptError("script", message, place);
  }
}

/** As in GNU ld, division is signed, and comparison is not. */
const operations: Readonly<
  Record<script.BinaryOperator, (a: bigint, b: bigint) => bigint | boolean>
> = {
  "*": (a, b) => a * b,
  "/": (a, b) => signed(a) / signed(b),
  "%": (a, b) => signed(a) % signed(b),
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "<<": (a, b) => a << b,
  ">>": (a, b) => unsigned(a) >> b,
  "<": (a, b) => unsigned(a) < unsigned(b),
  "<=": (a, b) => unsigned(a) <= unsigned(b),
  ">": (a, b) => unsigned(a) > unsigned(b),
  ">=": (a, b) => unsigned(a) >= unsigned(b),
  "==": (a, b) => unsigned(a) === unsigned(b),
  "!=": (a, b) => unsigned(a) !== unsigned(b),
  "&": (a, b) => signed(a) & signed(b),
  "|": (a, b) => signed(a) | signed(b),
  "&&": (a, b) => a !== 0n && b !== 0n,
  "||": (a, b) => a !== 0n || b !== 0n,
};
