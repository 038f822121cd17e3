/** What `as`, `ld` and `check` do, once their flags are read. Each gives the exit status. */
import { assemble, check, type Diagnostic, link } from "@linx/toolchain";
import {
  assembleSchema,
  checkSchema,
  linkSchema,
  pickOptions,
} from "@linx/toolchain/accepted-options";
import { deliver, type OutputFile } from "../host/outputs.ts";
import { documentReport, reporting } from "../host/reports.ts";
import { statuses, statusOf } from "../host/statuses.ts";
import { type Limits, Reporter } from "../host/terminal.ts";
import { type Flags, optionsOf } from "./flags.ts";
import { inputPathsOf } from "./link-inputs.ts";
import { makeRule } from "./make-rule.ts";
import { Sources } from "./sources.ts";

export function assembleFile(path: string, flags: Flags): number {
  return withReport(flags, (report) => {
    const sources = new Sources(flags);
    const options = {
      ...optionsOf([], flags, sources),
      file: sources.read(path),
      listing: flags.listing !== undefined,
    };
    const { object, listing, diagnostics } = assemble(
      pickOptions(options, assembleSchema),
    );
    const status = report(diagnostics);
    if (!object) return status;

    const outputs = [
      { path: flags.output, bytes: object },
      ...textFile(flags.listing, listing),
      ...textFile(flags.MD, makeRule(flags.output, path, sources.included)),
    ];
    deliver(outputs, [path, ...sources.included]);
    return status;
  });
}

export function linkFiles(paths: readonly string[], flags: Flags): number {
  return withReport(flags, (report) => {
    const sources = new Sources(flags);
    const options = {
      ...optionsOf(paths, flags, sources),
      strip: flags.stripAll,
      outputFormat: flags.oformat,
      map: flags.Map !== undefined,
    };
    const { executable, object, map, diagnostics } = link(
      pickOptions(options, linkSchema),
    );
    const status = report(diagnostics);
    const bytes = executable ?? object;
    if (!bytes) return status;

    const isExecutable = executable && flags.oformat === "elf";
    const read = [...inputPathsOf(paths, flags), ...sources.included];
    const { output, dependencyFile } = flags;
    const outputs = [
      { path: output, bytes, isExecutable },
      ...textFile(flags.Map, map),
      ...textFile(
        dependencyFile,
        dependencyFile && makeRule(output, "-", [...new Set(read)]),
      ),
    ];
    deliver(outputs, read);
    return status;
  });
}

export function checkFiles(paths: readonly string[], flags: Flags): number {
  return withReport(
    flags,
    (report) => {
      const options = pickOptions(optionsOf(paths, flags), checkSchema);
      return report(check(options).diagnostics);
    },
    { error: Infinity, warning: Infinity },
  );
}

/** Gives `action` a function that prints diagnostics as `--format` asks, and returns their exit status. */
function withReport(
  { format, output, warn = true }: Flags,
  action: (report: (diagnostics: readonly Diagnostic[]) => number) => number,
  limits?: Limits,
): number {
  const stream = output === "-" ? "stderr" : "stdout";
  const reporter =
    format === "text" ? new Reporter(limits) : documentReport(format, stream);
  return reporting(reporter, statuses.badInput, () =>
    action((diagnostics) => {
      for (const diagnostic of diagnostics)
        if (warn || diagnostic.severity === "error")
          reporter.report(diagnostic);
      return statusOf(diagnostics);
    }),
  );
}

/** An output that is written only if its flag gave a path. */
function textFile(path: string | undefined, text = ""): OutputFile[] {
  return path === undefined ? [] : [{ path, bytes: Buffer.from(text) }];
}
