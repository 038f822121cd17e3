import type { IToken } from "chevrotain";
import type { KnownLines } from "./known-lines.ts";
import { KnownLine, tokenize } from "./lexer.ts";
import type { Statement } from "./statement.ts";
import { type Listener, StatementGrammar } from "./statement-grammar.ts";
import { OpenComment } from "./tokens.ts";

/**
 * The text is read a few lines at a time. Tokens then die young, which saves
 * time and most of the memory that a large file would take.
 */
const chunkLength = 4096;

// Made on first use, so that a program that parses nothing does not pay.
let grammar: StatementGrammar | undefined;

/** A text that is being read. It may be put aside for another, and taken up again. */
export class Parser {
  readonly #text: string;
  readonly #base: number;

  #chunkStart = 0;
  #chunkEnd = 0;
  /** What is left of the chunk. */
  #tokens: IToken[] = [];

  /** Spans count from `base`. */
  constructor(text: string, base = 0) {
    this.#text = text;
    this.#base = base;
  }

  get isAtEnd(): boolean {
    return this.#tokens.length === 0 && this.#chunkEnd >= this.#text.length;
  }

  /**
   * Hands the statements of the next few lines to the listener, until it pauses.
   * One that cannot be read arrives as a `malformed` statement, which says why.
   */
  advance(listener: Listener): void {
    const { knownLines } = listener;
    const [next] = this.#tokens;
    if (!next) this.#nextChunk(knownLines);
    else if (next.tokenType === KnownLine && !knownLines) this.#spellOut(next);

    grammar ??= new StatementGrammar(false);
    const base = this.#base + this.#chunkStart;
    this.#tokens = grammar.read(this.#tokens, base, listener);
  }

  #nextChunk(knownLines: KnownLines | undefined): void {
    const text = this.#text;
    const start = this.#chunkEnd;
    for (let length = chunkLength; ; length = 2 * (this.#chunkEnd - start)) {
      this.#chunkStart = start;
      this.#chunkEnd = endOfLine(text, start + length);
      this.#tokens = tokenize(this.#chunk(), knownLines);

      // A comment may close beyond the chunk.
      const isCut = this.#tokens.at(-1)?.tokenType === OpenComment;
      if (!isCut || this.#chunkEnd >= text.length) return;
    }
  }

  /** Reads the rest of the chunk again, for a listener that has stopped taking known lines. */
  #spellOut({ startOffset }: IToken): void {
    this.#chunkStart += startOffset;
    this.#tokens = tokenize(this.#chunk());
  }

  #chunk(): string {
    const lines = this.#text.slice(this.#chunkStart, this.#chunkEnd);
    return this.#chunkEnd < this.#text.length ? lines : `${lines}\n`;
  }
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

/** Just past the line break. */
function endOfLine(text: string, from: number): number {
  const lineBreak = /[\r\n]/g;
  lineBreak.lastIndex = from;
  return lineBreak.test(text) ? lineBreak.lastIndex : text.length;
}
