/** From files to a debugger, for the project's own front ends. It is not part of the public API. */
import type { Finding } from "@linx/blocks";
import { Debugger, type FoundSymbol, type Poll } from "@linx/debugger";
import type { Diagnostic, DiagnosticCode } from "@linx/diagnostics";
import type { Executable } from "@linx/elf";
import type {
  FileSystem,
  ProcessHost,
  Session,
  SimulateOptions,
} from "@linx/simulator";
import { toDiagnostic } from "@linx/validator";
import type { RunOptions } from "./options.ts";
import { prepare } from "./run/preparation.ts";
import { findData, findSymbol } from "./run/symbols.ts";

export { build } from "./run/preparation.ts";
export { symbolsNamed } from "./run/symbols.ts";

export interface DebugOptions extends RunOptions {
  readonly onOutput: NonNullable<RunOptions["onOutput"]>;
  readonly onDiagnostic: NonNullable<RunOptions["onDiagnostic"]>;
  readonly fileSystem?: FileSystem;
  readonly isInterrupted?: Poll;
  /** Turns the sanitizer on, and takes its findings as they are made. A replay may make them again. */
  readonly onFinding?: (finding: Finding) => void;
  readonly onRacer?: NonNullable<SimulateOptions["sanitizer"]>["onRacer"];
}

export interface Debugged {
  readonly debugger: Debugger;
  /** Turns the finding of a trap or a limit into a diagnostic, with source locations. */
  readonly diagnose: (finding: Finding<DiagnosticCode>) => Diagnostic;
}

/** Gives nothing if the program cannot be built or started, and `onDiagnostic` has been told why. */
export function debug(options: DebugOptions): Debugged | undefined {
  // The names of a source reach the debugger through its debugging information.
  const prepared = prepare({ ...options, debugInfo: true }, (diagnostics) => {
    for (const diagnostic of diagnostics) options.onDiagnostic(diagnostic);
  });
  if (!prepared) return undefined;

  const { executable, code, start, hostOf } = prepared;
  const host = (): ProcessHost => hostOf(options.onOutput, options.fileSystem);
  if (!start(hostOf(() => {}))) return undefined;

  const { image, locate } = code;
  const { onFinding: report, onRacer, allow } = options;
  // Loading has succeeded once, above, so it cannot fail.
  const load = (given: SimulateOptions): Session => start(given) as Session;
  const loadObserved =
    report &&
    ((given: ProcessHost) =>
      load({ ...given, sanitizer: { report, onRacer, allow } }));
  const { isInterrupted } = options;
  const target = { executable, image, locate, host, load };
  return {
    debugger: new Debugger({
      ...target,
      findSymbol: (name) => symbolIn(executable, name),
      loadObserved,
      isInterrupted,
    }),
    diagnose: (finding) => toDiagnostic(finding, "error", locate),
  };
}

function symbolIn(executable: Executable, name: string): FoundSymbol {
  const { section, value } = findSymbol(executable, name);
  const isAbsolute = typeof section === "string";
  const isData = !isAbsolute && !section.flags.execute;
  const size = isData ? findData(executable, name).size : undefined;
  return { value, isAbsolute, size };
}
