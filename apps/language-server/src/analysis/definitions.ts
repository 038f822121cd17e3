/** A file as statements of lexemes, and what they define: labels, constants, macros and their parameters. */
import type { SourceFile, Span } from "@linx/diagnostics";
import {
  type Lexeme,
  Parser,
  splitArguments,
  type VerbatimStatement,
} from "@linx/parser";

export interface Statement extends Span {
  readonly head: Lexeme;
  readonly rest: readonly Lexeme[];
}

/** Nothing is parsed, so a half-typed line and the body of a macro read like any other. */
function statementsOf(text: string): Statement[] {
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
    const rest = withNamedValues(head, lexemes.slice(at + 1, next));
    const { end } = rest.at(-1) ?? head;
    statements.push({ head, rest, start: head.start, end });
    at = next;
  }
  return statements;
}

/** `%x.fs` is one word where an operand starts. Elsewhere it is a remainder, or the tag of a directive. */
function withNamedValues(
  head: Lexeme,
  lexemes: readonly Lexeme[],
): readonly Lexeme[] {
  if (head.text.startsWith(".")) return lexemes;

  const joined: Lexeme[] = [];
  for (const lexeme of lexemes) {
    const sign = joined.at(-1);
    const isNamed =
      sign?.text === "%" &&
      lexeme.kind === "name" &&
      !lexeme.isSpaced &&
      /^([,[\]>]|->|%.+|)$/.test(joined.at(-2)?.text ?? "");
    if (isNamed)
      joined[joined.length - 1] = {
        ...sign,
        kind: "name",
        text: `%${lexeme.text}`,
        end: lexeme.end,
      };
    else joined.push(lexeme);
  }
  return joined;
}

export function isLabel({ rest }: Statement): boolean {
  return rest[0]?.text === ":";
}

export interface Definition {
  readonly kind: "label" | "constant" | "macro" | "parameter";
  readonly name: Lexeme;
  /** All of it, which for a macro or a parameter reaches to the end of the body. */
  readonly extent: Span;
}

export interface Scan {
  readonly file: SourceFile;
  readonly statements: readonly Statement[];
  /** In the order of the text. */
  readonly definitions: readonly Definition[];
  /** The symbols that other files may use. */
  readonly exported: ReadonlySet<string>;
}

const equating = new Set([".set", ".equ", ".equiv"]);
const reserving = new Set([".comm", ".common", ".lcomm"]);
const exporting = new Set([".globl", ".global", ".weak"]);
const opening = new Set([".macro", ".rept", ".irp", ".irpc"]);
const closing = new Set([".endm", ".endr"]);

export function scan(file: SourceFile): Scan {
  const statements = statementsOf(file.text);
  const definitions: Definition[] = [];
  const exported = new Set<string>();
  const bodies: { start: number; end: number }[] = [];

  for (const statement of statements) {
    const { head, rest } = statement;
    const word = head.text.toLowerCase();
    const define = (
      kind: Definition["kind"],
      name: Lexeme | undefined,
      extent: Span = statement,
    ): void => {
      const isName = name?.kind === "name" || (name && isLabel(statement));
      if (isName) definitions.push({ kind, name, extent });
    };

    if (isLabel(statement)) define("label", head);
    else if (rest[0]?.text === "=") define("constant", head);
    else if (equating.has(word)) define("constant", rest[0]);
    else if (reserving.has(word)) {
      define("label", rest[0]);
      if (rest[0] && word !== ".lcomm") exported.add(rest[0].text);
    } else if (exporting.has(word)) {
      for (const { text } of rest) exported.add(text);
    } else if (opening.has(word)) {
      const body = { start: statement.start, end: file.text.length };
      bodies.push(body);
      if (word === ".macro") define("macro", rest[0], body);
      for (const name of parametersOf(word, rest))
        define("parameter", name, body);
    } else if (closing.has(word)) {
      const body = bodies.pop();
      if (body) body.end = statement.end;
    }
  }
  return { file, statements, definitions, exported };
}

function parametersOf(directive: string, rest: readonly Lexeme[]): Lexeme[] {
  if (directive === ".rept") return [];
  if (directive !== ".macro") return rest.slice(0, 1);
  return splitArguments(rest.slice(1)).flatMap(([name]) => name ?? []);
}
