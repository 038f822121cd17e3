import type { Diagnostic, DiagnosticCode, SourceFile } from "@linx/diagnostics";
import { Lexer } from "chevrotain";
import { ScriptGrammar } from "./grammar.ts";
import { ScriptError } from "./problems.ts";
import { makeTokens } from "./tokens.ts";
import type { Command } from "./tree.ts";

const maxLength = 2 ** 20;

// Made on first use, so that a link with no script does not pay.
let reader: { lexer: Lexer; grammar: ScriptGrammar } | undefined;

/** Reads a linker script, as far as its first error. */
export function parseScript(
  source: SourceFile,
): { commands: Command[] } | { problem: Diagnostic } {
  const problem = refuseText(source);
  if (problem) return { problem };

  reader ??= makeReader();
  const { tokens } = reader.lexer.tokenize(source.text);
  try {
    return { commands: reader.grammar.read(source, tokens) };
  } catch (error) {
    if (error instanceof ScriptError) return { problem: error.diagnostic };
    throw error;
  }
}

function makeReader(): { lexer: Lexer; grammar: ScriptGrammar } {
  const tokens = makeTokens();
  const lexer = new Lexer(Object.values(tokens), {
    positionTracking: "onlyOffset",
    skipValidations: true,
  });
  return { lexer, grammar: new ScriptGrammar(tokens, false) };
}

function refuseText({ name, text }: SourceFile): Diagnostic | undefined {
  const refusal = (code: DiagnosticCode, message: string): Diagnostic => ({
    severity: "error",
    code,
    message,
    labels: [{ location: { file: name } }],
  });

  if (text.includes("\0")) {
    return refusal(
      "script",
      "a linker script is UTF-8 text, and this has zero bytes, as UTF-16 and binary files do",
    );
  }
  return text.length > maxLength
    ? refusal("limit", `a linker script has at most ${maxLength} characters`)
    : undefined;
}
