/** The arithmetic of scripts. It has 64 bits, and what would not fit them is an error. */
import { ScriptError, type script } from "@linx/parser";

export interface Value {
  readonly value: bigint;
  /** Assigned within an output section, what is no address counts from the section's start. */
  readonly isAddress: boolean;
}

/** The expressions whose values the layout decides. */
export type Name = Extract<
  script.Expression,
  { kind: "symbol" | "property" | "headers" }
>;

export const number = (value: bigint | number): Value => ({
  value: BigInt(value),
  isAddress: false,
});

export const address = (value: bigint | number): Value => ({
  value: BigInt(value),
  isAddress: true,
});

export const unsigned = (value: bigint): bigint => BigInt.asUintN(64, value);
const signed = (value: bigint): bigint => BigInt.asIntN(64, value);

export function evaluate(
  expression: script.Expression,
  valueOfName: (name: Name) => Value,
): Value {
  const result = compute(expression, valueOfName);
  if (result.value >= -(2n ** 63n) && result.value < 2n ** 64n) return result;

  const message = "the result needs more than 64 bits";
  throw new ScriptError("script", message, expression.place);
}

function compute(
  expression: script.Expression,
  valueOfName: (name: Name) => Value,
): Value {
  const inner = (operand: script.Expression): Value =>
    evaluate(operand, valueOfName);

  switch (expression.kind) {
    case "number":
      return number(expression.value);
    case "symbol":
    case "property":
    case "headers":
      return valueOfName(expression);
    case "unary":
      return number(
        unary(expression.operator, inner(expression.operands[0]).value),
      );
    case "choice": {
      const [condition, yes, no] = expression.operands;
      return inner(inner(condition).value === 0n ? no : yes);
    }
    case "align": {
      const { value, isAddress } = inner(expression.operands[0]);
      const step = unsigned(inner(expression.operands[1]).value) || 1n;
      return {
        value: ((unsigned(value) + step - 1n) / step) * step,
        isAddress,
      };
    }
    case "binary": {
      const { operator, operands, place } = expression;
      return combine(operator, inner(operands[0]), inner(operands[1]), place);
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

function combine(
  operator: script.BinaryOperator,
  left: Value,
  right: Value,
  place: script.Place,
): Value {
  if ((operator === "/" || operator === "%") && right.value === 0n)
    throw new ScriptError("script", "division by zero", place);
  if ((operator === "<<" || operator === ">>") && unsigned(right.value) > 63n)
    throw new ScriptError(
      "script",
      `a shift is by 0 to 63 bits, not ${right.value}`,
      place,
    );

  const result = operations[operator](left.value, right.value);
  return typeof result === "boolean"
    ? number(Number(result))
    : {
        value: result,
        isAddress:
          left.isAddress !== right.isAddress ||
          (left.isAddress && operator !== "-"),
      };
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
