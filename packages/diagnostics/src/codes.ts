import type { RuleCode } from "@linx/isa";

/** The codes that are not rules of the ISA. The `explain` package must explain each, or it does not compile. */
// biome-ignore format: a line per tool
export type ToolCode =
  | "syntax" | "directive" | "symbol" | "expression" | "section" | "macro" | "preprocessor" | "user"
  | "instruction" | "operand" | "range" | "named-value"
  | "undefined-symbol" | "duplicate-symbol" | "entry" | "relocation" | "dialect" | "script" | "no-input"
  | "memory" | "assert" | "breakpoint" | "privilege" | "context" | "endless-wait" | "host-call"
  | "max-blocks" | "interrupted" | "mismatch"
  | "file" | "input" | "option" | "limit" | "unsupported";

/** A rule of the ISA, such as `A14`, or a code of the tools, such as `syntax`. Codes are public. */
export type DiagnosticCode = RuleCode | ToolCode;
