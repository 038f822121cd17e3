/** The words in which the parser reports what it cannot read. */
import type { Span } from "@linx/diagnostics";
import type { IParserErrorMessageProvider, IToken } from "chevrotain";
import * as t from "./lexer/tokens.ts";
import type { SyntaxProblem } from "./statement.ts";

/** Abandons a statement. The grammar catches it, and goes on with the next. */
export class Refusal extends Error {
  readonly problem: SyntaxProblem;

  constructor(code: SyntaxProblem["code"], message: string, span: Span) {
    super(message);
    this.problem = { code, message, span };
  }
}

/** Reduces the message of a Chevrotain error to what was expected, such as "a name". */
export const expectations: IParserErrorMessageProvider = {
  buildMismatchTokenMessage: ({ expected }) => expected.LABEL ?? expected.name,
  buildNoViableAltMessage: ({ customUserDescription }) =>
    customUserDescription ?? "something else",
  buildEarlyExitMessage: () => "something more",
  buildNotAllInputParsedMessage: () => "a statement",
};

export const quotedSymbolHelp = "symbol names in quotes are not supported";

/** `statement` is all the tokens of the statement in which `found` stands. */
export function unexpectedToken(
  found: IToken,
  expected: string,
  statement: readonly IToken[],
  spanOf: (token: IToken) => Span,
): SyntaxProblem {
  const span = spanOf(found);
  const after = statement[statement.indexOf(found) + 1];
  if (found.image === "\\" && after?.startOffset === found.startOffset + 1) {
    const { end } = spanOf(after);
    return unknownParameter(after.image, { start: span.start, end });
  }

  // What is missing at the end belongs after the last token, not after a comment.
  const last = statement.at(-1);
  if (found.tokenType === t.End && last) {
    const { end } = spanOf(last);
    const message = `expected ${expected} after ${quote(last.image)}`;
    return { code: "syntax", message, span: { start: end, end } };
  }

  const message = complaint(found, expected);
  const mayBeSymbol =
    found.tokenType === t.Quoted && /label|expression|operand/.test(expected);
  return {
    code: "syntax",
    message,
    span,
    ...(mayBeSymbol && { help: quotedSymbolHelp }),
  };
}

/** Macro parameters have been substituted by now, so a `\name` that is left names no parameter. */
function unknownParameter(name: string, span: Span): SyntaxProblem {
  const message = `${quote(`\\${name}`)} names no parameter of a macro or \`.irp\` here`;
  if (!name.includes(".")) return { code: "syntax", message, span };

  const help = `a name goes on through a dot; end it with \`\\()\`, as in \`\\${name.replace(".", "\\().")}\``;
  return { code: "syntax", message, span, help };
}

function complaint({ tokenType, image }: IToken, expected: string): string {
  if (tokenType === t.OpenComment) return "this comment has no closing `*/`";
  if (tokenType === t.OpenString) return 'this string has no closing `"`';
  if (tokenType === t.Stray) return strayComplaint(image);
  return `expected ${expected}, found ${quote(image)}`;
}

/** What a Chinese keyboard types for these keys, where Unicode does not relate the two. */
// biome-ignore format: a table
const asciiOf: Readonly<Record<string, string>> = {
  "。": ".", "、": ",", "【": "[", "】": "]", "《": "<", "》": ">",
  "“": '"', "”": '"', "‘": "'", "’": "'", "—": "-",
};

export function strayComplaint(character: string): string {
  if (/[!-~]/.test(character))
    return `unexpected character ${quote(character)}`;
  if (character === "\ufffd") return "this text is not UTF-8";

  const digits = (character.codePointAt(0) ?? 0).toString(16).toUpperCase();
  const code = `U+${digits.padStart(4, "0")}`;
  if (character === "\u3000")
    return `this is a full-width space (${code}); write an ordinary one`;

  const ascii = /[！-～]/.test(character)
    ? character.normalize("NFKC")
    : asciiOf[character];
  return ascii
    ? `${quote(character)} is a full-width character (${code}); write ${quote(ascii)}`
    : `unexpected character ${code}`;
}

export function quote(text: string): string {
  return `\`${text.length > 40 ? `${text.slice(0, 40)}...` : text}\``;
}
