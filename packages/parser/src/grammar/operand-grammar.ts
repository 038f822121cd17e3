/** The grammar of an instruction's operands and of a directive's arguments. */
import { EOF, type IOrAlt, type IToken, tokenMatcher } from "chevrotain";
import { readNumeral, readString } from "../lexer/literals.ts";
import * as t from "../lexer/tokens.ts";
import { Refusal } from "../problems.ts";
import type {
  Angles,
  Argument,
  Brackets,
  Destination,
  Expression,
  Keyword,
  Labelled,
  Name,
  Operand,
  RegisterRange,
  Sized,
  Tag,
  Word,
  Writeback,
} from "../statement.ts";
import { hasSize, type Lookahead, opensList } from "./angles.ts";
import {
  type Choice,
  choice,
  ExpressionGrammar,
} from "./expression-grammar.ts";

/** While Chevrotain records the grammar, every token is `EOF`. */
const wordEnds = [
  t.Comma,
  t.End,
  t.Quoted,
  t.OpenString,
  t.OpenComment,
  t.Stray,
  EOF,
];

/** The manual prints these with a comma after the last operand. */
const mayEndInComma = /\bsetc\./i;

function endsItem({ tokenType }: IToken): boolean {
  return (
    tokenType === t.Comma || tokenType === t.End || tokenType === t.RightBracket
  );
}

