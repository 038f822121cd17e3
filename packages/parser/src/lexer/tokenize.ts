/**
 * The scanner: the first character picks a few token types, and the first of those to match wins.
 *
 * Chevrotain's `Lexer` gives the same tokens, but setting one up takes longer than to assemble a
 * small file, as it fills a table for all 65,536 characters.
 */
import { type IToken, Lexer, type TokenType } from "chevrotain";
import { codesOf, notAscii } from "./character-codes.ts";
import type { Matcher } from "./patterns.ts";
import { Stray, vocabulary } from "./tokens.ts";

interface Rule {
  readonly tokenType: TokenType;
  readonly pattern: Matcher;
  readonly isSkipped: boolean;
}

function ruleOf(tokenType: TokenType): Rule {
  const pattern = tokenType.PATTERN as Matcher;
  return { tokenType, pattern, isSkipped: tokenType.GROUP === Lexer.SKIPPED };
}

/** By the code of the first character. */
const rules = Array.from({ length: notAscii + 1 }, (): Rule[] => []);
for (const tokenType of vocabulary) {
  const rule = ruleOf(tokenType);
  for (const first of (tokenType.START_CHARS_HINT ?? []) as string[])
    rules[Math.min(first.charCodeAt(0), notAscii)]?.push(rule);
}
const stray = ruleOf(Stray);

export function tokenize(text: string): IToken[] {
  const codes = codesOf(text);
  const tokens: IToken[] = [];

  for (let startOffset = 0; startOffset < text.length; ) {
    const candidates = rules[codes[startOffset] as number] as Rule[];
    for (let at = 0; ; at++) {
      const { tokenType, pattern, isSkipped } = candidates[at] ?? stray;
      const match = pattern(text, startOffset);
      if (!match) continue;

      const image = match[0];
      const tokenTypeIdx = tokenType.tokenTypeIdx as number;
      if (!isSkipped)
        tokens.push({ image, startOffset, tokenTypeIdx, tokenType } as IToken);
      startOffset += image.length;
      break;
    }
  }
  return tokens;
}
