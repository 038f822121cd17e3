/** Text to tokens, of which a known line is one. */
import {
  type CustomPatternMatcherReturn,
  createToken,
  type IToken,
  Lexer,
  type TokenType,
} from "chevrotain";
import { codesOf } from "./codes.ts";
import type { KnownLines } from "./known-lines.ts";
import * as t from "./tokens.ts";

/** Its payload is the line's record. It takes in the line break and the next indentation, as `End` would. */
export const KnownLine = createToken({
  name: "KnownLine",
  pattern: matchKnownLine,
  start_chars_hint: t.PlainName.START_CHARS_HINT,
});

export const lexerVocabulary: TokenType[] = [KnownLine, ...t.vocabulary];

// Made on first use, so that a program that parses nothing does not pay.
let lexer: Lexer | undefined;
/** Chevrotain has no way to hand a pattern anything of our own. */
let knownLines: KnownLines | undefined;

export function tokenize(text: string, known?: KnownLines): IToken[] {
  lexer ??= new Lexer(lexerVocabulary, {
    positionTracking: "onlyOffset",
    skipValidations: true,
  });

  knownLines = known;
  const { tokens } = lexer.tokenize(text);

  // These would keep the source alive.
  knownLines = undefined;
  match[0] = "";
  return tokens;
}

const tab = 0x09;
const space = 0x20;

/** The lexer is done with a match before it asks for the next. */
const match: CustomPatternMatcherReturn = [""];

function matchKnownLine(
  text: string,
  start: number,
  earlier: IToken[],
): CustomPatternMatcherReturn | null {
  const before = earlier.at(-1)?.tokenType ?? t.End;
  if (!knownLines || (before !== t.End && before !== KnownLine)) return null;

  const record = knownLines.find(text, start);
  if (record === 0) return null;

  const codes = codesOf(text);
  let end = start + knownLines.lineLengthOf(record) + 1;
  while (codes[end] === tab || codes[end] === space) end++;

  match[0] = text.slice(start, end);
  match.payload = record;
  return match;
}
