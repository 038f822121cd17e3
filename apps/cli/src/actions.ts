/** What each command does, once its flags are read. Each gives the exit status. */
import { explain, explanationText, whyUnexplained } from "@linx/reference";
import {
  assemble,
  check,
  type Diagnostic,
  type LinkOptions,
  link,
  type RunOptions,
  type RunResult,
} from "@linx/toolchain";
import { runTuned } from "@linx/toolchain/run";
import { profileText, statsText } from "./count-tables.ts";
import { type DataFlags, dataOptionsOf, savedFiles } from "./data-files.ts";
import { deliver } from "./delivery.ts";
import {
  type EnvironmentFlags,
  fileSystemOf,
  readStandardInput,
} from "./environment.ts";
import { FileError } from "./files.ts";
import {
  findOperands,
  inputPathsOf,
  type LinkFlags,
  readScripts,
} from "./link-inputs.ts";
import { deliverLinked, type OutputFlags } from "./link-outputs.ts";
import { documentReport, type Format, type Report } from "./reports.ts";
import { checkRunOutputs } from "./run-outputs.ts";
import { deliverAssembled, type SideFlags } from "./side-outputs.ts";
import { type SourceFlags, Sources } from "./sources.ts";
import { type Limits, Reporter, write } from "./terminal.ts";
import { Watcher, type WatchFlags } from "./watching.ts";

export const statuses = {
  success: 0,
  badInput: 1,
  badUsage: 2,
  limit: 124,
  failedRun: 125,
  interrupted: 130,
} as const;

/** Commander's names for the flags. Most are the library's own. */
export interface Flags
  extends Omit<RunOptions, "files" | "symbols" | "runtime" | keyof DataFlags>,
    DataFlags,
    EnvironmentFlags,
    LinkFlags,
    OutputFlags,
    SourceFlags,
    SideFlags,
    WatchFlags {
  readonly output: string;
  readonly format: Format;
  readonly defsym?: Record<string, bigint>;
  readonly nostdlib?: boolean;
  readonly warn?: boolean;
}

export function optionsOf(
  paths: readonly string[],
  flags: Flags,
  sources = new Sources(flags),
): LinkOptions {
  return {
    ...flags,
    ...sources.options,
    files: findOperands(paths, flags).map(({ path, wholeArchive }) => ({
      ...sources.read(path),
      wholeArchive,
    })),
    scripts: readScripts(flags),
    symbols: flags.defsym,
    keep: flags.undefined,
    onUnused: flags.printGcSections ? printUnused : undefined,
    runtime: !flags.nostdlib,
  };
}

function printUnused(file: string, section: string): void {
  write("stderr", `removing unused section '${section}' in file '${file}'\n`);
}

export function statusOf(diagnostics: readonly Diagnostic[]): number {
  const errors = diagnostics.filter(({ severity }) => severity === "error");
  if (errors.some(({ code }) => code === "option")) return statuses.badUsage;
  return errors.length > 0 ? statuses.badInput : statuses.success;
}

/** A file that cannot be read or written ends a command, and is reported as the rest is. */
function reporting(
  report: Report,
  action: () => number,
  failure: number = statuses.badInput,
): number {
  try {
    return action();
  } catch (error) {
    if (!(error instanceof FileError)) throw error;
    report.report(error.diagnostic);
    return failure;
  } finally {
    report.finish();
  }
}

/** The course of `as`, `ld` and `check`. The action gives its diagnostics to `tell`. */
function building(
  { format, output, warn = true }: Flags,
  action: (tell: (diagnostics: readonly Diagnostic[]) => number) => number,
  limits?: Limits,
): number {
  const stream = output === "-" ? "stderr" : "stdout";
  const report =
    format === "text" ? new Reporter(limits) : documentReport(format, stream);
  return reporting(report, () =>
    action((diagnostics) => {
      for (const diagnostic of diagnostics)
        if (warn || diagnostic.severity === "error") report.report(diagnostic);
      return statusOf(diagnostics);
    }),
  );
}

export function assembleFile(path: string, flags: Flags): number {
  return building(flags, (tell) => {
    const sources = new Sources(flags);
    const result = assemble({
      ...optionsOf([], flags, sources),
      file: sources.read(path),
      listing: flags.listing !== undefined,
    });
    const status = tell(result.diagnostics);
    deliverAssembled(path, sources.included, flags, result);
    return status;
  });
}

