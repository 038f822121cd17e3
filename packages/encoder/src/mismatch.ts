import type { Span } from "@linx/diagnostics";

/** Why a statement is no instruction. */
export interface Mismatch {
  readonly ok: false;
  /** `instruction`, `operand`, `range`, `unsupported`, or the rule that was broken. */
  readonly code: string;
  readonly message: string;
  readonly span: Span;
  readonly help?: string;
}
