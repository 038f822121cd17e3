/** What each command does, once its flags are read. Each gives the exit status. */
import {
  assemble,
  check,
  type Diagnostic,
  disassemble,
  type LinkOptions,
  link,
  type RunOptions,
  run,
} from "@linx/toolchain";
import {
  checkSaves,
  type DataFlags,
  dataOptionsOf,
  savedFiles,
} from "./data-files.ts";
import { readInput, writeOutput } from "./files.ts";
import { Reporter, write } from "./terminal.ts";

export const statuses = {
  success: 0,
  badInput: 1,
  badUsage: 2,
  limit: 124,
  failedRun: 125,
} as const;

/** Commander's names for the flags. Most are the library's own. */
export interface Flags
  extends Omit<RunOptions, "files" | "symbols" | "runtime" | keyof DataFlags>,
    DataFlags {
  readonly output: string;
  readonly format: "text" | "json";
  readonly defsym?: Record<string, bigint>;
  readonly nostdlib?: boolean;
}

function optionsOf(paths: readonly string[], flags: Flags): LinkOptions {
  return {
    ...flags,
    files: paths.map(readInput),
    symbols: flags.defsym,
    runtime: !flags.nostdlib,
  };
}

function statusOf(diagnostics: readonly Diagnostic[]): number {
  const errors = diagnostics.filter(({ severity }) => severity === "error");
  if (errors.some(({ code }) => code === "option")) return statuses.badUsage;
  return errors.length > 0 ? statuses.badInput : statuses.success;
}

/** `-` is standard output. */
function deliver(
  path: string,
  bytes: Uint8Array,
  inputs: readonly string[],
  mode?: number,
): void {
  if (path === "-") write("stdout", bytes);
  else writeOutput(path, bytes, inputs, mode);
}

export function assembleFile(path: string, flags: Flags): number {
  const { object, diagnostics } = assemble({
    ...optionsOf([], flags),
    file: readInput(path),
  });
  new Reporter().all(diagnostics);
  if (object) deliver(flags.output, object, [path]);
  return statusOf(diagnostics);
}

export function linkFiles(paths: readonly string[], flags: Flags): number {
  const { executable, diagnostics } = link(optionsOf(paths, flags));
  new Reporter().all(diagnostics);
  if (executable) deliver(flags.output, executable, paths, 0o777);
  return statusOf(diagnostics);
}

export function checkFiles(paths: readonly string[], flags: Flags): number {
  const { diagnostics } = check(optionsOf(paths, flags));
  if (flags.format === "json")
    write("stdout", `${JSON.stringify({ diagnostics }, undefined, 2)}\n`);
  else new Reporter({ error: Infinity, warning: Infinity }).all(diagnostics);
  return statusOf(diagnostics);
}

export function listFile(path: string): number {
  const { text, diagnostics } = disassemble({ file: readInput(path) });
  new Reporter().all(diagnostics);
  if (text) write("stdout", text);
  return statusOf(diagnostics);
}

export function runFiles(
  paths: readonly string[],
  guestArguments: readonly string[],
  flags: Flags,
): number {
  // No other command could list the sanitizer's reports, so none is held back.
  const isSanitized = flags.sanitize || flags.sanitizeScalarOverlap;
  const reporter = new Reporter(isSanitized ? { error: Infinity } : {});
  checkSaves(flags, paths);
  const result = run({
    ...optionsOf(paths, flags),
    ...dataOptionsOf(flags),
    arguments: guestArguments,
    onDiagnostic: reporter.report,
    onOutput(stream, bytes) {
      reporter.finish();
      write(stream, bytes);
    },
  });
  reporter.finish();

  const { status, ending, diagnostics, returned } = result;
  if (returned !== undefined) {
    const bits = BigInt.asUintN(64, returned).toString(16);
    write("stderr", `${flags.call} returned a0 = ${returned} (0x${bits})\n`);
  }
  for (const { path, bytes } of savedFiles(flags, result))
    deliver(path, bytes, paths);

  const verdict = statusOf(
    ending === "limit" ? diagnostics.slice(0, -1) : diagnostics,
  );
  if (verdict === statuses.badUsage) return statuses.badUsage;
  if (verdict === statuses.badInput) return statuses.failedRun;
  return status ?? statuses.limit;
}
