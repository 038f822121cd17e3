import type { DiagnosticCode, Span } from "@linx/diagnostics";
import { either } from "@linx/isa";
import type { Mismatch } from "../../matching/mismatch.ts";

/** Abandons a one-line header at its first wrong part. */
export class Fault extends Error {
  readonly mismatch: Mismatch;

  constructor(span: Span, message: string, code: DiagnosticCode = "operand") {
    super(message);
    this.mismatch = { ok: false, code, message, span };
  }
}

export function expected(span: Span, ...choices: readonly string[]): Fault {
  return new Fault(span, `expected ${either(choices)}`);
}
