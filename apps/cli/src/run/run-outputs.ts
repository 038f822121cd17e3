/** Keeps the files that a run writes from replacing those that it reads, or each other. */

import { checkOutput, FileError, targetOf } from "../host/files.ts";
import type { DataFlags } from "./data-files.ts";
import type { TraceFlags } from "./monitor.ts";

/** Before the run, which may be long, and before any of the files is written. */
export function checkRunOutputs(
  { load = [], expect = [], save = [], traceFile }: DataFlags & TraceFlags,
  programPaths: readonly string[],
): void {
  const dataPaths = [...load, ...expect].map(({ path }) => path);
  // The program reads standard input, which the shell may have opened on a file.
  const inputs = [...programPaths, ...dataPaths, "-"];
  const targets = new Set<string>();

  const reserve = (path: string, clash: string): void => {
    if (path !== "-") checkOutput(path, inputs);
    const target = path === "-" ? path : targetOf(path);
    if (targets.has(target))
      throw new FileError(`cannot write ${path}: ${clash}`);
    targets.add(target);
  };

  for (const { path } of save) reserve(path, "two symbols are saved to it");
  if (traceFile === undefined) return;

  reserve(traceFile, "both a symbol and the trace go to it");
  if (/\.s$/i.test(traceFile)) {
    throw new FileError(
      `cannot write ${traceFile}: it has the name of a source file`,
      { help: "`--trace-file` takes the word after it as the trace's name" },
    );
  }
}
