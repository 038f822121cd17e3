import {
  type Diagnostic,
  isInSource,
  type Location,
  type Severity,
} from "@linx/diagnostics";
import { type Dialect, type RuleCode, type Side, sideBytes } from "@linx/isa";

/** An instruction's address, what a finding has to say of it, and of which operands. */
export type Mark = readonly [address: number, message?: string, side?: Side];

/** One of two lanes, or groups, whose accesses conflict in a running block. */
export interface Party {
  readonly group: number;
  /** Absent where the group acts as a whole. */
  readonly lane?: number;
  readonly mark: Mark;
}

/** A broken rule, in terms of addresses. */
export interface Finding<Code extends string = RuleCode> {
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

/** How the user wants findings judged. */
export interface Policy {
  /** Rules to ignore. */
  readonly allow?: readonly string[];
  /** Whether warnings are errors. */
  readonly strict?: boolean;
}

/** A finding that is allowed has no severity. */
export function severityOf(
  { code, isAdvice }: Finding,
  dialect: Dialect,
  policy: Policy,
): Severity | undefined {
  if (policy.allow?.includes(code)) return undefined;
  const isTolerated = isAdvice || dialect.tolerates.includes(code);
  return isTolerated && !policy.strict ? "warning" : "error";
}

export function toDiagnostic(
  { code, message, marks, notes, help }: Finding<string>,
  severity: Severity,
  locate: (address: number) => Location,
): Diagnostic {
  const labels = marks.map(([address, message, side]) => {
    const whole = locate(address);
    const location =
      side && isInSource(whole) ? locate(address + sideBytes[side]) : whole;
    return { location, message };
  });

  // What has no line in the culprit's source is the assembler's own, such as a last BSTOP.
  const culprit = locate(marks[0][0]);
  const written = labels.filter(
    ({ location }) =>
      !isInSource(culprit) ||
      isInSource(location) ||
      location.file !== culprit.file,
  );
  return { severity, code, message, labels: written, notes, help };
}

/** One mistake often shows in many instructions. The first is enough. */
export function firstOfEachRule(findings: readonly Finding[]): Finding[] {
  const seen = new Set<RuleCode>();
  return findings.filter(({ code }) => !seen.has(code) && seen.add(code));
}
