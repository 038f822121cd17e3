/** The words in which a script is refused. */
import type { Diagnostic, DiagnosticCode } from "@linx/diagnostics";
import { EOF, type IToken } from "chevrotain";
import { quote } from "../problems.ts";
import type { Tokens } from "./tokens.ts";
import type { Place } from "./tree.ts";

/**
 * Abandons the reading of a script, or one step in carrying it out. Every forward reference
 * throws one, so it is no `Error`, which would take the time to record a stack.
 */
export class ScriptError {
  readonly message: string;
  readonly #code: DiagnosticCode;
  readonly #place: Place;

  constructor(
    code: "script" | "unsupported" | "limit" | "undefined-symbol",
    message: string,
    place: Place,
  ) {
    this.message = message;
    this.#code = code;
    this.#place = place;
  }

  get diagnostic(): Diagnostic {
    const location = this.#place.source.locate(this.#place);
    return {
      severity: "error",
      code: this.#code,
      message: this.message,
      labels: [{ location }],
    };
  }
}

export function unsupported(what: string, place: Place): ScriptError {
  const message = `${what} is not supported in a linker script`;
  return new ScriptError("unsupported", message, place);
}

export function unexpected(
  found: IToken,
  expected: string,
  place: Place,
  tokens: Tokens,
): ScriptError {
  return found.tokenType === tokens.Unsupported
    ? unsupported(quote(found.image), place)
    : new ScriptError("script", complaint(found, expected, tokens), place);
}

function complaint(
  { tokenType, image }: IToken,
  expected: string,
  tokens: Tokens,
): string {
  if (tokenType === EOF) return `expected ${expected}, and the script ends`;
  if (tokenType === tokens.OpenComment)
    return "this comment has no closing `*/`";
  if (image === '"') return 'this string has no closing `"`';
  if (image === "#")
    return "a script has no `#` lines; comments stand between `/*` and `*/`";
  if (/^[!-~]/.test(image) || tokenType !== tokens.Stray)
    return `expected ${expected}, found ${quote(image)}`;

  const code = (image.codePointAt(0) ?? 0).toString(16).toUpperCase();
  const character = `U+${code.padStart(4, "0")}`;
  const plain = image.normalize("NFKC");
  return /^[ -~]$/.test(plain)
    ? `${character} is a full-width or special form of ${quote(plain)}; write the ASCII one`
    : `unexpected character ${character}`;
}
