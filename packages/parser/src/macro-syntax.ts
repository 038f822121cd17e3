/**
 * The arguments of a macro are text, which need not be an expression or an
 * operand. As in GNU as, a comma ends one, and so does a space that is neither
 * in brackets nor beside an operator: `1 + 2 3` is two arguments.
 */
import type { Span } from "@linx/diagnostics";
import { strayComplaint } from "./problems.ts";
import type { Lexeme, SyntaxProblem } from "./statement.ts";

/** An argument that is left out has no lexemes. */
export type MacroArgument = readonly Lexeme[];

export function splitArguments(lexemes: readonly Lexeme[]): MacroArgument[] {
  const list: MacroArgument[] = [];
  let current: Lexeme[] = [];
  let depth = 0;

  for (const lexeme of lexemes) {
    const { text } = lexeme;
    const last = current.at(-1);
    if (text === "," || (last && depth <= 0 && areApart(last, lexeme))) {
      list.push(current);
      current = [];
      depth = 0;
    }

    if (text !== ",") current.push(lexeme);
    if (text === "(" || text === "[") depth++;
    if (text === ")" || text === "]") depth--;
  }
  return current.length > 0 ? [...list, current] : list;
}

function areApart(left: Lexeme, right: Lexeme): boolean {
  const joinsRight = left.kind === "operator" || left.text === "->";
  const joinsLeft = right.kind === "operator" || /^[)\]]/.test(right.text);
  return right.isSpaced && !joinsRight && !joinsLeft;
}

/** Without comments, and with a space only where it keeps two words apart. */
export function textOf(lexemes: readonly Lexeme[]): string {
  return lexemes
    .map((lexeme, index) => {
      const last = lexemes[index - 1];
      const isApart =
        last &&
        areApart(last, lexeme) &&
        !/^[,([]/.test(last.text) &&
        lexeme.text !== ",";
      return isApart ? ` ${lexeme.text}` : lexeme.text;
    })
    .join("");
}

/** What a parameter stands for. Quotes around the whole of an argument are dropped. */
export function unquotedTextOf(argument: MacroArgument): string {
  const isQuoted = argument.length === 1 && argument[0]?.kind === "string";
  return isQuoted ? textOf(argument).slice(1, -1) : textOf(argument);
}

/** The name in `name=value`. */
export function keywordOf([name, sign]: MacroArgument): Lexeme | undefined {
  return name?.kind === "name" && sign?.text === "=" ? name : undefined;
}

/** `name`, `name=default`, `name:req` or `name:vararg`. */
export interface MacroParameter extends Span {
  readonly name: string;
  readonly qualifier?: "req" | "vararg";
  readonly fallback: string;
}

export function readParameter(
  lexemes: MacroArgument,
  statement: Span,
  valueText: (argument: MacroArgument) => string,
): MacroParameter | SyntaxProblem {
  const [name, colon, word] = lexemes;
  if (name?.kind !== "name")
    return expected("the name of a parameter", name, statement);

  const { start, end } = name;
  const isQualified = colon?.text === ":";
  const qualifier = qualifiers.find(
    (each) => isQualified && each === word?.text.toLowerCase(),
  );
  if (isQualified && !qualifier)
    return expected("`req` or `vararg`", word, colon);

  const [sign, ...value] = lexemes.slice(qualifier ? 3 : 1);
  if (sign && sign.text !== "=") return expected("`=` or `,`", sign, name);

  const fallback = valueText(value);
  return { name: name.text, qualifier, fallback, start, end };
}

const qualifiers = ["req", "vararg"] as const;

/** `place` is blamed if nothing was found. */
export function expected(
  what: string,
  found: Lexeme | undefined,
  place: Span,
): SyntaxProblem {
  const message =
    found?.kind === "stray" ? strayComplaint(found.text) : `expected ${what}`;
  return { code: "syntax", message, span: found ?? place };
}
