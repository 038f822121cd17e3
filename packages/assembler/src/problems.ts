import type { DiagnosticCode, Span } from "@linx/diagnostics";
import type { Misspelling } from "@linx/encoder";

const maxErrors = 1000;

/** Stands in for the span of what the source does not spell out. */
export const nowhere: Span = { start: 0, end: 0 };

/** An error in the source, not yet given a line and a column. */
export interface Problem {
  readonly code: DiagnosticCode;
  readonly message: string;
  readonly span: Span;
  readonly help?: string;
  /** An earlier definition or declaration that the culprit conflicts with. */
  readonly earlier?: Span;
  /** A word that may be a slip for one of some others. */
  readonly misspelt?: Misspelling;
  /** The same for a symbol, among those that the source defines. */
  readonly undefinedSymbol?: string;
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

  readonly warnings: Problem[] = [];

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
    if (this.warnings.length < maxErrors) this.warnings.push(problem);
  }

  /** In the order of the source, whichever pass found them. */
  errors(positionOf: (span: Span) => number): Problem[] {
    const problems = [...this.#problems];
    const overflow = problems.splice(maxErrors);
    const placed = problems.map((problem) => ({
      problem,
      position: positionOf(problem.span),
    }));
    placed.sort(
      (a, b) =>
        a.position - b.position || a.problem.span.start - b.problem.span.start,
    );
    return [...placed.map(({ problem }) => problem), ...overflow];
  }
}
