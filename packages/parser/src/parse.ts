/** Drives the parser: lines that hit the line cache are replayed, and the rest go through the lexer and the grammar. */
import { type IToken, Lexer } from "chevrotain";
import { StatementGrammar, type Visitor } from "./grammar/statement-grammar.ts";
import { OpenComment, vocabulary } from "./lexer/tokens.ts";
import type {
  LineCache,
  PlacedText,
  Repeater,
} from "./line-cache/line-cache.ts";
import { endOfLine } from "./line-cache/line-shape.ts";
import type {
  AssignmentStatement,
  Expression,
  MalformedStatement,
  Statement,
  SyntaxProblem,
} from "./statement.ts";

/**
 * The text is read a few lines at a time. Tokens are then short-lived, which saves
 * garbage collection and most of the memory that a large file would take.
 */
const chunkLength = 4096;

// Made on first use, so that a program that parses nothing does not pay.
let lexer: Lexer | undefined;
let grammar: StatementGrammar | undefined;
/** For a listener that parses while `grammar` is in the middle of a line. */
let innerGrammar: StatementGrammar | undefined;

export interface Listener extends Visitor, Repeater {
  /** Its hits go to `repeat`. The listener may leave it out for a while, as inside a macro's definition, but never swaps it. */
  readonly lineCache?: LineCache;
}

/** A text that is being read. It may be put aside for another, and taken up again. */
export class Parser {
  readonly #source: PlacedText;

  #chunkStart = 0;
  #chunkEnd = 0;
  /** What is left of the chunk. */
  #tokens: IToken[] = [];

  /** Spans count from `base`. */
  constructor(text: string, base = 0) {
    this.#source = { text, base };
  }

  get isAtEnd(): boolean {
    const { length } = this.#source.text;
    return this.#tokens.length === 0 && this.#chunkEnd >= length;
  }

  /**
   * Hands the statements of the next few lines to the listener, until it pauses.
   * One that cannot be read arrives as a `malformed` statement, which says why.
   */
  advance(listener: Listener): void {
    if (this.#tokens.length === 0) {
      const { lineCache } = listener;
      const from = this.#chunkEnd;
      this.#chunkEnd = lineCache?.replay(this.#source, from, listener) ?? from;
      if (this.isAtEnd || listener.isPaused) return;
      this.#nextChunk(lineCache);
    }

    grammar ??= new StatementGrammar(false);
    const base = this.#source.base + this.#chunkStart;
    this.#tokens = grammar.read(this.#tokens, base, listener);
  }

  #nextChunk(lineCache: LineCache | undefined): void {
    const { text } = this.#source;
    const start = this.#chunkEnd;
    let end = endOfChunk(text, start, lineCache);
    this.#tokens = tokenize(text, start, end);

    // A comment may close beyond the chunk.
    while (
      this.#tokens.at(-1)?.tokenType === OpenComment &&
      end < text.length
    ) {
      end = endOfLine(text, end + (end - start));
      this.#tokens = tokenize(text, start, end);
    }
    this.#chunkStart = start;
    this.#chunkEnd = end;
  }
}

/** A chunk has at least one line, and ends before the next line that is in the cache. */
function endOfChunk(
  text: string,
  start: number,
  lineCache: LineCache | undefined,
): number {
  const limit = Math.min(start + chunkLength, text.length);
  let end = endOfLine(text, lineCache ? start : limit);
  while (end < limit && !lineCache?.has(text, end)) end = endOfLine(text, end);
  return end;
}

function tokenize(text: string, start: number, end: number): IToken[] {
  lexer ??= new Lexer(vocabulary, {
    positionTracking: "onlyOffset",
    skipValidations: true,
  });
  const lines = text.slice(start, end);
  return lexer.tokenize(end < text.length ? lines : `${lines}\n`).tokens;
}

/** Hands each statement of a text with no macros to `visit`, in order. */
export function parse(
  text: string,
  visit: (statement: Statement) => void,
): void {
  const parser = new Parser(text);
  const listener = { wantsVerbatim: () => false, visit, isPaused: false };
  while (!parser.isAtEnd) parser.advance(listener);
}

/** An expression by itself, whose text begins at `base`. */
export function parseExpression(
  text: string,
  base: number,
): Expression | SyntaxProblem {
  const lead = ". = ";
  const line = lead + text;
  const statements: Statement[] = [];
  innerGrammar ??= new StatementGrammar(false);
  innerGrammar.read(tokenize(line, 0, line.length), base - lead.length, {
    wantsVerbatim: () => false,
    visit: (statement) => statements.push(statement),
    isPaused: true,
  });

  const first = statements[0] as AssignmentStatement | MalformedStatement;
  return first.kind === "assignment" ? first.value : first.problem;
}
