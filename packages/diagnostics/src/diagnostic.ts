import type { DiagnosticCode } from "./codes.ts";
import type { MachineState } from "./machine-state.ts";

export type Severity = "error" | "warning";

/** A place in a source file. Lines and columns count from 1. */
export interface SourceLocation {
  readonly file: string;
  readonly line: number;
  readonly column: number;
  /** How many characters of the line are meant. */
  readonly length: number;
  /** The whole line, or of a very long one the part around `column`. */
  readonly excerpt: string;
  /** Where the excerpt starts, if it is not the whole line. */
  readonly excerptColumn?: number;
  /** What is meant, with registers in place of its named values and aliases, if it has any. */
  readonly resolved?: string;
  /** The macro calls, repetitions and includes that led to the line, innermost first. */
  readonly chain?: readonly ChainLink[];
}

export interface ChainLink {
  readonly location: SourceLocation;
  readonly message: string;
}

/** An object or executable, or a place in one. */
export interface BinaryLocation {
  readonly file: string;
  /** A symbol or section and the offset from it, such as `main+0x1c`. */
  readonly symbol?: string;
  /** In hexadecimal. Only an executable that was given as a file has it. */
  readonly address?: string;
  /** The instruction there, disassembled. */
  readonly excerpt?: string;
  /** Where the file's line table says that the instruction comes from. */
  readonly source?: FileLine;
  /** The macro calls, repetitions and includes that led to `source`, innermost first. */
  readonly calls?: readonly FileLine[];
}

export interface FileLine {
  readonly file: string;
  readonly line: number;
}

export type Location = SourceLocation | BinaryLocation;

export interface Label {
  readonly location: Location;
  readonly message?: string;
}

export interface Diagnostic {
  readonly severity: Severity;
  readonly code: DiagnosticCode;
  readonly message: string;
  /** The primary location (the "culprit") first, then those that explain it. */
  readonly labels: readonly Label[];
  readonly notes?: readonly string[];
  readonly help?: string;
  /** Set on the diagnostic of the trap or limit that ended a run. */
  readonly state?: MachineState;
}

export function hasErrors(diagnostics: readonly Diagnostic[]): boolean {
  return diagnostics.some(({ severity }) => severity === "error");
}

export function isInSource(location: Location): location is SourceLocation {
  return "line" in location;
}

/** The text that a location means, as far as its excerpt has it. */
export function markedText(location: SourceLocation): string {
  const start = offsetInExcerpt(location);
  return location.excerpt.slice(start, start + location.length);
}

export function offsetInExcerpt({
  column,
  excerptColumn = 1,
}: SourceLocation): number {
  return column - excerptColumn;
}

/** The macro calls and includes that led to the primary location. */
export function chainOf({ labels }: Diagnostic): readonly ChainLink[] {
  const place = labels[0]?.location;
  return (place && isInSource(place) && place.chain) || [];
}

/** Its notes, after one for each quoted statement that has names, to say what those became. */
export function notesOf({ labels, notes = [] }: Diagnostic): string[] {
  const resolved = labels.flatMap(({ location }) =>
    isInSource(location) && location.resolved
      ? `line ${location.line} became \`${location.resolved}\``
      : [],
  );
  return [...new Set(resolved), ...notes];
}
