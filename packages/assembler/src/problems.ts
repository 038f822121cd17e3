import type { Diagnostic, Severity, SourceFile, Span } from "@linx/diagnostics";

const maxErrors = 1000;

/** Stands in for the span of what the source does not spell out. */
export const nowhere: Span = { start: 0, end: 0 };

/** An error in the source, not yet given a line and a column. */
export interface Problem {
  readonly code: string;
  readonly message: string;
  readonly span: Span;
  readonly help?: string;
  /** An earlier definition or declaration that the culprit conflicts with. */
  readonly earlier?: Span;
}

/** Abandons a statement. The reader reports it, and goes on with the next. */
export class Refusal extends Error {
  readonly problem: Problem;

  constructor(problem: Problem) {
    super(problem.message);
    this.problem = problem;
  }
}

export class ProblemList {
  /** A set, as every use of a badly defined symbol meets the same problem. */
  readonly #problems = new Set<Problem>();

  readonly #warnings: Problem[] = [];

  get isEmpty(): boolean {
    return this.#problems.size === 0;
  }

  get isFull(): boolean {
    return this.#problems.size > maxErrors;
  }

  add(problem: Problem | undefined): void {
    if (!problem) return;
    if (this.#problems.size < maxErrors) {
      this.#problems.add(problem);
    } else if (!this.isFull && !this.#problems.has(problem)) {
      const message = `more than ${maxErrors} errors; the rest are not shown`;
      this.#problems.add({ code: "limit", message, span: problem.span });
    }
  }

  warn(problem: Problem): void {
    if (this.#warnings.length < maxErrors) this.#warnings.push(problem);
  }

  /** The warnings, and then the errors in the order of the source, whichever pass found them. */
  toDiagnostics(source: SourceFile): Diagnostic[] {
    const problems = [...this.#problems];
    const overflow = problems.splice(maxErrors);
    problems.sort((a, b) => a.span.start - b.span.start);
    return [
      ...this.#warnings.map((each) => diagnose("warning", each, source)),
      ...[...problems, ...overflow].map((each) =>
        diagnose("error", each, source),
      ),
    ];
  }
}

function diagnose(
  severity: Severity,
  problem: Problem,
  source: SourceFile,
): Diagnostic {
  const { code, message, span, help, earlier } = problem;
  const cause = earlier && {
    location: source.locate(earlier),
    message: "first given here",
  };
  const labels = [{ location: source.locate(span) }, ...(cause ? [cause] : [])];
  return { severity, code, message, labels, ...(help && { help }) };
}
