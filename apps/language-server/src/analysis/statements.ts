/** A text as statements of lexemes. Nothing is parsed, so a half-typed line and the body of a macro read like any other. */
import type { Span } from "@linx/diagnostics";
import { type Lexeme, Parser, type VerbatimStatement } from "@linx/parser";

export interface Statement extends Span {
  readonly head: Lexeme;
  readonly rest: readonly Lexeme[];
}

export function statementsOf(text: string): Statement[] {
  const statements: Statement[] = [];
  const parser = new Parser(text);
  while (!parser.isAtEnd) {
    parser.advance({
      isPaused: false,
      wantsVerbatim: () => true,
      visit(statement) {
        if (statement.kind === "verbatim")
          statements.push(...withLabelsApart(lexemesOf(statement)));
      },
    });
  }
  return statements;
}

function lexemesOf({ name, lexemes }: VerbatimStatement): Lexeme[] {
  const { name: text, start, end } = name;
  const kind = /^[a-z_$.]/i.test(text) ? "name" : "other";
  return [{ kind, text, isSpaced: true, start, end }, ...lexemes];
}

/** The parser leaves `name : more` in one piece. */
function withLabelsApart(lexemes: readonly Lexeme[]): Statement[] {
  const statements: Statement[] = [];
  for (let at = 0, head = lexemes[0]; head; head = lexemes[at]) {
    const next = lexemes[at + 1]?.text === ":" ? at + 2 : lexemes.length;
    const rest = lexemes.slice(at + 1, next);
    const { end } = rest.at(-1) ?? head;
    statements.push({ head, rest, start: head.start, end });
    at = next;
  }
  return statements;
}

export function isLabel({ rest }: Statement): boolean {
  return rest[0]?.text === ":";
}
