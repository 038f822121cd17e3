/** What an editor says of the program to debug. */
import { refuse } from "@linx/debugger";
import type { Debugged, DebugOptions } from "@linx/toolchain/debug";

export interface Launch {
  /** Sources, objects and archives, or one executable. */
  readonly program: readonly string[];
  /** Those of `linx debug`, and the program's own arguments. */
  readonly flags: readonly string[];
  readonly args: readonly string[];
  readonly cwd: string | undefined;
  readonly stopOnEntry: boolean;
  readonly noDebug: boolean;
}

/** Builds the program. It gives nothing once it has told `onDiagnostic` why, or throws a `Refusal`. */
export type Launcher = (
  launch: Launch,
  host: Pick<DebugOptions, "onOutput" | "onDiagnostic" | "isInterrupted">,
) => Debugged | undefined;

/** From a configuration that a user has written. */
export function launchOf(given: Readonly<Record<string, unknown>>): Launch {
  const wordsOf = (name: string, value = given[name] ?? []): string[] =>
    Array.isArray(value) && value.every(isWord)
      ? value.map(String)
      : refuse(`\`${name}\` must be a list of strings`);

  const program = wordsOf("program", [given.program ?? []].flat());
  if (program.length === 0)
    refuse("`program` must name the file to debug, or a list of files");

  return {
    program,
    flags: wordsOf("flags"),
    args: wordsOf("args"),
    cwd: given.cwd ? String(given.cwd) : undefined,
    stopOnEntry: given.stopOnEntry === true,
    noDebug: given.noDebug === true,
  };
}

function isWord(value: unknown): boolean {
  return typeof value === "string" || Number.isSafeInteger(value);
}
