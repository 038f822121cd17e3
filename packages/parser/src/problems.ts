/** The words in which the parser reports what it cannot read. */
import type { Span } from "@linx/diagnostics";
import type { IParserErrorMessageProvider, IToken } from "chevrotain";
import type { SyntaxProblem } from "./statement.ts";
import * as t from "./tokens.ts";

/** Abandons a statement. The grammar catches it, and goes on with the next. */
export class Refusal extends Error {
  readonly problem: SyntaxProblem;

  constructor(code: SyntaxProblem["code"], message: string, span: Span) {
    super(message);
    this.problem = { code, message, span };
  }
}

/** Makes the message of a Chevrotain error just what was expected. */
export const expectations: IParserErrorMessageProvider = {
  buildMismatchTokenMessage: ({ expected }) => expected.LABEL ?? expected.name,
  buildNoViableAltMessage: ({ customUserDescription }) =>
    customUserDescription ?? "something else",
  buildEarlyExitMessage: () => "something more",
  buildNotAllInputParsedMessage: () => "a statement",
};

/** `statement` is all the tokens of the statement in which `found` stands. */
export function unexpectedToken(
  found: IToken,
  expected: string,
  statement: readonly IToken[],
  spanOf: (token: IToken) => Span,
): SyntaxProblem {
  const span = spanOf(found);
  if (found.image === "\\") {
    const message = "macros and their `\\` arguments are not supported yet";
    return { code: "unsupported", message, span };
  }

  // What is missing at the end belongs after the last token, not after a comment.
  const last = statement.at(-1);
  if (found.tokenType === t.End && last) {
    const { end } = spanOf(last);
    const message = `expected ${expected} after ${quote(last.image)}`;
    return { code: "syntax", message, span: { start: end, end } };
  }

  return { code: "syntax", message: complaint(found, expected), span };
}

function complaint({ tokenType, image }: IToken, expected: string): string {
  if (tokenType === t.OpenComment) return "this comment has no closing `*/`";
  if (tokenType === t.OpenString) return 'this string has no closing `"`';
  if (tokenType !== t.Stray) {
    return `expected ${expected}, found ${quote(image)}`;
  }

  if (/[!-~]/.test(image)) return `unexpected character ${quote(image)}`;
  const code = (image.codePointAt(0) ?? 0).toString(16).toUpperCase();
  return `unexpected character U+${code.padStart(4, "0")}`;
}

export function quote(text: string): string {
  return `\`${text.length > 40 ? `${text.slice(0, 40)}...` : text}\``;
}