export abstract class OperandGrammar extends ExpressionGrammar {
  #isAfterArrow = false;
  readonly #ahead: Lookahead = (distance) => this.LA(distance);
  /** After a name, `!` is that of `sp!`. */
  readonly #continuesItem = (): boolean =>
    this.LA(1).tokenType === t.Bang
      ? this.LA(0).tokenType !== t.PlainName && !endsItem(this.LA(2))
      : !opensList(this.#ahead);
  readonly #closesNoList = (): boolean => this.LA(1).tokenType !== t.Greater;

  protected operands({ name }: Name): Operand[] {
    this.#isAfterArrow = false;

    const operands: Operand[] = [];
    this.MANY(() => {
      const hasComma = this.OPTION(this.#comma);
      if (
        hasComma &&
        this.LA(1).tokenType === t.End &&
        mayEndInComma.test(name)
      )
        return;
      operands.push(this.OR1(this.#operands));
    });
    return operands;
  }

  readonly #comma = (): IToken => this.CONSUME(t.Comma);
  readonly #isAlone = (): boolean => endsItem(this.LA_FAST(2));

  /** Most operands are one token, which need not pass through the rules of expressions. */
  readonly #alone: IOrAlt<Expression>[] = [
    {
      GATE: this.#isAlone,
      ALT: () => this.nameOf(this.CONSUME4(t.Identifier)),
    },
    {
      GATE: this.#isAlone,
      ALT: () => this.literal(this.CONSUME4(t.Numeral), readNumeral),
    },
  ];

  readonly #operands: Choice<Operand> = {
    ERR_MSG: "an operand",
    DEF: [
      ...this.#alone,
      {
        GATE: () => hasSize(this.#ahead, this.#isAfterArrow),
        ALT: () => this.SUBRULE(this.sized),
      },
      // An operand that starts with `[` is never an expression.
      { IGNORE_AMBIGUITIES: true, ALT: () => this.SUBRULE(this.brackets) },
      { ALT: () => this.SUBRULE(this.item) },
      { ALT: () => this.SUBRULE(this.namedSource) },
      { ALT: () => this.SUBRULE(this.destination) },
      { ALT: () => this.SUBRULE(this.angles) },
    ],
  };

  private readonly destination = this.RULE("destination", (): Operand => {
    this.CONSUME(t.Arrow);
    this.#isAfterArrow = true;
    return this.OR(this.#destinations);
  });

  readonly #destinations: Choice<Operand> = choice<Operand>(
    "a name",
    () => this.#register(),
    () => {
      const start = this.startOf(this.LA(0));
      const { items, end } = this.SUBRULE(this.brackets);
      return { kind: "destinations", items, start, end };
    },
  );

  #register(): Destination {
    const start = this.startOf(this.LA(0));
    const register = this.OR4(this.#registers);
    const sized = this.mayComeNext(t.Less)
      ? this.OPTION1(() => this.#size())
      : undefined;
    const { end } = sized ?? register;
    return { kind: "destination", register, size: sized?.size, start, end };
  }

  readonly #registers: Choice<Name> = choice(
    "a name",
    () => this.nameOf(this.CONSUME(t.PlainName)),
    () => this.SUBRULE(this.namedValue),
  );

  /** `%x.fs`, where an operand starts. After an expression, the same tokens are a remainder. */
  private readonly namedValue = this.RULE("namedValue", (): Name => {
    const start = this.startOf(this.CONSUME(t.Percent));
    const word = this.nameOf(this.CONSUME(t.PlainName));
    const { end } = word;
    if (!this.RECORDING_PHASE && word.start !== start + 1) {
      const message = "a named value has no space after its `%`";
      throw new Refusal("syntax", message, { start, end });
    }
    return { kind: "name", name: `%${word.name}`, start, end };
  });

  private readonly namedSource = this.RULE("namedSource", (): Expression => {
    const left = this.SUBRULE(this.namedValue);
    const shifted = this.OPTION((): Expression => {
      this.CONSUME(t.ShiftLeft);
      const right = this.SUBRULE(this.term);
      const { start } = left;
      return {
        kind: "binary",
        operator: "<<",
        left,
        right,
        start,
        end: right.end,
      };
    });
    return shifted ?? left;
  });

  private readonly sized = this.RULE("sized", (): Sized => {
    const register = this.OR4(this.#registers);
    const { size, end } = this.#size();
    return { kind: "sized", register, size, start: register.start, end };
  });

  #size(): { readonly size: Expression; readonly end: number } {
    const start = this.startOf(this.CONSUME(t.Less));
    const text = this.OPTION3(() => this.OR3(this.#sizes));
    const end = this.endOf(this.CONSUME(t.Greater));
    return { size: text ?? { kind: "name", name: "", start, end }, end };
  }

  readonly #sizes: Choice<Expression> = {
    ERR_MSG: "a size",
    DEF: [
      {
        GATE: () =>
          !tokenMatcher(this.LA(2), t.Infix) ||
          this.LA(2).tokenType === t.Greater,
        ALT: () => this.nameOf(this.CONSUME(t.Size)),
      },
      { ALT: () => this.expression(this.#closesNoList) },
    ],
  };

  private readonly angles = this.RULE("angles", (): Angles => {
    const start = this.startOf(this.CONSUME(t.Less));
    const items: (Labelled | Expression)[] = [];
    this.MANY({
      // A `[` here more likely follows a forgotten `>` than starts an expression.
      GATE: () => this.LA(1).tokenType !== t.LeftBracket,
      DEF: () => {
        this.OPTION(() => this.CONSUME(t.Comma));
        items.push(this.SUBRULE(this.setting));
      },
    });
    const end = this.endOf(this.CONSUME(t.Greater));
    return { kind: "angles", items, start, end };
  });

  private readonly setting = this.RULE("setting", (): Labelled | Expression => {
    const first = this.expression(this.#closesNoList);
    const labelled = this.OPTION((): Labelled => {
      const label = this.#nameBefore(first, this.CONSUME(t.Colon));
      const value = this.SUBRULE1(this.chain, { ARGS: [this.#closesNoList] });
      const { start } = first;
      return { kind: "labelled", label, value, start, end: value.end };
    });
    return labelled ?? first;
  });

  private readonly brackets = this.RULE("brackets", (): Brackets => {
    const start = this.startOf(this.CONSUME(t.LeftBracket));
    const items: Operand[] = [];
    this.MANY(() => {
      this.OPTION(this.#comma);
      items.push(this.OR(this.#items));
    });
    const end = this.endOf(this.CONSUME(t.RightBracket));
    return { kind: "brackets", items, start, end };
  });

  readonly #items: Choice<Operand> = {
    ERR_MSG: "an expression",
    DEF: [
      ...this.#alone,
      { ALT: () => this.SUBRULE(this.item) },
      { ALT: () => this.SUBRULE(this.namedSource) },
    ],
  };

  /** An expression, which must be a name if `~`, `!` or `=` follows. */
  private readonly item = this.RULE("item", (): Operand => {
    const first = this.expression(this.#continuesItem);
    if (!this.RECORDING_PHASE && endsItem(this.LA_FAST(1))) return first;

    const compound = this.OPTION(() =>
      this.OR<Operand>([
        { ALT: () => this.#range(first) },
        { ALT: () => this.#writeback(first) },
        { ALT: () => this.#keyword(first) },
      ]),
    );
    return compound ?? first;
  });

  #range(before: Expression): RegisterRange {
    const first = this.#nameBefore(before, this.CONSUME(t.Tilde));
    const last = this.nameOf(this.CONSUME(t.PlainName));
    return { kind: "range", first, last, start: before.start, end: last.end };
  }

  #writeback(before: Expression): Writeback {
    const mark = this.CONSUME(t.Bang);
    const register = this.#nameBefore(before, mark);
    const end = this.endOf(mark);
    return { kind: "writeback", register, start: before.start, end };
  }

  #keyword(before: Expression): Keyword {
    const name = this.#nameBefore(before, this.CONSUME(t.Equals));
    const key = this.ACTION(() => name.name.toLowerCase());
    const value = this.SUBRULE1(this.chain);
    return { kind: "keyword", key, value, start: before.start, end: value.end };
  }

  #nameBefore(expression: Expression, mark: IToken): Name {
    return this.ACTION(() => {
      if (expression.kind === "name") return expression;
      const { start, end } = expression;
      const message = `expected a name before \`${mark.image}\``;
      throw new Refusal("syntax", message, { start, end });
    });
  }

  protected readonly argument = this.RULE("argument", (): Argument => {
    return this.OR(this.#arguments);
  });

  readonly #arguments: Choice<Argument> = {
    ERR_MSG: "an argument",
    DEF: [
      ...this.#alone,
      { ALT: () => this.expression() },
      { ALT: () => this.literal(this.CONSUME(t.Quoted), readString) },
      { ALT: () => this.#tag() },
    ],
  };

  #tag(): Tag {
    const start = this.startOf(this.CONSUME(t.Sigil));
    const { name, end } = this.OR5(this.#tagNames);
    return { kind: "tag", name, start, end };
  }

  readonly #tagNames = choice(
    "a name",
    () => this.nameOf(this.CONSUME(t.PlainName)),
    () => this.nameOf(this.CONSUME(t.Numeral)),
  );

  /** Joins the tokens up to the next space or comma, if there are any. */
  protected word(): Word | undefined {
    let next = this.LA(1);
    const start = this.startOf(next);

    let text = "";
    while (
      this.startOf(next) === start + text.length &&
      !wordEnds.includes(next.tokenType)
    ) {
      text += next.image;
      next = this.SKIP_TOKEN();
    }
    return text
      ? { kind: "word", text, start, end: start + text.length }
      : undefined;
  }
}
