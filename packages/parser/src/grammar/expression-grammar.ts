/**
 * The grammar of expressions, on which that of statements builds.
 *
 * Chevrotain learns a grammar by running each rule once on dummy tokens, so
 * whatever looks into a token or a result stands in an `ACTION`. Alternatives
 * are fields, which spares building their arrays on every call.
 */
import type { Span } from "@linx/diagnostics";
import {
  EmbeddedActionsParser,
  type IOrAlt,
  type IToken,
  type TokenType,
  tokenMatcher,
} from "chevrotain";
import {
  readCharacter,
  readFloatBits,
  readNumeral,
} from "../lexer/literals.ts";
import * as t from "../lexer/tokens.ts";
import { expectations, Refusal } from "../problems.ts";
import type {
  BinaryOperator,
  Expression,
  Name,
  UnaryOperator,
} from "../statement.ts";
import { FirstTokenLookahead } from "./lookahead.ts";
import { associate, type Link } from "./precedence.ts";

/** Bounds the depth of a tree, and so of all recursion over one. */
const maxOperators = 256;

const operatorPairs = new Map<string, BinaryOperator>([
  ["<>", "!="],
  ["!!", "^"],
]);

/** Asked before each operator outside parentheses: does the expression go on? */
type Gate = () => boolean;

export interface Choice<Result> {
  readonly DEF: IOrAlt<Result>[];
  readonly ERR_MSG: string;
}

/** `expected` completes "expected ..." when no alternative applies. */
export function choice<Result>(
  expected: string,
  ...alternatives: (() => Result)[]
): Choice<Result> {
  return { DEF: alternatives.map((ALT) => ({ ALT })), ERR_MSG: expected };
}

export abstract class ExpressionGrammar extends EmbeddedActionsParser {
  /** Where the text of the tokens begins in the source. */
  protected base = 0;
  #operators = 0;

  constructor(validate: boolean) {
    super(t.vocabulary, {
      maxLookahead: 1,
      skipValidations: !validate,
      lookaheadStrategy: new FirstTokenLookahead(),
      errorMessageProvider: expectations,
    });
  }

  protected expression(goesOn?: Gate): Expression {
    this.#operators = 0;
    return this.SUBRULE(this.chain, { ARGS: [goesOn] });
  }

  protected readonly chain = this.RULE("chain", (goesOn?: Gate): Expression => {
    const first = this.SUBRULE(this.term);
    if (!this.mayComeNext(t.Infix)) return first;

    let links: Link[] | undefined;
    this.MANY({
      GATE: goesOn,
      DEF: () => {
        const operator = this.#infix();
        links ??= [];
        links.push({ operator, term: this.SUBRULE1(this.term) });
      },
    });
    return this.ACTION(() => (links ? associate(first, links) : first));
  });

  /** `<>` is `!=`. It cannot be one token, as it is also an empty list. Likewise `!!` is `^`. */
  #infix(): BinaryOperator {
    const token = this.CONSUME(t.Infix);
    const operator = this.#count(token) as BinaryOperator;
    const pair = operatorPairs.get(operator + this.LA(1).image);
    if (pair) this.SKIP_TOKEN();
    return pair ?? operator;
  }

  protected readonly term = this.RULE("term", (): Expression => {
    return this.OR(this.#terms);
  });

  readonly #terms: Choice<Expression> = choice(
    "an expression",
    () => this.#symbol(),
    () => this.literal(this.CONSUME(t.Numeral), readNumeral),
    () => this.literal(this.CONSUME(t.Character), readCharacter),
    () => this.literal(this.CONSUME(t.FloatBits), readFloatBits),
    () => this.#unary(),
    () => this.SUBRULE(this.group),
    () => this.SUBRULE(this.squareGroup),
    () => this.#modified(),
  );

  /** `x` or `x@got`. */
  #symbol(): Expression {
    const operand = this.nameOf(this.CONSUME(t.Identifier));
    if (!this.mayComeNext(t.At)) return operand;

    const suffixed = this.OPTION((): Expression => {
      this.CONSUME(t.At);
      const { name, end } = this.nameOf(this.CONSUME(t.PlainName));
      const modifier = `@${name.toLowerCase()}`;
      return { kind: "modified", modifier, operand, start: operand.start, end };
    });
    return suffixed ?? operand;
  }

  #unary(): Expression {
    const token = this.CONSUME(t.Prefix);
    const operator = this.#count(token) as UnaryOperator;
    const isOfFloat = this.LA(1).tokenType === t.FloatBits;
    const operand = this.SUBRULE(this.term);
    const start = this.startOf(token);
    if (isOfFloat && operator === "-") {
      const message =
        "this would negate the bits as an integer: put the sign inside, as in `%f32(-1.5)`";
      throw new Refusal("syntax", message, { start, end: operand.end });
    }
    return { kind: "unary", operator, operand, start, end: operand.end };
  }

  private readonly group = this.RULE("group", () =>
    this.#between(t.LeftParenthesis, t.RightParenthesis),
  );

  private readonly squareGroup = this.RULE("squareGroup", () =>
    this.#between(t.LeftBracket, t.RightBracket),
  );

  #between(opener: TokenType, closer: TokenType): Expression {
    const open = this.CONSUME(opener);
    this.#count(open);
    const inner = this.SUBRULE(this.chain);
    const close = this.CONSUME(closer);
    const span = { start: this.startOf(open), end: this.endOf(close) };
    return this.ACTION(() => Object.assign(inner, span));
  }

  /** `%tpcrel_hi(x)`. */
  #modified(): Expression {
    const token = this.CONSUME(t.Modifier);
    const operand = this.SUBRULE1(this.group);
    const modifier = token.image.toLowerCase();
    const start = this.startOf(token);
    return { kind: "modified", modifier, operand, start, end: operand.end };
  }

  /** Counts an operator or parenthesis against the limit, and gives its text. */
  #count(token: IToken): string {
    if (++this.#operators > maxOperators) {
      const message = `an expression may have at most ${maxOperators} operators and parentheses`;
      throw new Refusal("limit", message, this.spanOf(token));
    }
    return token.image;
  }

  /** A cheap test of the next token, to skip an `OPTION` or a `MANY` that cannot match. */
  protected mayComeNext(type: TokenType): boolean {
    return this.RECORDING_PHASE || tokenMatcher(this.LA_FAST(1), type);
  }

  protected literal<Result>(
    token: IToken,
    read: (text: string, span: Span) => Result,
  ): Result {
    if (this.RECORDING_PHASE) return {} as Result;
    return read(token.image, this.spanOf(token));
  }

  protected nameOf(token: IToken): Name {
    const start = this.startOf(token);
    return { kind: "name", name: token.image, start, end: this.endOf(token) };
  }

  protected spanOf(token: IToken): Span {
    return { start: this.startOf(token), end: this.endOf(token) };
  }

  /** Chevrotain gives EOF the offset NaN. One NaN in a span would make V8 box the offsets of every span. */
  protected startOf(token: IToken): number {
    return (this.base + token.startOffset) | 0;
  }

  protected endOf(token: IToken): number {
    return this.startOf(token) + token.image.length;
  }
}
