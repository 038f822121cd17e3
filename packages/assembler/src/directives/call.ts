import type { DiagnosticCode, Span } from "@linx/diagnostics";
import {
  type Argument,
  type DirectiveStatement,
  type Expression,
  expressionKinds,
  type Name,
  quotedSymbolHelp,
  type StringLiteral,
  type VerbatimStatement,
} from "@linx/parser";
import { Refusal } from "../problems.ts";
import type { Assembly } from "../state/assembly.ts";

export type Directive = (call: Call, assembly: Assembly) => void;

/** One whose arguments are text, and not expressions. */
export type TextDirective = (
  statement: VerbatimStatement,
  assembly: Assembly,
) => void;

const utf8 = new TextDecoder();

/** One use of a directive. Each method takes the next argument, or throws a `Refusal`. */
export class Call {
  readonly statement: DirectiveStatement;
  readonly #assembly: Assembly;
  #next = 0;

  constructor(statement: DirectiveStatement, assembly: Assembly) {
    this.statement = statement;
    this.#assembly = assembly;
  }

  /** The argument that was taken last. */
  get last(): Span {
    return this.statement.arguments[this.#next - 1] ?? this.statement.name;
  }

  get hasMore(): boolean {
    return this.#next < this.statement.arguments.length;
  }

  /** Reads the next argument, unless it is absent or left empty. */
  optional<Result>(read: () => Result): Result | undefined {
    const argument = this.statement.arguments[this.#next];
    if (argument && argument.kind !== "omitted") return read();
    if (argument) this.#next++;
    return undefined;
  }

  take<Kind extends Argument["kind"]>(
    what: string,
    ...kinds: Kind[]
  ): Argument & { kind: Kind } {
    const argument = this.statement.arguments[this.#next++];
    if (kinds.includes(argument?.kind as Kind))
      return argument as Argument & { kind: Kind };

    const mayBeSymbol =
      argument?.kind === "string" && kinds.includes("name" as Kind);
    throw this.refusal(
      `\`${this.statement.name.name}\` expects ${what}`,
      "directive",
      mayBeSymbol ? quotedSymbolHelp : undefined,
    );
  }

  symbol(): Name {
    const name = this.take("a symbol", "name");
    if (name.name === ".") throw this.refusal("`.` is not a symbol");
    return name;
  }

  string(): StringLiteral {
    return this.take("a string", "string");
  }

  decodedString(): string {
    return utf8.decode(this.string().bytes);
  }

  /** A name that may be written bare or in quotes. */
  text(what: string): string {
    const argument = this.take(what, "name", "word", "tag", "string");
    if (argument.kind === "word") return argument.text;
    if (argument.kind !== "string") return argument.name;

    if (argument.bytes.includes(0))
      throw this.refusal(`${what} cannot hold a zero byte`);
    return utf8.decode(argument.bytes);
  }

  /** One of a few words, whose case does not count. */
  keyword(what: string): string {
    return this.text(what).toLowerCase();
  }

  /** Takes the next argument if it is this keyword. */
  accept(keyword: string): boolean {
    const start = this.#next;
    const { kind } = this.statement.arguments[start] ?? {};
    const isWord = kind === "name" || kind === "string" || kind === "tag";
    if (isWord && this.keyword(keyword) === keyword) return true;

    this.#next = start;
    return false;
  }

  expression(what = "an expression"): Expression {
    return this.take(what, ...expressionKinds);
  }

  /** A number that must be known by this line. */
  constant(what: string): bigint {
    const assembly = this.#assembly;
    return assembly.require(assembly.bind(this.expression(what)), what);
  }

  integer(what: string, min: number, max = Number.MAX_SAFE_INTEGER): number {
    return this.within(this.constant(what), what, min, max);
  }

  /** Checks the value of the argument that was taken last. */
  within(value: bigint, what: string, min: number, max: number): number {
    if (value >= min && value <= max) return Number(value);

    const bound = value < min ? `at least ${min}` : `at most ${max}`;
    throw this.refusal(`${what} must be ${bound}, not ${value}`, "range");
  }

  /** About the argument that was taken last. */
  refusal(
    message: string,
    code: DiagnosticCode = "directive",
    help?: string,
  ): Refusal {
    return new Refusal({ code, message, span: this.last, help });
  }

  ignoreRest(): void {
    this.#next = this.statement.arguments.length;
  }

  end(): void {
    if (!this.hasMore) return;
    this.#next++;
    throw this.refusal(
      `too many arguments for \`${this.statement.name.name}\``,
    );
  }
}