export function linkFiles(paths: readonly string[], flags: Flags): number {
  return building(flags, (tell) => {
    const sources = new Sources(flags);
    const result = link({
      ...optionsOf(paths, flags, sources),
      strip: flags.stripAll,
      outputFormat: flags.oformat,
      map: flags.Map !== undefined,
    });
    const status = tell(result.diagnostics);
    const inputs = [...inputPathsOf(paths, flags), ...sources.included];
    deliverLinked(inputs, flags, result);
    return status;
  });
}

export function checkFiles(paths: readonly string[], flags: Flags): number {
  return building(
    flags,
    (tell) => tell(check(optionsOf(paths, flags)).diagnostics),
    { error: Infinity, warning: Infinity },
  );
}

export function explainName(name: string, { dialect }: Flags): number {
  const explanations = explain(name, dialect);
  if (explanations.length > 0) {
    write("stdout", explanations.map(explanationText).join("\n"));
    return statuses.success;
  }

  new Reporter().report({
    severity: "error",
    code: "option",
    labels: [],
    ...whyUnexplained(name, dialect),
  });
  return statuses.badUsage;
}

export function runFiles(
  paths: readonly string[],
  guestArguments: readonly string[],
  flags: Flags,
): number {
  const { format } = flags;
  // No other command could list the sanitizer's reports, so none is held back.
  const isSanitized = flags.sanitize || flags.sanitizeScalarOverlap;
  const counts: Pick<RunResult, "stats" | "profile"> = {};
  const report =
    format === "text"
      ? new Reporter(isSanitized ? { error: Infinity } : {})
      : documentReport(format, "stderr", counts);

  // A document has standard error to itself.
  const stderr = format === "text" ? "stderr" : "stdout";
  const sources = new Sources(flags);
  const checkOutputs = (): void =>
    checkRunOutputs(flags, [
      ...inputPathsOf(paths, flags),
      ...sources.included,
    ]);
  const watcher = new Watcher(flags, checkOutputs, stderr);
  const onOutput: Output = (wanted, data) => {
    const stream = wanted === "stderr" ? stderr : wanted;
    watcher.yieldTo(stream, data);
    if (format === "text") report.finish();
    write(stream, data);
  };
  const options = {
    ...watcher.options,
    arguments: guestArguments,
    onDiagnostic(diagnostic: Diagnostic): void {
      watcher.yieldTo("stderr", "\n");
      report.report(diagnostic);
    },
    onPrint: (text: string) => onOutput("stderr", `${text}\n`),
    onOutput,
  };

  const action = (): number => {
    checkOutputs();
    const result = runAndSave(paths, flags, sources, options);
    watcher.yieldTo("stderr", "");
    const { stats, profile } = result;
    Object.assign(counts, { stats, profile });

    const tables = [stats && statsText(stats), profile && profileText(profile)];
    if (format !== "json" && (stats || profile))
      onOutput("stderr", tables.filter(Boolean).join("\n"));
    return statusOfRun(result);
  };
  return reporting(report, action, statuses.failedRun);
}

type Output = (stream: "stdout" | "stderr", data: string | Uint8Array) => void;

function runAndSave(
  paths: readonly string[],
  flags: Flags,
  sources: Sources,
  options: Partial<RunOptions> & { readonly onOutput: Output },
): RunResult {
  const inputs = inputPathsOf(paths, flags);
  const result = runTuned(
    {
      ...optionsOf(paths, flags, sources),
      ...dataOptionsOf(flags),
      stdin: readStandardInput,
      ...options,
    },
    { fileSystem: fileSystemOf(flags) },
  );

  const { returned } = result;
  if (returned !== undefined) {
    const bits = BigInt.asUintN(64, returned).toString(16);
    options.onOutput(
      "stderr",
      `${flags.call} returned a0 = ${returned} (0x${bits})\n`,
    );
  }
  deliver(savedFiles(flags, result), [...inputs, ...sources.included]);
  return result;
}

function statusOfRun({ status, ending, diagnostics }: RunResult): number {
  if (ending === "stopped") return statuses.interrupted;

  const verdict = statusOf(
    ending === "limit" ? diagnostics.slice(0, -1) : diagnostics,
  );
  if (verdict === statuses.badUsage) return statuses.badUsage;
  if (verdict === statuses.badInput) return statuses.failedRun;
  return status ?? statuses.limit;
}
