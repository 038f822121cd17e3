/** The grammar of statements, and recovery from one that is malformed. */
import {
  EOF,
  type IRecognitionException,
  type IToken,
  isRecognitionException,
  tokenMatcher,
} from "chevrotain";
import { lexemeOf } from "../lexer/lexemes.ts";
import { readLabelNumber, readString } from "../lexer/literals.ts";
import * as t from "../lexer/tokens.ts";
import { Refusal, unexpectedToken } from "../problems.ts";
import type {
  Argument,
  Lexeme,
  MalformedStatement,
  Statement,
  SyntaxProblem,
} from "../statement.ts";
import { type Choice, choice } from "./expression-grammar.ts";
import { OperandGrammar } from "./operand-grammar.ts";

/** How many of a directive's first arguments are words, not expressions. */
const wordCounts: ReadonlyMap<string, number> = new Map([
  [".section", 1],
  [".pushsection", 1],
  [".allow", Infinity],
  [".float", Infinity],
  [".single", Infinity],
  [".double", Infinity],
  [".float16", Infinity],
  [".bfloat16", Infinity],
]);

/** The arguments of these are words and strings, with only spaces between them. */
const spacedDirectives = new Set([".file", ".loc"]);

/** In these, strings with no comma between them are one. */
const stringDirectives = new Set([".ascii", ".asciz", ".string"]);

const statementEnds = [t.End, t.OpenComment, EOF];

/** Is told of each statement before the next is read, so it may steer the reading. */
export interface Visitor {
  /**
   * Whether the statement that starts with this word is to be left unparsed.
   * `isDefinition` tells that a `:` or a `=` follows the word.
   */
  wantsVerbatim(word: string, isDefinition: boolean): boolean;
  visit(statement: Statement): void;
  readonly isPaused: boolean;
}

export class StatementGrammar extends OperandGrammar {
  constructor(validate: boolean) {
    super(validate);
    this.performSelfAnalysis();
  }

  /** Reads whole lines, whose text begins at `base`. Gives the tokens that a pause has left. */
  read(tokens: IToken[], base: number, visitor: Visitor): IToken[] {
    this.input = tokens;
    this.base = base;
    const { length } = tokens;
    const next = this.lines(visitor);
    // Chevrotain pads the list that it is given.
    if (next.tokenType === EOF) return [];
    return tokens.slice(tokens.indexOf(next), length);
  }

  /** A plain loop, as `MANY` would stop at a token that starts no statement. */
  private readonly lines = this.RULE("lines", (visitor: Visitor): IToken => {
    let next = this.LA(1);
    do {
      if (next.tokenType === t.End) {
        this.SKIP_TOKEN();
      } else {
        const statement = this.#statementAt(next, visitor);
        if (!this.RECORDING_PHASE) visitor.visit(statement);
      }
      next = this.LA(1);
    } while (next.tokenType !== EOF && !visitor.isPaused);

    // Chevrotain would take what is left for an error.
    this.ACTION(() => {
      this.input = [];
    });
    return next;
  });

  #statementAt(first: IToken, visitor: Visitor): Statement {
    if (!this.RECORDING_PHASE && this.#isWantedVerbatim(first, visitor))
      return this.#verbatim(first);

    try {
      return this.OR(this.#statements);
    } catch (error) {
      return this.#recover(first, error as Error);
    }
  }

  #isWantedVerbatim(first: IToken, visitor: Visitor): boolean {
    if (first.tokenType === t.OpenComment) return false;
    return visitor.wantsVerbatim(first.image, this.#startsDefinition());
  }

  #startsDefinition(): boolean {
    const { tokenType } = this.LA(2);
    return tokenType === t.Colon || tokenType === t.Equals;
  }

  /** A label is a statement of its own, even one such as `.L\@:` that is no name yet. */
  #verbatim(first: IToken): Statement {
    const name = this.nameOf(first);
    const lexemes: Lexeme[] = [];
    let { end } = name;
    let isFirstWord = true;

