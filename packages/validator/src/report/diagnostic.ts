/** From a finding, which names addresses, to a diagnostic, which names places in files. */
import type { Finding } from "@linx/blocks";
import {
  type Diagnostic,
  type DiagnosticCode,
  isInSource,
  type Location,
  type Severity,
} from "@linx/diagnostics";
import { sideBytes } from "@linx/isa";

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

  // Drops labels on what the assembler has added, such as a last BSTOP: it has no line to show.
  const culprit = locate(marks[0][0]);
  const written = labels.filter(
    ({ location }) =>
      !isInSource(culprit) ||
      isInSource(location) ||
      location.file !== culprit.file,
  );
  return { severity, code, message, labels: written, notes, help };
}
