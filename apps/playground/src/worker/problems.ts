/** From the toolchain's diagnostics to the page's. */
import {
  type Diagnostic,
  isInSource,
  type Label,
  notesOf,
} from "@linx/diagnostics";
import { explainCode } from "@linx/explain";
import { rootOf } from "@linx/language-server/analysis";
import type { Problem, Remark } from "../protocol/source-views.ts";

/** The name of the one file that a program has. */
export const sourceName = "program.s";

const maxProblems = 200;

export function problemsOf(diagnostics: readonly Diagnostic[]): Problem[] {
  return diagnostics.slice(0, maxProblems).map(problemOf);
}

function problemOf(diagnostic: Diagnostic): Problem {
  const { severity, code, message, labels, help } = diagnostic;
  const notes = notesOf(diagnostic).flatMap((note) => withoutFlags(note) ?? []);
  const explanation = explainCode(code);
  const rule =
    explanation?.kind === "rule"
      ? `${explanation.summary} ${explanation.reason}`
      : undefined;
  const remarks = labels.map(remarkOf);
  return {
    severity,
    code,
    message,
    remarks,
    notes,
    help: help && withoutFlags(help),
    rule,
  };
}

/** Leaves out the clauses that advise a flag of the command, as a page has none. */
function withoutFlags(advice: string): string | undefined {
  const kept = advice
    .split(/(?<=[.;]) /)
    .filter((clause) => !/`(linx \S+ )?--[a-z]/.test(clause));
  return kept.join(" ").replace(/;$/, "") || undefined;
}

function remarkOf({ location, message }: Label): Remark {
  if (!isInSource(location))
    return { where: location.symbol ?? location.file, message };

  const { file, line, column, length, excerpt } = rootOf(location);
  const said = { message, excerpt: excerpt.trim() };
  return file === sourceName
    ? { place: { line, column, length }, where: `line ${line}`, ...said }
    : { where: `${file}:${line}`, ...said };
}
