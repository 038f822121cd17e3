import type { Span } from "@linx/diagnostics";
import type { Mismatch } from "../mismatch.ts";

/** Abandons a one-line header at its first wrong part. */
export class Fault extends Error {
  readonly mismatch: Mismatch;

  constructor(span: Span, message: string, code = "operand") {
    super(message);
    this.mismatch = { ok: false, code, message, span };
  }
}

export function expected(span: Span, ...choices: readonly string[]): Fault {
  const list = new Intl.ListFormat("en", { type: "disjunction" });
  return new Fault(span, `expected ${list.format(choices)}`);
}
