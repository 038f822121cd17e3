/** Turns problems into diagnostics, with lines, chains of macro calls and suggestions. */
import type { Diagnostic, Severity } from "@linx/diagnostics";
import { didYouMean } from "@linx/explain";
import type { Problem } from "../problems.ts";
import type { Assembly } from "../state/assembly.ts";

/** A suggestion compares a word with every name, so only the first diagnostics get one. */
const maxSuggestions = 50;

/** The warnings, and then the errors. */
export function diagnose(assembly: Assembly): Diagnostic[] {
  const { problems, sources } = assembly;
  const errors = problems.errors((span) => sources.rootOf(span));
  return [
    ...diagnoseAll("warning", problems.warnings, assembly),
    ...diagnoseAll("error", errors, assembly),
  ];
}

function diagnoseAll(
  severity: Severity,
  problems: readonly Problem[],
  assembly: Assembly,
): Diagnostic[] {
  const { sources } = assembly;
  const distinct = new Map<string, Diagnostic>();

  for (const problem of problems) {
    const { code, message, span, earlier, notes } = problem;
    const location = sources.locate(span);

    // A mistake in a repeated line is reported for its first round.
    const { file, line, column } = location;
    const key = [sources.rootOf(span), file, line, column, message].join();
    if (distinct.has(key)) continue;

    const causes = (
      earlier
        ? [{ span: earlier, message: "first given here" }]
        : (problem.causes ?? [])
    ).map(({ span, message }) => ({ location: sources.locate(span), message }));
    const help =
      problem.help ??
      (distinct.size < maxSuggestions && suggest(problem, assembly));
    distinct.set(key, {
      severity,
      code,
      message,
      labels: [{ location }, ...causes],
      ...(notes && { notes }),
      ...(help && { help }),
    });
  }
  return [...distinct.values()];
}

function suggest(
  { misspelt, undefinedSymbol }: Problem,
  { symbols }: Assembly,
): string | undefined {
  if (misspelt) return didYouMean(misspelt.word, misspelt.among());
  if (undefinedSymbol === undefined) return undefined;

  const defined = [...symbols.all()].filter(({ definition }) => definition);
  return didYouMean(
    undefinedSymbol,
    defined.map(({ name }) => name),
  );
}
