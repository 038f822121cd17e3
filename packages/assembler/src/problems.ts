import type { DiagnosticCode, Span } from "@linx/diagnostics";
import type { Misspelling } from "@linx/encoder";

const maxErrors = 1000;

/** The span of a problem that no text of the source causes. */
export const nowhere: Span = { start: 0, end: 0 };

/** An error in the source, not yet given a line and a column. */
export interface Problem {
  readonly code: DiagnosticCode;
  readonly message: string;
  readonly span: Span;
  readonly help?: string;
  /** An earlier definition or declaration that the culprit conflicts with. */
  readonly earlier?: Span;
  /** Other places that explain it. */
  readonly causes?: readonly Cause[];
  readonly notes?: readonly string[];
  /** For "did you mean": a word, and what it may be a misspelling of. */
  readonly misspelt?: Misspelling;
  /** For "did you mean": a name to look for among the defined symbols. */
  readonly undefinedSymbol?: string;
}

export interface Cause {
  readonly span: Span;
  readonly message: string;
}

/** Thrown to abandon a statement. The reader reports the problem, and goes on with the next. */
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
    problems.sort(
      ({ span: a }, { span: b }) =>
        positionOf(a) - positionOf(b) || a.start - b.start,
    );
    return [...problems, ...overflow];
  }
}
