/** The directives that take a body: `.macro`, `.rept`, `.irp` and `.irpc`. */
import type { Span } from "@linx/diagnostics";
import {
  type DirectiveStatement,
  type Lexeme,
  type MacroArgument,
  type Name,
  parseExpression,
  splitArguments,
  unquotedTextOf,
  type VerbatimStatement,
} from "@linx/parser";
import { Body } from "../macros/body.ts";
import type { Recording } from "../macros/input-stack.ts";
import {
  leadingName,
  readSignature,
  refusal,
  spanOf,
} from "../macros/macro.ts";
import {
  alternateSyntax,
  type MacroSyntax,
  plainSyntax,
} from "../macros/syntax.ts";
import { Refusal } from "../problems.ts";
import type { Assembly } from "../state/assembly.ts";
import type { Call, Directive, TextDirective } from "./call.ts";

const definition = { openers: [".macro"], closer: ".endm" };
const repetition = {
  openers: [".rept", ".rep", ".irp", ".irpc"],
  closer: ".endr",
};

/** Call it before reading the arguments, so that the body is skipped even if they are wrong. */
export function startBody(
  { name, end }: Span & { readonly name: Name },
  { frame }: Assembly,
): Recording {
  const isMacro = definition.openers.includes(name.name.toLowerCase());
  const kind = isMacro ? definition : repetition;
  frame.recording = { ...kind, opener: name, start: end, depth: 1 };
  return frame.recording;
}

export function macro(isDirective: (name: string) => boolean): TextDirective {
  return (statement, assembly) => {
    const recording = startBody(statement, assembly);
    const signature = readSignature(statement, assembly.macros.syntax);

    const { name } = signature;
    if (isDirective(name.text.toLowerCase()))
      throw refusal(`\`${name.text}\` is a directive`, name);
    recording.use = (body) => {
      assembly.macros.define(signature, body);
      assembly.cachedLines?.noteMacro(assembly.isa, name.text);
    };
  };
}

/** `.rept`. If its iterations, times those of the loops around it, must pass a limit, it fails at once. */
export function repeat(call: Call, assembly: Assembly): void {
  const { statement } = call;
  const recording = startBody(statement, assembly);
  const count = call.integer("a count", 0);
  const times = timesReached(statement, assembly);

  recording.use = (span) => {
    const { sources } = assembly;
    const text = sources.textOf(span);
    const total = /\.(?:exitm|end)\b/i.test(text) ? 0 : count * times;
    sources.checkLimits(total, text.length, statement);

    const body = new Body(sources, span);
    let round = 0;
    assembly.inputs.repeat({
      next() {
        if (round++ >= count) return undefined;
        const message = `in round ${round} of this repetition`;
        return body.expand([], { span: statement, message });
      },
      certain: () => Math.max(1, total - round + 1),
    });
  };
}

/** A lower bound on how often this `.rept` is reached. Under an `.if`, or with a symbol in its count, that is 1. */
function timesReached(
  { arguments: [count] }: DirectiveStatement,
  { frame }: Assembly,
): number {
  const isFixed = count?.kind === "number" && !frame.conditions.unclosed();
  return isFixed ? (frame.iterations?.certain?.() ?? 1) : 1;
}

function repeatOver(
  valuesOf: (list: Lexeme[], syntax: MacroSyntax) => string[],
): TextDirective {
  return (statement: VerbatimStatement, assembly) => {
    const recording = startBody(statement, assembly);
    const [name, list] = leadingName("the name of a parameter", statement);
    const { macros } = assembly;
    const { syntax } = macros;
    // With no values there is still one round.
    const [first = "", ...rest] = valuesOf(list, syntax);

    recording.use = (span) => {
      const body = new Body(
        assembly.sources,
        span,
        [name.text, "@"],
        syntax.isAlternate,
      );
      const calls = `${macros.calls}`;
      const values = [first, ...rest].values();
      assembly.inputs.repeat({
        next() {
          const { value } = values.next();
          if (value === undefined) return undefined;
          const message = `in the round where \`${name.text}\` is \`${value}\``;
          return macros.instantiate(body, [value, calls], {
            span: statement,
            message,
          });
        },
      });
    };
  };
}

export const repeatOverValues = repeatOver((list, syntax) =>
  splitArguments(syntax.group(list)).map(syntax.valueText),
);

export const repeatOverCharacters = repeatOver((list) =>
  list.flatMap((lexeme) => [...unquotedTextOf([lexeme])]),
);

/** For an `.endm` or `.endr` with no opener. The reader takes those that have one. */
export function strayCloser(opener: string): Directive {
  return (call) => {
    throw call.refusal(
      `this \`${call.statement.name.name}\` has no \`${opener}\``,
    );
  };
}

export function exitMacro(call: Call, { inputs }: Assembly): void {
  if (!inputs.exit()) throw call.refusal("there is no macro to leave", "macro");
}

export function purgeMacro(call: Call, { macros }: Assembly): void {
  do macros.purge(call.take("the name of a macro", "name"));
  while (call.hasMore);
}

export function useSyntax(kind: "plain" | "alternate"): Directive {
  return (_, assembly) => {
    assembly.macros.syntax =
      kind === "plain"
        ? plainSyntax
        : alternateSyntax((lexemes) => evaluateArgument(lexemes, assembly));
  };
}

/** What follows the `%` of an argument. Where that starts with a name that is no symbol, the whole is a named value. */
function evaluateArgument(
  lexemes: MacroArgument,
  assembly: Assembly,
): bigint | undefined {
  const [first, next] = lexemes;
  const span = spanOf(lexemes);
  const isNamedValue =
    first?.kind === "name" &&
    (!next || next.text.startsWith("<")) &&
    !first.text.startsWith(".") &&
    !assembly.symbols.isDefined(first.text);
  if (!span || isNamedValue) return undefined;

  const parsed = parseExpression(assembly.sources.textOf(span), span.start);
  if ("code" in parsed) throw new Refusal(parsed);
  return assembly.require(assembly.bind(parsed), "what follows `%`");
}
