/**
 * Picks the error for a statement that matches no form, by the furthest failure: of all the
 * attempts, the one that read the most is the best guess at what was meant. In
 * `add a0, t#5, ->t` that is the second operand, so the error lists what may stand there.
 */
import type { Span } from "@linx/diagnostics";
import { allRules, either, type Refusal, type Spelling } from "@linx/isa";
import type { Name } from "@linx/parser";
import type { Mismatch, Misspelling } from "./mismatch.ts";
import { namedOperandOf } from "./named-values.ts";

const namedValueHelp =
  "a named value stands for an entry of a queue, and takes the same suffix: `->%x.w` and `%x.fs` in a lane instruction, `->%x` and `%x` elsewhere. `.req` names a GGPR";

export class Failures {
  #furthest: Span | undefined;
  #expected: string[] = [];
  #unknown: { readonly name: Name; readonly spelling: Spelling }[] = [];
  #specific: Mismatch | undefined;
  #refusal: Mismatch | undefined;

  /** Something else was expected at `span`. With no description: nothing more. */
  expect(span: Span, description?: string): void {
    // An operand is often left over because a wrong value made another choice fail.
    if (description === undefined && this.#specific) return;
    if (this.#reaches(span) && description) this.#expected.push(description);
  }

  /** A word that is not among those of a spelling. */
  lack(name: Name, spelling: Spelling): void {
    const message = spelling.objection?.(name.name);
    if (message)
      this.reject({ ok: false, code: "operand", message, span: name });
    if (this.#reaches(name)) this.#unknown.push({ name, spelling });
    this.expect(name, spelling.expected);
  }

  /** The right sort of operand, with the wrong value. */
  reject(mismatch: Mismatch): void {
    if (this.#reaches(mismatch.span)) this.#specific ??= mismatch;
  }

  /** What was written is well understood, and breaks a rule. */
  refuse(span: Span, { rule: code, help, message }: Refusal): void {
    message ??= allRules()
      [code].text.replace(/^[A-Z][a-z]* /, (word) => word.toLowerCase())
      .replace(/\.$/, "");
    this.#refusal ??= { ok: false, code, message, span, help };
  }

  explain(statement: Span): Mismatch {
    const expected = [...new Set(this.#expected)];
    const message =
      expected.length > 0
        ? `expected ${either(expected)}`
        : "one operand too many";
    const span = this.#furthest ?? statement;
    const misspelt = this.#misspelling();
    const help = misspelt?.word.startsWith("%") ? namedValueHelp : undefined;
    return (
      this.#refusal ??
      this.#specific ?? {
        ok: false,
        code: "operand",
        message,
        span,
        misspelt,
        help,
      }
    );
  }

  #misspelling(): Misspelling | undefined {
    const word = this.#unknown[0]?.name.name;
    const among = (): string[] =>
      this.#unknown.flatMap(({ name, spelling }) => [
        ...withPercent(name, spelling),
        ...spelling.entries().map(([text]) => text),
      ]);
    return word ? { word, among } : undefined;
  }

  #reaches(span: Span): boolean {
    const furthest = this.#furthest?.start ?? -1;
    if (span.start > furthest) {
      this.#furthest = span;
      this.#expected = [];
      this.#unknown = [];
      this.#specific = undefined;
    }
    return span.start >= furthest;
  }
}

/** `%x.fs` for `x.fs`, unless the word looks like a register, as `ri12.ud`, `vt.fs` and `t#5.ud` do. */
function withPercent(name: Name, spelling: Spelling): string[] {
  const mayBeValue = /^(?![a-z]{1,2}\d|v?[tumn]\.)\w+\./i.test(name.name);
  return mayBeValue && namedOperandOf(name, spelling) ? [`%${name.name}`] : [];
}
