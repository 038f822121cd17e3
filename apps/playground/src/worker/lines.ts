/**
 * The lines that led to an instruction: its own, and those of the macro calls and repetitions around it.
 * A panel follows the cursor on any of them, and shows the last in the source. A macro is defined
 * before its call and a repetition starts before its lines, so that is the call, or the repeated line.
 */
import {
  isInSource,
  type Location,
  type SourceLocation,
} from "@linx/diagnostics";
import { sourceName } from "./program.ts";

export function linesOf(location: Location): number[] {
  return placesOf(location).map(({ line }) => line);
}

/** Absent outside the source. */
export function shownPlace(location: Location): SourceLocation | undefined {
  return placesOf(location).sort((a, b) => b.line - a.line)[0];
}

function placesOf(location: Location): SourceLocation[] {
  if (!isInSource(location)) return [];
  const calls = (location.chain ?? []).map((link) => link.location);
  return [location, ...calls].filter(({ file }) => file === sourceName);
}
