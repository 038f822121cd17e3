/** From the flags of a command to the options of the library. */
import type { LinkOptions, RunOptions } from "@linx/toolchain";
import type { DataFlags } from "./data-files.ts";
import type { EnvironmentFlags } from "./environment.ts";
import { findOperands, type LinkFlags, readScripts } from "./link-inputs.ts";
import type { OutputFlags } from "./link-outputs.ts";
import type { Format } from "./reports.ts";
import type { SideFlags } from "./side-outputs.ts";
import { type SourceFlags, Sources } from "./sources.ts";
import { write } from "./terminal.ts";
import type { WatchFlags } from "./watching.ts";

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
