/** What `as`, `ld` and `check` do, once their flags are read. Each gives the exit status. */
import { assemble, check, type Diagnostic, link } from "@linx/toolchain";
import { documentReport, reporting } from "../host/reports.ts";
import { statuses, statusOf } from "../host/statuses.ts";
import { type Limits, Reporter } from "../host/terminal.ts";
import { type Flags, optionsOf } from "./flags.ts";
import { inputPathsOf } from "./link-inputs.ts";
import { deliverLinked } from "./link-outputs.ts";
import { deliverAssembled } from "./side-outputs.ts";
import { Sources } from "./sources.ts";

/** The course of all three. The action gives its diagnostics to `tell`. */
function building(
  { format, output, warn = true }: Flags,
  action: (tell: (diagnostics: readonly Diagnostic[]) => number) => number,
  limits?: Limits,
): number {
  const stream = output === "-" ? "stderr" : "stdout";
  const report =
    format === "text" ? new Reporter(limits) : documentReport(format, stream);
  return reporting(report, statuses.badInput, () =>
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
