import type { DiagnosticCode, Span } from "@linx/diagnostics";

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
