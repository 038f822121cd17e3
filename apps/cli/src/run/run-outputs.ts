/** Keeps the files that a run writes from replacing those that it reads, or each other. */

import { checkOutput, FileError, targetOf } from "../host/files.ts";
import type { DataFlags } from "./data-files.ts";
import type { TraceFlags } from "./monitor.ts";

/** Before the run, which may be long, and before any of the files is written. */
export function checkRunOutputs(
  {
    load = [],
    expect = [],
    save = [],
    traceFile,
    timeline,
  }: DataFlags & TraceFlags,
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

  // biome-ignore format: a table
  const streamed = [
    [traceFile, "--trace-file", "trace",    "both a symbol and the trace go to it"],
    [timeline,  "--timeline",   "timeline", "both the timeline and another output go to it"],
  ] as const;
  for (const [path, flag, what, clash] of streamed) {
    if (path === undefined) continue;
    reserve(path, clash);
    if (/\.s$/i.test(path)) {
      throw new FileError(
        `cannot write ${path}: it has the name of a source file`,
        { help: `\`${flag}\` takes the word after it as the ${what}'s name` },
      );
    }
  }
}
