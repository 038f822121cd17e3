/** From the flags of a command to the options of the library. */
import type { LinkOptions } from "@linx/toolchain";
import type { Format } from "../host/reports.ts";
import { write } from "../host/terminal.ts";
import { findOperands, readScripts } from "./link-inputs.ts";
import { Sources } from "./sources.ts";

/** Commander's names for the flags. Most are the library's own. */
export interface Flags
  extends Omit<LinkOptions, "files" | "symbols" | "runtime" | "buildId"> {
  readonly includeFolder?: readonly string[];
  readonly define?: readonly string[];
  readonly libraryPath?: readonly string[];
  readonly script?: readonly string[];
  readonly Ttext?: bigint;
  readonly undefined?: readonly string[];
  readonly printGcSections?: boolean;
  readonly format: Format;
  readonly defsym?: Record<string, bigint | string>;
  readonly sysroot?: string;
  readonly buildId?: LinkOptions["buildId"] | false;
  readonly dependencyFile?: string;
  readonly nostdlib?: boolean;
  readonly warn?: boolean;
  readonly output: string;
  readonly listing?: string;
  readonly MD?: string;
  readonly Map?: string;
  readonly stripAll?: boolean;
  readonly oformat?: LinkOptions["outputFormat"];
}

/** It has the command's own flags too, so pass it through `pickOptions`. */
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
    symbols: Object.fromEntries(
      Object.entries(flags.defsym ?? {}).filter(
        (entry): entry is [string, bigint] => typeof entry[1] === "bigint",
      ),
    ),
    buildId: flags.buildId || undefined,
    preprocessorNames: flags.define?.map((text) => text.replace(/[=(].*/s, "")),
    keep: flags.undefined,
    onUnused: flags.printGcSections ? printUnused : undefined,
    runtime: !flags.nostdlib,
  };
}

function printUnused(file: string, section: string): void {
  write("stderr", `removing unused section '${section}' in file '${file}'\n`);
}
