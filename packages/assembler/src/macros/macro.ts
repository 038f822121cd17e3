/** The head of a macro, and how the arguments of a call meet its parameters. */
import type { Span } from "@linx/diagnostics";
import {
  expected,
  keywordOf,
  type Lexeme,
  type MacroArgument,
  type MacroParameter,
  readParameter,
  splitArguments,
  textOf,
  type VerbatimStatement,
} from "@linx/parser";
import { type Problem, Refusal } from "../problems.ts";
import type { MacroSyntax } from "./syntax.ts";

export interface Signature {
  readonly name: Lexeme;
  readonly parameters: readonly MacroParameter[];
}

/** The name that `.macro` and `.irp` start with, and what follows it and its optional comma. */
export function leadingName(
  what: string,
  { name: directive, lexemes }: VerbatimStatement,
): [Lexeme, Lexeme[]] {
  const [name, next] = lexemes;
  if (name?.kind !== "name") throw new Refusal(expected(what, name, directive));
  if (next && next.text !== "," && !next.isSpaced)
    throw new Refusal(expected("`,`", next, name));
  return [name, lexemes.slice(next?.text === "," ? 2 : 1)];
}

export function readSignature(
  statement: VerbatimStatement,
  syntax: MacroSyntax,
): Signature {
  const [name, rest] = leadingName("the name of the macro", statement);
  const parameters = new Map<string, MacroParameter>();

  let last: MacroParameter | undefined;
  for (const lexemes of splitArguments(syntax.group(rest))) {
    const parameter = readParameter(lexemes, statement, syntax.valueText);
    if ("code" in parameter) throw new Refusal(parameter);

    if (last?.qualifier === "vararg")
      throw refusal("a `:vararg` parameter must be the last", last);
    const earlier = parameters.get(parameter.name);
    if (earlier) {
      const message = `there is already a parameter \`${parameter.name}\``;
      throw refusal(message, parameter, { earlier });
    }
    parameters.set(parameter.name, parameter);
    last = parameter;
  }
  return { name, parameters: [...parameters.values()] };
}

/** The text of each parameter. An empty argument counts as none. */
export function bindArguments(
  signature: Signature,
  call: VerbatimStatement,
  syntax: MacroSyntax,
): string[] {
  const lexemes = syntax.group(call.lexemes);
  const given = new Map<MacroParameter, string>();
  let hasKeywords = false;

  for (const [index, argument] of splitArguments(lexemes).entries()) {
    const keyword = keywordOf(argument);
    if (hasKeywords && !keyword) {
      const message = "an argument after a named one needs a name too";
      throw refusal(message, spanOf(argument) ?? call);
    }
    hasKeywords = keyword !== undefined;

    const parameter = keyword
      ? parameterNamed(keyword, signature)
      : signature.parameters[index];
    if (!parameter) throw tooMany(signature, spanOf(argument) ?? call);
    if (keyword && given.get(parameter))
      throw refusal(`\`${parameter.name}\` already has a value`, keyword);

    if (parameter.qualifier === "vararg" && !keyword) {
      given.set(parameter, textOf(argumentsFrom(index, lexemes)));
      break;
    }
    given.set(parameter, syntax.valueText(argument.slice(keyword ? 2 : 0)));
  }

  return signature.parameters.map((parameter) => {
    const { name, qualifier, fallback } = parameter;
    const value = given.get(parameter);
    if (value || qualifier !== "req") return value || fallback;
    throw refusal(`\`${call.name.name}\` needs a value for \`${name}\``, call);
  });
}

/** The rest of a call after `count` arguments, with its commas. */
function argumentsFrom(count: number, lexemes: readonly Lexeme[]): Lexeme[] {
  let next = 0;
  for (const { length } of splitArguments(lexemes).slice(0, count)) {
    next += length;
    if (lexemes[next]?.text === ",") next++;
  }
  return lexemes.slice(next);
}

function parameterNamed(
  keyword: Lexeme,
  { name, parameters }: Signature,
): MacroParameter {
  const parameter = parameters.find((each) => each.name === keyword.text);
  if (parameter) return parameter;

  const among = (): string[] => parameters.map((each) => each.name);
  throw refusal(
    `\`${name.text}\` has no parameter \`${keyword.text}\``,
    keyword,
    { misspelt: { word: keyword.text, among } },
  );
}

function tooMany({ name, parameters }: Signature, span: Span): Refusal {
  const { length } = parameters;
  const count = `${length} ${length === 1 ? "argument" : "arguments"}`;
  return refusal(`\`${name.text}\` takes ${count}`, span, {
    help: "an argument that holds a comma or a space goes in quotes",
  });
}

export function spanOf(argument: MacroArgument): Span | undefined {
  const [first, last] = [argument[0], argument.at(-1)];
  return first && last && { start: first.start, end: last.end };
}

export function refusal(
  message: string,
  span: Span,
  more?: Partial<Problem>,
): Refusal {
  return new Refusal({ code: "macro", message, span, ...more });
}
