/**
 * A gap is a fragment whose size is an expression, as in `.skip 16 - (2f - 1f)` and `.org`.
 * The expression may measure other fragments, so sections are laid out again until nothing moves.
 */
import { Evaluator, type Result } from "../expressions/evaluator.ts";
import type { Term } from "../expressions/terms.ts";
import type { Problem } from "../problems.ts";
import type { SectionBuilder } from "../sections/builder.ts";

/** A pass settles all that depends on earlier lines, and one more step of what depends on later ones. */
const maxPasses = 100;
/** For all gaps and all rounds of relaxation together. */
const maxEvaluations = 2_000_000;

/** More than any section holds, and little enough that sums stay exact. */
const tooLarge = 2 ** 31;

/** The size of a gap that starts at `offset`, given the value of its term. */
export type Measure = (value: Result, offset: number) => number | Problem;

export class GapList {
  /** Absent while the source is read, when a gap that waits for later lines is empty. */
  #evaluator: Evaluator | undefined;
  #count = 0;
  #evaluations = 0;
  /** The gap that changed last. */
  #unsettled: Term | undefined;

  /** Appends a gap to `section`. One whose size is an error is empty. */
  add(section: SectionBuilder, term: Term, measure: Measure): void {
    let size = 0;
    this.#unsettled ??= term;
    this.#count++;
    section.addFragment((offset) => {
      const found =
        this.#evaluator && measure(this.#evaluator.evaluate(term), offset);
      const next = typeof found === "number" ? Math.min(found, tooLarge) : 0;
      if (next !== size) this.#unsettled = term;
      size = next;
      return size;
    }, true);
  }

  /** Lays out the sections, with each gap at the size that this layout gives it. */
  layOut(sections: readonly SectionBuilder[]): Problem | undefined {
    for (let pass = 1; ; pass++) {
      this.#evaluator = new Evaluator("laid out");
      let hasMoved = false;
      for (const section of sections) hasMoved = section.layOut() || hasMoved;

      const span = this.#unsettled;
      if (!hasMoved || !span) return undefined;

      this.#evaluations += this.#count;
      if (pass === maxPasses || this.#evaluations > maxEvaluations) {
        return {
          code: "expression",
          message: `this size does not settle: it still changes after ${pass} layouts`,
          span,
          help: "a size must not depend on itself, as it does if it measures a distance that includes its own bytes",
        };
      }
    }
  }
}
