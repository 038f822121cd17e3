/**
 * The instructions that lines have stood for, for when the same line comes again.
 * Only one that is encoded alike wherever it is written belongs here: it is one
 * instruction, no symbol's value has gone into it, and nothing is said about it.
 */
import type { Span } from "@linx/diagnostics";
import { type Blank, candidatesFor, type Match } from "@linx/encoder";
import type { Form, InstructionSet } from "@linx/isa";
import { KnownLines, type Note } from "@linx/parser";
import type { Source } from "./sources/source.ts";
import type { SymbolTable } from "./symbol-table.ts";
import type { SymbolTerm, Term } from "./terms.ts";

/** A call, or an access to a symbol, as it was first written at `start`. */
export interface PendingLine {
  readonly blank: Blank;
  readonly target: Target;
  readonly start: number;
}

/** `f` or `%tpcrel_hi(x)`. */
type Target =
  SymbolTerm | (Term & { kind: "modified"; readonly operand: SymbolTerm });

export class Repeats {
  /** Absent once the same text may have come to mean something else. */
  lines: KnownLines | undefined;

  /** A line's note has an index here, and the bits of its instruction. */
  readonly #meanings: (Form | PendingLine)[] = [];
  readonly #indexOfForm = new Map<Form, number>();

  constructor(sourceLength: number) {
    this.lines = new KnownLines(sourceLength);
  }

  add(source: Source, statement: Span, { form, low, high }: Match): void {
    let index = this.#indexOfForm.get(form);
    if (index === undefined) {
      index = this.#meanings.push(form) - 1;
      this.#indexOfForm.set(form, index);
    }
    this.#note(source, statement, { index, low, high });
  }

  /** Passes over a branch to a local label, which seldom comes again. */
  addPending(
    source: Source,
    statement: Span,
    blank: Blank,
    terms: readonly Term[],
  ): void {
    const target = terms.length === 1 ? terms[0] : undefined;
    if (!target || !isTarget(target)) return;

    const note = { index: this.#meanings.length, low: 0, high: 0 };
    if (this.#note(source, statement, note))
      this.#meanings.push({ blank, target, start: statement.start });
  }

  #note({ text, base }: Source, { start, end }: Span, note: Note): boolean {
    const span = { start: start - base, end: end - base };
    return this.lines?.add(text, span, note) ?? false;
  }

  meaningOf({ index }: Note): Form | PendingLine {
    return this.#meanings[index] as Form | PendingLine;
  }

  /** A macro may take the name of an instruction. */
  noteMacro(isa: InstructionSet, name: string): void {
    const hidesLines =
      this.#meanings.length > 0 && candidatesFor(isa, name).length > 0;
    if (hidesLines) this.lines = undefined;
  }
}

function isTarget(term: Term): term is Target {
  const inner = term.kind === "modified" ? term.operand : term;
  return inner.kind === "symbol" && !inner.symbol.isTemporary;
}

/** The target as it is written `shift` characters on, where its name may have been set anew. */
export function moved(
  target: Target,
  shift: number,
  symbols: SymbolTable,
): Term {
  const start = target.start + shift;
  const end = target.end + shift;
  if (target.kind === "symbol") {
    // A symbol becomes temporary when another takes over its name.
    const { symbol: old } = target;
    const symbol = old.isTemporary ? symbols.named(old.name) : old;
    return { kind: "symbol", symbol, start, end };
  }

  const operand = moved(target.operand, shift, symbols);
  return { kind: "modified", modifier: target.modifier, operand, start, end };
}
