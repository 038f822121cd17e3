/** What a check has to say of some blocks. */
import type { DiagnosticCode } from "@linx/diagnostics";
import type { RuleCode, Side } from "@linx/isa";

/** An instruction's address, what a finding has to say of it, and of which operands. */
export type Mark = readonly [address: number, message?: string, side?: Side];

/** One of two lanes, or groups, whose accesses conflict in a running block. */
export interface Party {
  readonly group: number;
  readonly mark: Mark;
}

/** A broken rule, in terms of addresses. */
export interface Finding<Code extends DiagnosticCode = RuleCode> {
  readonly code: Code;
  readonly message: string;
  /** The culprit first. */
  readonly marks: readonly [Mark, ...Mark[]];
  /** Of a race. The marks say the same in words. */
  readonly parties?: readonly Party[];
  readonly notes?: readonly string[];
  readonly help?: string;
  /** Set where the program is legal, and probably not what its author meant. */
  readonly isAdvice?: boolean;
  /** Set where only a group that takes a certain path breaks the rule, and traps there. */
  readonly isOnPath?: boolean;
  /** The same in findings that show one mistake, of which only one is reported. */
  readonly mistake?: string;
  /** The same in findings that one edit may cure, as in the copies of an unrolled loop. */
  readonly cause?: string;
}
