/**
 * The grammar of a script's expressions, on which that of its commands builds.
 * Chevrotain learns a grammar by running each rule once on dummy tokens, so
 * whatever looks into a token or a result stands in an `ACTION`.
 */
import { SourceFile } from "@linx/diagnostics";
import { EmbeddedActionsParser, type IToken, tokenMatcher } from "chevrotain";
import { choice } from "../grammar/expression-grammar.ts";
import { expectations, quote } from "../problems.ts";
import { ScriptError, unsupported } from "./problems.ts";
import type { TokenName, Tokens } from "./tokens.ts";
import {
  arities,
  type BinaryOperator,
  type Expression,
  type FunctionName,
  type Place,
  type Property,
  precedence,
  type ScriptWord,
  type UnaryOperator,
} from "./tree.ts";

/** Bounds the depth of a tree, and so of all recursion over one. */
const maxTerms = 256;

export abstract class ExpressionGrammar extends EmbeddedActionsParser {
  protected readonly tokens: Tokens;
  protected source = new SourceFile("", "");
  #terms = 0;

  constructor(tokens: Tokens, validate: boolean) {
    super(Object.values(tokens), {
      maxLookahead: 1,
      skipValidations: !validate,
      errorMessageProvider: expectations,
    });
    this.tokens = tokens;
  }

  protected readonly expression = this.RULE("expression", (): Expression => {
    this.#terms = 0;
    return this.SUBRULE(this.conditional);
  });

  private readonly conditional = this.RULE("conditional", (): Expression => {
    const condition = this.SUBRULE(this.chain, { ARGS: [0] });
    const chosen = this.OPTION((): Expression => {
      const place = this.placeOf(this.take("?"));
      const yes = this.SUBRULE(this.conditional);
      this.take(":");
      const no = this.SUBRULE1(this.conditional);
      return { kind: "choice", operands: [condition, yes, no], place };
    });
    return chosen ?? condition;
  });

  /** Precedence climbing: reads terms, and the operators between them that bind tighter than `floor`. */
  private readonly chain = this.RULE("chain", (floor: number): Expression => {
    let left = this.SUBRULE(this.term);
    this.MANY({
      GATE: () => precedence[this.LA(1).image as BinaryOperator] > floor,
      DEF: () => {
        const token = this.take("Infix");
        const operator = token.image as BinaryOperator;
        const ARGS: [number] = [precedence[operator]];
        const right = this.SUBRULE(this.chain, { ARGS });
        const place = this.placeOf(token);
        left = { kind: "binary", operator, operands: [left, right], place };
      },
    });
    return left;
  });

  private readonly term = this.RULE("term", (): Expression => {
    this.ACTION(() => this.#countTerm());
    return this.OR(
      choice<Expression>(
        "an expression",
        () => this.#atom(),
        () => this.#unary(),
        () => this.SUBRULE(this.group),
        () => this.SUBRULE(this.call),
        () => this.SUBRULE(this.property),
        () => this.SUBRULE(this.segmentStart),
        () => ({ kind: "headers", place: this.placeOf(this.take("Headers")) }),
      ),
    );
  });

  #countTerm(): void {
    if (++this.#terms <= maxTerms) return;

    const message = `an expression may have at most ${maxTerms} terms`;
    throw new ScriptError("limit", message, this.placeOf(this.LA(0)));
  }

  #atom(): Expression {
    const token = this.take("Word");
    return this.ACTION(() => {
      const { text: name, place } = this.wordOf(token);
      if (/^\d/.test(token.image))
        return { kind: "number", value: readNumber(name, place), place };

      const isCall =
        this.sees(1, "(") && !this.sees(2, "SectionType", "Unsupported");
      if (isCall) throw unsupported(`the function ${quote(name)}`, place);
      return { kind: "symbol", name, place };
    });
  }

