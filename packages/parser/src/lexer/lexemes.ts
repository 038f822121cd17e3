import { type IToken, tokenMatcher } from "chevrotain";
import type { Lexeme } from "../statement.ts";
import * as t from "./tokens.ts";

/** `earlier` is where the token before it ends. */
export function lexemeOf(
  token: IToken,
  start: number,
  earlier: number,
): Lexeme {
  const text = token.image;
  const end = start + text.length;
  return { kind: kindOf(token), text, isSpaced: start > earlier, start, end };
}

const operators = [t.Infix, t.Prefix, t.At, t.Colon, t.Equals];

function kindOf(token: IToken): Lexeme["kind"] {
  if (tokenMatcher(token, t.Identifier)) return "name";
  if (token.tokenType === t.Quoted) return "string";
  if (token.tokenType === t.Stray) return "stray";
  return operators.some((type) => tokenMatcher(token, type))
    ? "operator"
    : "other";
}
