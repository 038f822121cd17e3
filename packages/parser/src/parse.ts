import { Lexer } from "chevrotain";
import type { Statement } from "./statement.ts";
import { StatementGrammar } from "./statement-grammar.ts";
import { OpenComment, vocabulary } from "./tokens.ts";

/**
 * The text is read a few lines at a time. Tokens then die young, which saves
 * time and most of the memory that a large file would take.
 */
const chunkLength = 4096;

// Made on first use, so that a program that parses nothing does not pay.
let lexer: Lexer | undefined;
let grammar: StatementGrammar | undefined;

/**
 * Hands each statement of `text` to `visit`, in order. One that cannot be read
 * arrives as a `malformed` statement, which says why. `hasEnough` is asked
 * every few lines, and ends the reading early.
 */
export function parse(
  text: string,
  visit: (statement: Statement) => void,
  hasEnough = (): boolean => false,
): void {
  lexer ??= new Lexer(vocabulary, {
    positionTracking: "onlyOffset",
    skipValidations: true,
  });
  grammar ??= new StatementGrammar(false);

  let start = 0;
  let length = chunkLength;
  while (start < text.length && !hasEnough()) {
    const end = endOfLine(text, start + length);
    const { tokens } = lexer.tokenize(`${text.slice(start, end)}\n`);

    // A comment may close beyond the chunk.
    if (tokens.at(-1)?.tokenType === OpenComment && end < text.length) {
      length = 2 * (end - start);
      continue;
    }

    for (const statement of grammar.read(tokens, start)) visit(statement);
    start = end;
    length = chunkLength;
  }
}

function endOfLine(text: string, from: number): number {
  const lineBreak = /[\r\n]/g;
  lineBreak.lastIndex = from;
  return lineBreak.exec(text)?.index ?? text.length;
}
