/** What a file defines: labels, constants, macros and their parameters. */
import type { SourceFile, Span } from "@linx/diagnostics";
import { type Lexeme, splitArguments } from "@linx/parser";
import { isLabel, type Statement, statementsOf } from "./statements.ts";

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
