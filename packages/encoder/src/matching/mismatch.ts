import type { DiagnosticCode, Span } from "@linx/diagnostics";
import { either } from "@linx/isa";

/** Why a statement is no instruction. */
export interface Mismatch {
  readonly ok: false;
  /** `instruction`, `operand`, `range`, `unsupported`, or the rule that was broken. */
  readonly code: DiagnosticCode;
  readonly message: string;
  readonly span: Span;
  readonly help?: string;
  readonly misspelt?: Misspelling;
}

/** A word that is unknown, and those that could stand in its place. */
export interface Misspelling {
  readonly word: string;
  readonly among: () => readonly string[];
}

/** Abandons the expansion of a statement at its first wrong part. */
export class Fault extends Error {
  readonly mismatch: Mismatch;

  constructor(
    span: Span,
    message: string,
    code: DiagnosticCode = "operand",
    help?: string,
  ) {
    super(message);
    this.mismatch = { ok: false, code, message, span, help };
  }
}

export function expected(span: Span, ...choices: readonly string[]): Fault {
  return new Fault(span, `expected ${either(choices)}`);
}
