import { type IToken, Lexer } from "chevrotain";
import type { KnownLines, PlacedText, Repeater } from "./known-lines.ts";
import { endOfLine } from "./line-shape.ts";
import type { Statement } from "./statement.ts";
import { StatementGrammar, type Visitor } from "./statement-grammar.ts";
import { OpenComment, vocabulary } from "./tokens.ts";

/**
 * The text is read a few lines at a time. Tokens then die young, which saves
 * time and most of the memory that a large file would take.
 */
const chunkLength = 4096;

// Made on first use, so that a program that parses nothing does not pay.
let lexer: Lexer | undefined;
let grammar: StatementGrammar | undefined;

export interface Listener extends Visitor, Repeater {
  /** Always the same ones, but they may be withheld for a while. Each goes to `repeat`. */
  readonly knownLines?: KnownLines;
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
      const { knownLines } = listener;
      const from = this.#chunkEnd;
      this.#chunkEnd = knownLines?.replay(this.#source, from, listener) ?? from;
      if (this.isAtEnd || listener.isPaused) return;
      this.#nextChunk(knownLines);
    }

    grammar ??= new StatementGrammar(false);
    const base = this.#source.base + this.#chunkStart;
    this.#tokens = grammar.read(this.#tokens, base, listener);
  }

  #nextChunk(knownLines: KnownLines | undefined): void {
    const { text } = this.#source;
    const start = this.#chunkEnd;
    let end = endOfChunk(text, start, knownLines);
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

/** It has a line at least, and ends before one that is known. */
function endOfChunk(
  text: string,
  start: number,
  knownLines: KnownLines | undefined,
): number {
  const limit = Math.min(start + chunkLength, text.length);
  let end = endOfLine(text, knownLines ? start : limit);
  while (end < limit && !knownLines?.has(text, end)) end = endOfLine(text, end);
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
