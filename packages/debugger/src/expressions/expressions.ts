/**
 * A precedence-climbing parser that compiles an expression to a closure. The closure reads the
 * machine each time it is called, so `x:f32[$a0] > 0` can serve as a breakpoint's condition.
 */
import { isLaneRegisterName, isRegisterName } from "@linx/isa";
import { DataError } from "@linx/tensors";
import { refuse } from "../refusal.ts";
import { refuseName, sourceNamed } from "./names.ts";
import { isTrue, operators } from "./operators.ts";
import { registerNamed } from "./registers.ts";
import type { Scope } from "./scope.ts";
import {
  addressOf,
  type ExpressionValue,
  numberIn,
  pointerTo,
  retyped,
  type Selector,
  scalarOf,
  select,
  typeNamed,
} from "./values.ts";

export type Expression = (lane: number) => ExpressionValue;

const tokenPattern = new RegExp(
  [
    /\d+(?:\.\d+)?e[-+]?\d+|\d+\.\d+|\d\w*/, // a number
    /\$\w*(?:#\d+)?/, // a register
    /\.?[a-z_](?:[\w$]|\.(?!\.))*/, // a symbol
    /(?::\w+){1,2}/, // a type and a shape
    /\.\.|<<|>>|&&|\|\||[<>=!]=|\S/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "gi",
);

/** It also bounds the depth of the parser's recursion. */
const maxTokens = 500;

export function parseExpression(scope: Scope, text: string): Expression {
  const tokens = text.match(tokenPattern) ?? [];
  if (tokens.length > maxTokens)
    refuse(`an expression has at most ${maxTokens} parts`);
  return new Parser(scope, tokens).whole();
}

export function evaluate(scope: Scope, text: string): ExpressionValue {
  return parseExpression(scope, text)(scope.lane);
}

export function integerIn(
  scope: Scope,
  value: ExpressionValue,
  lane = scope.lane,
): bigint {
  const number = numberIn(value, scope.state, lane);
  return typeof number === "bigint"
    ? number
    : refuse(`an integer is needed, and not the float ${number}`);
}

/** An array's address, or a number used as an address. */
export function addressIn(
  scope: Scope,
  value: ExpressionValue,
  lane = scope.lane,
): number {
  const own = value.kind === "table" ? addressOf(value) : undefined;
  return own ?? Number(BigInt.asUintN(64, integerIn(scope, value, lane)));
}

class Parser {
  readonly #scope: Scope;
  readonly #tokens: string[];

  constructor(scope: Scope, tokens: readonly string[]) {
    this.#scope = scope;
    this.#tokens = [...tokens];
  }

  whole(): Expression {
    const expression = this.#binary(0);
    const [extra] = this.#tokens;
    if (extra === "=") refuse("`==` compares, and `set` changes a value");
    if (extra) refuse(`unexpected \`${extra}\` in the expression`);
    return expression;
  }

  #binary(outer: number): Expression {
    let expression = this.#typed();
    for (;;) {
      const [symbol = ""] = this.#tokens;
      const operator = operators.get(symbol);
      if (!operator || operator.precedence <= outer) return expression;

      this.#tokens.shift();
      const left = this.#numeric(expression);
      const right = this.#numeric(this.#binary(operator.precedence));
      expression = (lane) => {
        const first = left(lane);
        const isDecided = symbol === (isTrue(first) ? "||" : "&&");
        return scalarOf(operator.apply(first, isDecided ? first : right(lane)));
      };
    }
  }

  /** `*` binds tighter than a type, so that `*$a0:f32` is the float that a0 points to. */
  #typed(): Expression {
    if (this.#take("&")) return this.#reference(this.#typed());
    if (this.#take("!"))
      return this.#unary((value) => (isTrue(value) ? 0n : 1n));
    if (this.#take("-")) return this.#unary((value) => -value);
    if (this.#take("~")) {
      const operand = this.#typed();
      return (lane) => scalarOf(~integerIn(this.#scope, operand(lane), lane));
    }

    let expression = this.#primary();
    for (;;) {
      if (this.#take("[")) expression = this.#selection(expression);
      else if (/^:\w/.test(this.#tokens[0] ?? ""))
        expression = this.#retyping(expression);
      else return expression;
    }
  }

  #unary(apply: (value: bigint | number) => bigint | number): Expression {
    const operand = this.#numeric(this.#typed());
    return (lane) => scalarOf(apply(operand(lane)));
  }

  #reference(operand: Expression): Expression {
    return (lane) =>
      pointerTo(
        addressOf(operand(lane)) ??
          refuse("`&` takes something that is in memory"),
      );
  }

  #primary(): Expression {
    const scope = this.#scope;
    const token =
      this.#tokens.shift() ??
      refuse("an expression is missing, or ends too soon");

    if (token === "(") {
      const inner = this.#binary(0);
      this.#expect(")");
      return inner;
    }
    if (token === "*") {
      const pointer = this.#primary();
      return (lane) => ({
        kind: "pointee",
        address: addressIn(scope, pointer(lane), lane),
      });
    }
    if (token === "%") {
      const name = `%${this.#tokens.shift() ?? ""}`;
      return sourceNamed(scope, name) ?? refuseName(scope, name);
    }
    if (token.startsWith("$"))
      return sourceNamed(scope, token.slice(1)) ?? registerNamed(scope, token);
    if (!/^\.?\w/.test(token))
      refuse(`unexpected \`${token}\` in the expression`);

    const isSymbol = ({ name }: { name: string }): boolean => name === token;
    const alias = sourceNamed(scope, token);
    if (alias && !scope.code.executable.symbols.some(isSymbol)) return alias;

    const value = /^\d/.test(token)
      ? literalOf(token)
      : symbolNamed(scope, token);
    return () => value;
  }

  #retyping(operand: Expression): Expression {
    const [, name = "", lengths] = (this.#tokens.shift() ?? "").split(":");
    if (lengths && !/^[1-9]\d*(x[1-9]\d*)?$/.test(lengths))
      refuse(`a shape is written as \`8\` or \`4x16\`, not \`${lengths}\``);

    const type = typeNamed(name);
    const shape = lengths?.split("x").map(Number);
    return (lane) => retyped(operand(lane), type, shape, this.#scope.state);
  }

  #selection(operand: Expression): Expression {
    const selectors = [this.#selector()];
    while (this.#take(",")) selectors.push(this.#selector());
    this.#expect("]");
    return (lane) =>
      select(
        operand(lane),
        selectors.map((each) => each(lane)),
      );
  }

  #selector(): (lane: number) => Selector {
    const start = this.#tokens[0] === ".." ? undefined : this.#index();
    if (start && this.#tokens[0] !== "..") return start;

    this.#tokens.shift();
    const end = [",", "]"].includes(this.#tokens[0] ?? "")
      ? undefined
      : this.#index();
    return (lane) => ({ start: start?.(lane), end: end?.(lane) });
  }

  #index(): (lane: number) => number {
    const index = this.#binary(0);
    return (lane) => Number(integerIn(this.#scope, index(lane), lane));
  }

  #numeric(operand: Expression): (lane: number) => bigint | number {
    return (lane) => numberIn(operand(lane), this.#scope.state, lane);
  }

  #take(token: string): boolean {
    return this.#tokens[0] === token && this.#tokens.shift() !== undefined;
  }

  #expect(token: string): void {
    if (!this.#take(token))
      refuse(`a \`${token}\` is missing in the expression`);
  }
}

function literalOf(text: string): ExpressionValue {
  if (/^(\d+|0x[\da-f]+|0b[01]+)$/i.test(text)) {
    const value = BigInt(text);
    return value < 2n ** 64n
      ? scalarOf(value)
      : refuse(`${text} does not fit in 64 bits`);
  }
  return /^[\d.]+(e[-+]?\d+)?$/i.test(text)
    ? scalarOf(Number(text))
    : refuse(`\`${text}\` is not a number`);
}

function symbolNamed({ code }: Scope, name: string): ExpressionValue {
  try {
    const { value, isAbsolute, size } = code.findSymbol(name);
    return isAbsolute
      ? scalarOf(value)
      : { kind: "symbol", address: Number(value), size };
  } catch (error) {
    if (!(error instanceof DataError)) throw error;
    const isRegister =
      isRegisterName(name) ||
      isLaneRegisterName(name) ||
      /^(pc|acc)$/i.test(name);
    const hint = isRegister ? "; a register starts with `$`" : "";
    return refuse(`cannot find \`${name}\`: ${error.message}${hint}`);
  }
}