  #unary(): Expression {
    const token = this.take("Prefix");
    const operator = token.image as UnaryOperator;
    const operands = [this.SUBRULE(this.term)] as const;
    return { kind: "unary", operator, operands, place: this.placeOf(token) };
  }

  /** An expression in parentheses that is part of no other. */
  protected readonly argument = this.RULE("argument", (): Expression => {
    this.#terms = 0;
    return this.SUBRULE(this.group);
  });

  private readonly group = this.RULE("group", (): Expression => {
    this.take("(");
    const inner = this.SUBRULE(this.conditional);
    this.take(")");
    return inner;
  });

  private readonly call = this.RULE("call", (): Expression => {
    const token = this.take("Function");
    this.take("(");
    const first = this.SUBRULE(this.conditional);
    const second = this.OPTION(() => {
      this.take(",");
      return this.SUBRULE1(this.conditional);
    });
    this.take(")");

    return this.ACTION(() => {
      const name = token.image as FunctionName;
      const place = this.placeOf(token);
      const counts: readonly number[] = arities[name];
      if (counts.includes(second ? 2 : 1))
        return { kind: "call", name, operands: [first, second], place };

      const message = `\`${name}\` takes ${second ? "one value" : "two values"}`;
      throw new ScriptError("script", message, place);
    });
  });

  private readonly property = this.RULE("property", (): Expression => {
    const property = this.take("Property").image as Property;
    this.take("(");
    const { text: owner, place } = this.SUBRULE(this.glued);
    this.take(")");
    return { kind: "property", property, owner, place };
  });

  /** No flag moves a segment, so this is always its default. */
  private readonly segmentStart = this.RULE("segmentStart", (): Expression => {
    this.take("SegmentStart");
    this.take("(");
    this.take("Word");
    this.take(",");
    const address = this.SUBRULE(this.conditional);
    this.take(")");
    return address;
  });

  /** A string, or tokens with no space between them, such as `.note.GNU-stack` or `*crt?.o`. */
  protected readonly glued = this.RULE("glued", (): ScriptWord => {
    return this.OR(
      choice(
        "a name or a pattern",
        () => this.wordOf(this.take("Quoted")),
        () => {
          const { start, source } = this.placeOf(this.take("Glue"));
          this.MANY({
            GATE: () => this.touchesNext(),
            DEF: () => this.CONSUME1(this.tokens.Glue),
          });
          return this.ACTION(() => {
            const { end } = this.placeOf(this.LA(0));
            const text = source.text.slice(start, end);
            return { text, place: { source, start, end } };
          });
        },
      ),
    );
  });

  /** Chevrotain lets a rule do this once for each sort of token. */
  protected take(name: TokenName): IToken {
    return this.CONSUME(this.tokens[name]);
  }

  /** Whether the token so far ahead is one of these. */
  protected sees(ahead: number, ...names: TokenName[]): boolean {
    return names.some((name) =>
      tokenMatcher(this.LA(ahead), this.tokens[name]),
    );
  }

  protected touchesNext(): boolean {
    return this.placeOf(this.LA(0)).end === this.LA(1).startOffset;
  }

  protected wordOf(token: IToken): ScriptWord {
    const text = token.image.replace(/^"(.*)"$/, "$1");
    return { text, place: this.placeOf(token) };
  }

  protected placeOf({ startOffset: start, image }: IToken): Place {
    return { source: this.source, start, end: start + image.length };
  }
}

const multipliers: Readonly<Record<string, bigint>> = {
  k: 1n << 10n,
  m: 1n << 20n,
};

export function readNumber(text: string, place: Place): bigint {
  const [, digits, unit = ""] =
    /^(0x[\da-f]+|0[0-7]*|[1-9]\d*)([km]?)$/.exec(text.toLowerCase()) ?? [];
  if (!digits) {
    const message = `${quote(text)} is not a number; write one as 4096, 0x1000, 010000 or 4K`;
    throw new ScriptError("script", message, place);
  }

  const value =
    BigInt(digits.replace(/^0(?=\d)/, "0o")) * (multipliers[unit] ?? 1n);
  if (value < 1n << 64n) return value;
  throw new ScriptError("script", "this number needs more than 64 bits", place);
}
