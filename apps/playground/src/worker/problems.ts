/** From the toolchain's diagnostics to the page's. */
import {
  type Diagnostic,
  isInSource,
  type Label,
  notesOf,
  shortenNames,
} from "@linx/diagnostics";
import { explainCode } from "@linx/explain";
import type { Problem, Remark } from "../protocol/source-views.ts";
import { forPage } from "./advice.ts";
import { shownPlace } from "./lines.ts";
import type { Listing } from "./listing.ts";

const maxProblems = 200;

/** The diagnostics of an executable have their places in its `listing`. */
export function problemsOf(
  diagnostics: readonly Diagnostic[],
  listing?: Listing,
): Problem[] {
  return diagnostics
    .slice(0, maxProblems)
    .map((each) => problemOf(each, listing));
}

function problemOf(diagnostic: Diagnostic, listing?: Listing): Problem {
  const { severity, code, message, labels, help = "" } = diagnostic;
  const advise = (text: string): string | undefined =>
    forPage(shortenNames(text), !listing);
  const explanation = explainCode(code);
  const rule =
    explanation?.kind === "rule"
      ? `${explanation.summary} ${explanation.reason}`
      : undefined;
  return {
    severity,
    code,
    message: shortenNames(message),
    remarks: labels.map((label) => remarkOf(label, listing)),
    notes: notesOf(diagnostic).flatMap((note) => advise(note) ?? []),
    help: advise(help),
    rule,
  };
}

function remarkOf({ location, message }: Label, listing?: Listing): Remark {
  const place =
    !isInSource(location) && location.address
      ? listing?.placeAt(Number(location.address))
      : shownPlace(location);
  const where = isInSource(location)
    ? place
      ? `line ${place.line}`
      : `${location.file}:${location.line}`
    : shortenNames(location.symbol ?? location.file);
  const excerpt = (listing ? location : (place ?? location)).excerpt;
  return {
    place: place && {
      line: place.line,
      column: place.column,
      length: place.length,
    },
    where,
    message: message && shortenNames(message),
    excerpt: excerpt && shortenNames(excerpt.trim()),
  };
}
