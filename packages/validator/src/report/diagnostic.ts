import type { Finding } from "@linx/blocks";
import {
  type Diagnostic,
  type DiagnosticCode,
  isInSource,
  type Location,
  type Severity,
} from "@linx/diagnostics";
import { type Dialect, type RuleCode, sideBytes } from "@linx/isa";

export type { Finding, Mark, Party } from "@linx/blocks";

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
  { code, message, marks, notes, help }: Finding<DiagnosticCode>,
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
