/** What `linx run` does, once its flags are read. */

import { existsSync } from "node:fs";
import { hex } from "@linx/diagnostics";
import type { RunOptions, RunResult } from "@linx/toolchain";
import { pickOptions, runSchema } from "@linx/toolchain/accepted-options";
import { runTuned } from "@linx/toolchain/run";
import { type Flags, optionsOf } from "../build/flags.ts";
import { findOperands, inputPathsOf } from "../build/link-inputs.ts";
import { Sources } from "../build/sources.ts";
import { FileError, readJson } from "../host/files.ts";
import { deliver } from "../host/outputs.ts";
import { documentReport, reporting } from "../host/reports.ts";
import { statuses, statusOfRun } from "../host/statuses.ts";
import { Reporter, type Stream, write } from "../host/terminal.ts";
import { profileText, statsText } from "./count-tables.ts";
import { cyclesText } from "./cycle-tables.ts";
import { type DataFlags, dataOptionsOf, savedFiles } from "./data-files.ts";
import { grantDirectory } from "./granted-directory.ts";
import { RunMonitor, type TraceFlags } from "./monitor.ts";
import { checkRunOutputs } from "./run-outputs.ts";
import { readStandardInput } from "./standard-input.ts";

export interface RunFlags
  extends Flags,
    Omit<RunOptions, keyof Flags | keyof DataFlags | "files" | "machine">,
    DataFlags,
    TraceFlags {
  readonly dir?: string;
  readonly machine?: string;
}

export function runFiles(
  paths: readonly string[],
  guestArguments: readonly string[],
  flags: RunFlags,
): number {
  const { format } = flags;
  // No other command could list the sanitizer's reports, so they have no limit.
  const isSanitized =
    (flags.sanitize ?? flags.expect?.length) || flags.sanitizeScalarOverlap;
  const counts: Pick<RunResult, "stats" | "profile" | "cycles"> = {};
  const report =
    format === "text"
      ? new Reporter(isSanitized ? { error: Infinity } : {})
      : documentReport(format, "stderr", counts);

  // JSON or SARIF takes all of standard error, so other text moves to standard output.
  const stderr = format === "text" ? "stderr" : "stdout";
  const sources = new Sources(flags);
  const inputs = (): string[] => [
    ...inputPathsOf(paths, flags),
    ...sources.included,
    ...(flags.machine === undefined ? [] : [flags.machine]),
  ];
  const checkOutputs = (): void => checkRunOutputs(flags, inputs());
  const monitor = new RunMonitor(flags, checkOutputs, stderr);
  const onOutput = (wanted: Stream, data: string | Uint8Array): void => {
    const stream = wanted === "stderr" ? stderr : wanted;
    monitor.beforeOutput(stream, data);
    if (format === "text") report.finish();
    write(stream, data);
  };

  return reporting(report, statuses.failedRun, () => {
    if (flags.call !== undefined && guestArguments.length === 0)
      refuseStrayArgument(paths, flags);
    checkOutputs();

    const options: RunOptions = {
      ...optionsOf(paths, flags, sources),
      ...dataOptionsOf(flags),
      ...monitor.options,
      machine: readMachine(flags.machine),
      arguments: guestArguments,
      stdin: readStandardInput,
      onDiagnostic(diagnostic) {
        monitor.beforeOutput("stderr", "\n");
        report.report(diagnostic);
      },
      onPrint: (text) => onOutput("stderr", `${text}\n`),
      onOutput,
    };
    const result = runTuned(pickOptions(options, runSchema), {
      fileSystem: grantDirectory(flags.dir),
    });
    if (result.cycles) monitor.closeTimeline();
    if (result.returned !== undefined)
      onOutput(
        "stderr",
        `${flags.call} returned ${resultText(result.returned)}\n`,
      );
    deliver(savedFiles(flags, result), inputs());

    monitor.beforeOutput("stderr", "");
    const { stats, profile, cycles } = result;
    Object.assign(counts, { stats, profile, cycles });

    const tables = [
      stats && statsText(stats),
      profile && profileText(profile),
      cycles && cyclesText(cycles),
    ].filter(Boolean);
    if (format !== "json" && tables.length > 0)
      onOutput("stderr", tables.join("\n"));
    return statusOfRun(result);
  });
}

function readMachine(path: string | undefined): RunOptions["machine"] {
  if (path === undefined) return undefined;
  const help =
    'a machine file is an object, such as { "cubeStepsPerCycle": 2 }';
  const machine = readJson(path, help);
  if (machine?.constructor === Object) return machine;
  throw new FileError(`${path} has no parameters`, { help });
}

export function resultText(a0: bigint): string {
  return `a0 = ${a0} (${hex(BigInt.asUintN(64, a0))})`;
}

/** Without `--`, the arguments of `--call` are taken for files. This adds a hint to that error. */
function refuseStrayArgument(paths: readonly string[], flags: RunFlags): void {
  const stray = findOperands(paths, flags).find(
    ({ path }, at) => at > 0 && path !== "-" && !existsSync(path),
  );
  if (!stray) return;

  throw new FileError(`cannot read ${stray.path}: no such file or directory`, {
    help: `if it is an argument of \`${flags.call}\`, put \`--\` before it`,
  });
}
