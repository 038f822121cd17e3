/**
 * The instructions that lines have stood for, for when the same line comes again.
 * Only one that means the same wherever it is written belongs here: it is one
 * instruction, it names no symbol, and there is nothing to say about it.
 */
import type { Span } from "@linx/diagnostics";
import { candidatesFor, type Match } from "@linx/encoder";
import type { Bits, Form, InstructionSet } from "@linx/isa";
import { KnownLines } from "@linx/parser";
import type { Source } from "./sources/source.ts";

export class Repeats {
  /** Absent once the same text may have come to mean something else. */
  lines: KnownLines | undefined;

  // By the number of the line.
  readonly #forms: Form[] = [];
  readonly #words: number[] = [];

  constructor(sourceLength: number) {
    this.lines = new KnownLines(sourceLength);
  }

  add({ text, base }: Source, statement: Span, matched: Match): void {
    const span = { start: statement.start - base, end: statement.end - base };
    if (this.lines?.add(text, span) === undefined) return;

    this.#forms.push(matched.form);
    this.#words.push(matched.low, matched.high);
  }

  formOf(line: number): Form {
    return this.#forms[line] as Form;
  }

  bitsOf(line: number): Bits {
    const low = this.#words[2 * line] ?? 0;
    const high = this.#words[2 * line + 1] ?? 0;
    return { low, high };
  }

  /** A macro may take the name of an instruction. */
  noteMacro(isa: InstructionSet, name: string): void {
    const hidesLines =
      this.#forms.length > 0 && candidatesFor(isa, name).length > 0;
    if (hidesLines) this.lines = undefined;
  }
}
