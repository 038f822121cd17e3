/** From the flags that `linx debug` and `linx dap` share to the options of a debugger. */
import type { DebugOptions } from "@linx/toolchain/debug";
import { optionsOf } from "../build/flags.ts";
import { readBytes } from "../host/files.ts";
import { dataOptionsOf } from "../run/data-files.ts";
import { grantDirectory } from "../run/granted-directory.ts";
import type { RunFlags } from "../run/run.ts";

export interface ProgramFlags extends RunFlags {
  readonly input?: string;
}

export function programOptionsOf(
  paths: readonly string[],
  guestArguments: readonly string[],
  flags: ProgramFlags,
): Omit<DebugOptions, "onOutput" | "onDiagnostic"> {
  return {
    ...optionsOf(paths, flags),
    ...dataOptionsOf(flags),
    arguments: guestArguments,
    stdin: flags.input === undefined ? undefined : readBytes(flags.input),
    fileSystem: grantDirectory(flags.dir),
  };
}
