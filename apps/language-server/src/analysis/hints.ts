/** What each formal of a body is bound to, shown after it. */
import type { Span } from "@linx/diagnostics";
import type { Analysis } from "./analysis.ts";
import { bindingsOf } from "./formals.ts";

export interface Hint {
  readonly offset: number;
  /** `= s0`, or where headers differ `= s0 | a3`. */
  readonly text: string;
}

const maxActuals = 3;

export function hintsIn(
  analysis: Analysis,
  { start, end }: Span,
  others: readonly Analysis[] = [],
): Hint[] {
  return analysis.words.main
    .filter((word) => start <= word.end && word.end <= end)
    .flatMap((word) => {
      const bindings = bindingsOf(analysis, word, others);
      const actuals = [
        ...new Set(bindings.map((at) => at.actual ?? "unbound")),
      ];
      if (actuals.length === 0) return [];

      const shown = actuals.slice(0, maxActuals);
      if (actuals.length > maxActuals)
        shown.push(`${actuals.length - maxActuals} more`);
      return { offset: word.end, text: `= ${shown.join(" | ")}` };
    });
}
