/** The arithmetic of scripts. It has 64 bits, and what would not fit them is an error. */
import { ScriptError, type script } from "@linx/parser";

export interface ScriptValue {
  readonly value: bigint;
  /** Within an output section, a value that is not an address is assigned relative to the section, as in GNU ld. */
  readonly isAddress: boolean;
}

/** The expressions whose values the layout decides. */
export type Name = Extract<
  script.Expression,
  { kind: "symbol" | "property" | "headers" }
>;

export const number = (value: bigint | number): ScriptValue => ({
  value: BigInt(value),
  isAddress: false,
});

export const address = (value: bigint | number): ScriptValue => ({
  value: BigInt(value),
  isAddress: true,
});

export const unsigned = (value: bigint): bigint => BigInt.asUintN(64, value);
const signed = (value: bigint): bigint => BigInt.asIntN(64, value);

export function evaluate(
  expression: script.Expression,
  valueOfName: (name: Name) => ScriptValue,
): ScriptValue {
  const result = compute(expression, valueOfName);
  if (result.value >= -(2n ** 63n) && result.value < 2n ** 64n) return result;

  const message = "the result needs more than 64 bits";
  throw new ScriptError("script", message, expression.place);
}

function compute(
  expression: script.Expression,
  valueOfName: (name: Name) => ScriptValue,
): ScriptValue {
  const inner = (operand: script.Expression): ScriptValue =>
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
  left: ScriptValue,
  right: ScriptValue,
  place: script.Place,
): ScriptValue {
  if ((operator === "/" || operator === "%") && right.value === 0n)
    throw new ScriptError("script", "division by zero", place);
  if ((operator === "<<" || operator === ">>") && unsigned(right.value) > 63n) {
    const message = `a shift is by 0 to 63 bits, not ${right.value}`;
    throw new ScriptError("script", message, place);
  }

  const result = operations[operator](left.value, right.value);
  if (typeof result === "boolean") return number(Number(result));

  // Only the difference of two addresses is a number again.
  const areBoth = left.isAddress && right.isAddress;
  const isAddress = areBoth
    ? operator !== "-"
    : left.isAddress || right.isAddress;
  return { value: result, isAddress };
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
