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
import type { RatedFinding } from "./severity.ts";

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

/** How many of the other places a note names. */
const mostNamed = 3;

/** How many places the findings of one file may name, each step of a chain of macro calls being one. */
const mostPlaces = 200_000;

/** One diagnostic for the findings that one edit may cure, with a note that counts the others. */
export function foldRepeats(
  findings: readonly RatedFinding[],
  locate: (address: number) => Location,
): Diagnostic[] {
  const groups = new Map<string, [Diagnostic, ...Diagnostic[]]>();
  let places = 0;
  let index = 0;
  for (; index < findings.length && places < mostPlaces; index++) {
    const finding = findings[index] as RatedFinding;
    const diagnostic = toDiagnostic(finding, finding.severity, locate);
    const { severity, code, message, labels } = diagnostic;
    const lines = labels.flatMap(({ location }) => linesOf(location));
    const what = finding.cause ?? (lines.length > 0 ? message : index);
    const key = [severity, code, what, ...lines].join("\n");
    if (!groups.get(key)?.push(diagnostic)) groups.set(key, [diagnostic]);
    places += lines.length;
  }

  const folded = [...groups.values()].map(([first, ...rest]) =>
    withCount(first, rest),
  );
  const rest = findings.slice(index);
  if (rest.length === 0) return folded;

  const isError = rest.some(({ severity }) => severity === "error");
  const message = `${rest.length} more findings are not shown`;
  return [
    ...folded,
    {
      severity: isError ? "error" : "warning",
      code: "limit",
      message,
      labels: [],
    },
  ];
}

/** Its line, and those of the macro calls that led to it. */
function linesOf(location: Location): string[] {
  if (!isInSource(location)) {
    const { source } = location;
    return source ? [`${source.file}:${source.line}`] : [];
  }
  const calls = (location.chain ?? []).map((link) => link.location);
  return [location, ...calls].map(
    ({ file, line, column }) => `${file}:${line}:${column}`,
  );
}

function withCount(first: Diagnostic, repeats: Diagnostic[]): Diagnostic {
  const [own, ...others] = [first, ...repeats].map(
    ({ labels: [culprit] }) => culprit?.location,
  );
  // One header may break a rule at two operands, and one body for many headers.
  const names = new Set(others.map(symbolOf));
  names.delete(symbolOf(own));
  const length = symbolOf(own) === undefined ? others.length : names.size;
  if (length === 0) return first;

  const named = [...names].slice(0, mostNamed).join(", ");
  const where = named && `${length > mostNamed ? ", such as" : ":"} ${named}`;
  const note = `the same mistake is in ${length} more ${length === 1 ? "place" : "places"}${where}`;
  return { ...first, notes: [...(first.notes ?? []), note] };
}

function symbolOf(location?: Location): string | undefined {
  return location && !isInSource(location) ? location.symbol : undefined;
}