    let next = this.SKIP_TOKEN();
    while (!statementEnds.includes(next.tokenType)) {
      const lexeme = lexemeOf(next, this.startOf(next), end);
      lexemes.push(lexeme);
      end = lexeme.end;
      isFirstWord &&= !lexeme.isSpaced;

      const endsLabel = isFirstWord && next.tokenType === t.Colon;
      next = this.SKIP_TOKEN();
      if (endsLabel) break;
    }
    return { kind: "verbatim", name, lexemes, start: name.start, end };
  }

  readonly #statements: Choice<Statement> = {
    ERR_MSG: "a label, an instruction or a directive",
    DEF: [
      {
        GATE: () => this.LA(2).tokenType === t.Colon,
        ALT: () => this.#label(),
      },
      {
        GATE: () => this.LA(2).tokenType === t.Equals,
        ALT: () => this.SUBRULE(this.assignment),
      },
      { ALT: () => this.#instruction() },
      { ALT: () => this.SUBRULE(this.directive) },
      { ALT: () => this.SUBRULE(this.numericLabel) },
    ],
  };

  #label(): Statement {
    const name = this.nameOf(this.CONSUME(t.Identifier));
    const end = this.endOf(this.CONSUME(t.Colon));
    return { kind: "label", name, start: name.start, end };
  }

  private readonly numericLabel = this.RULE("numericLabel", (): Statement => {
    const token = this.CONSUME(t.Numeral);
    const end = this.endOf(this.CONSUME(t.Colon));
    const label = this.literal(token, readLabelNumber);
    return { kind: "numericLabel", label, start: this.startOf(token), end };
  });

  private readonly assignment = this.RULE("assignment", (): Statement => {
    const name = this.nameOf(this.CONSUME(t.Identifier));
    this.CONSUME(t.Equals);
    const value = this.expression();
    this.CONSUME(t.End);
    return {
      kind: "assignment",
      name,
      value,
      start: name.start,
      end: value.end,
    };
  });

  #instruction(): Statement {
    const mnemonic = this.nameOf(this.CONSUME(t.PlainName));
    const operands = this.operands(mnemonic);
    this.CONSUME(t.End);

    const { start } = mnemonic;
    const { end } = operands.at(-1) ?? mnemonic;
    return { kind: "instruction", mnemonic, operands, start, end };
  }

  private readonly directive = this.RULE("directive", (): Statement => {
    const name = this.nameOf(this.CONSUME(t.DotName));
    const lowerCase = name.name.toLowerCase();
    const isSpaced = spacedDirectives.has(lowerCase);
    const joinsStrings = stringDirectives.has(lowerCase);
    const words = isSpaced ? 1 : (wordCounts.get(lowerCase) ?? 0);

    const list: Argument[] = lowerCase === ".type" ? this.#spacedName() : [];
    list.push(this.SUBRULE(this.slot, { ARGS: [words > 0] }));
    if (joinsStrings) this.#joinStrings(list);
    this.MANY(() => {
      this.CONSUME(t.Comma);
      list.push(this.SUBRULE1(this.slot, { ARGS: [words > list.length] }));
      if (joinsStrings) this.#joinStrings(list);
    });
    if (isSpaced) this.#readSpaced(list);
    this.OR(this.#listEnd);

    if (list.length === 1 && list[0]?.kind === "omitted") list.pop();
    const { end } = list.at(-1) ?? name;
    return { kind: "directive", name, arguments: list, start: name.start, end };
  });

  /** Takes a name that no comma follows, as in `.type x STT_OBJECT`. */
  #spacedName(): Argument[] {
    const next = this.LA(1);
    if (!tokenMatcher(next, t.Identifier) || this.LA(2).tokenType === t.Comma)
      return [];
    this.SKIP_TOKEN();
    return [this.nameOf(next)];
  }

  /** Adds the strings that follow to the last of the list. */
  #joinStrings(list: Argument[]): void {
    const first = list.at(-1);
    if (first?.kind !== "string" || this.LA(1).tokenType !== t.Quoted) return;

    const parts = [first];
    for (let next = this.LA(1); next.tokenType === t.Quoted; ) {
      parts.push(this.literal(next, readString));
      next = this.SKIP_TOKEN();
    }
    const bytes = Uint8Array.from(parts.flatMap((part) => [...part.bytes]));
    list[list.length - 1] = { ...first, bytes, end: this.endOf(this.LA(0)) };
  }

  #readSpaced(list: Argument[]): void {
    for (;;) {
      const argument = this.SUBRULE(this.slot, { ARGS: [true] });
      if (argument.kind === "omitted") return;
      list.push(argument);
    }
  }

  readonly #listEnd = choice("`,` or the end of the statement", () =>
    this.CONSUME(t.End),
  );

  /** Whatever stands between two commas. */
  private readonly slot = this.RULE("slot", (isWord: boolean): Argument => {
    const start = this.endOf(this.LA(0));
    const word = isWord ? this.word() : undefined;
    const argument = word ?? this.OPTION(() => this.SUBRULE(this.argument));
    return argument ?? { kind: "omitted", start, end: start };
  });

  /** Skips the rest of the statement that began with `first`. */
  #recover(first: IToken, error: Error): MalformedStatement {
    let offset = 1;
    while (this.LA(offset) !== first) offset--;

    const tokens: IToken[] = [];
    for (let next = first; next.tokenType !== t.End; next = this.LA(++offset)) {
      if (next.tokenType === EOF) break;
      tokens.push(next);
    }
    for (; offset > 0; offset--) this.SKIP_TOKEN();

    const isNamed = [t.PlainName, t.DotName].includes(first.tokenType);
    return {
      kind: "malformed",
      name: isNamed ? this.nameOf(first) : undefined,
      problem: this.#problem(error, tokens),
      start: this.startOf(first),
      end: this.endOf(tokens.at(-1) ?? first),
    };
  }

  #problem(error: Error, tokens: readonly IToken[]): SyntaxProblem {
    if (error instanceof Refusal) return error.problem;
    if (!isRecognitionException(error)) throw error;

    const { token, message } = error as IRecognitionException;
    return unexpectedToken(token, message, tokens, (each) => this.spanOf(each));
  }
}
