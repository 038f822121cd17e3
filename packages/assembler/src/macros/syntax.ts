/** How the arguments of a macro are written: plainly, or as after `.altmacro`. */
import {
  type Lexeme,
  type MacroArgument,
  textOf,
  unquotedTextOf,
} from "@linx/parser";
import { Refusal } from "../problems.ts";

export interface MacroSyntax {
  /** Whether a body has `LOCAL`, and parameters with no backslash. */
  readonly isAlternate: boolean;
  /** Prepares a list of arguments for being split. */
  group(lexemes: readonly Lexeme[]): readonly Lexeme[];
  /** The text that an argument stands for. */
  readonly valueText: (argument: MacroArgument) => string;
}

export const plainSyntax: MacroSyntax = {
  isAlternate: false,
  group: (lexemes) => lexemes,
  valueText: unquotedTextOf,
};

/** `evaluate` gives the value of what follows a `%`, or nothing if the whole is a named value. */
export function alternateSyntax(
  evaluate: (expression: MacroArgument) => bigint | undefined,
): MacroSyntax {
  return {
    isAlternate: true,
    group,
    valueText(argument) {
      const [first, ...rest] = argument;
      const text = textOf(argument);
      if (first?.text === "%") return `${evaluate(rest) ?? text}`;
      if (first?.kind !== "other" || !first.text.startsWith("<")) return text;

      const inner = first.text.slice(1, -1).replace(/!(.)/g, "$1");
      return inner + textOf(rest);
    },
  };
}

/** Makes one lexeme of each `<text>`, and keeps the `%` of `1 %2` from joining two arguments. */
function group(lexemes: readonly Lexeme[]): Lexeme[] {
  const grouped: Lexeme[] = [];
  for (let at = 0; at < lexemes.length; at++) {
    const lexeme = lexemes[at] as Lexeme;
    const before = grouped.at(-1);
    const isFirst = !before || before.text === "," || before.text === "=";
    const isPrefix = lexeme.isSpaced && !lexemes[at + 1]?.isSpaced;

    if (
      lexeme.text.startsWith("<") &&
      (isFirst || (isPrefix && lexeme.text === "<"))
    ) {
      const inside = lexemes.slice(at, closerOf(lexemes, at) + 1);
      const { end } = inside.at(-1) as Lexeme;
      grouped.push({ ...lexeme, kind: "other", text: textOf(inside), end });
      at += inside.length - 1;
    } else if (lexeme.text === "%" && isPrefix && !isFirst) {
      grouped.push({ ...lexeme, kind: "other" });
    } else {
      grouped.push(lexeme);
    }
  }
  return grouped;
}

/** Brackets nest. One that follows a `!`, or is the arrow of `->a0`, does not count. */
function closerOf(lexemes: readonly Lexeme[], opener: number): number {
  let depth = 0;
  let isEscaped = false;
  for (let at = opener; at < lexemes.length; at++) {
    const { kind, text } = lexemes[at] as Lexeme;
    const next = lexemes[at + 1];
    const isArrow =
      text === "->" && next && !next.isSpaced && next.text !== ",";
    const marks = kind === "string" || isArrow ? " " : text;
    for (const character of marks) {
      if (!isEscaped && character === "<") depth++;
      if (!isEscaped && character === ">") depth--;
      isEscaped = !isEscaped && character === "!";
    }
    if (depth <= 0) return at;
  }
  throw new Refusal({
    code: "macro",
    message: "this `<` has no `>`",
    span: lexemes[opener] as Lexeme,
    help: "after `.altmacro`, `<` and `>` enclose an argument, in which `!<` is the character itself",
  });
}
