/** Builds the program of an editor's `launch`, whose flags are read as on a command line. */
import { type Launcher, serve } from "@linx/debug-adapter";
import { refuse } from "@linx/debugger";
import { debug } from "@linx/toolchain/debug";
import { Command } from "commander";
import { programOptionsOf } from "../debug/options.ts";
import { attempt, FileError } from "../host/files.ts";
import { write } from "../host/terminal.ts";
import { translateFlags } from "./gnu-flags.ts";
import { inputFlag, withProgramFlags } from "./shared-flags.ts";

export function serveEditor(): void {
  serve(launch, (bytes) => write("stdout", bytes));
}

const launch: Launcher = ({ program, flags, args, cwd }, host) => {
  const command = withProgramFlags(new Command(), [inputFlag])
    .helpOption(false)
    .configureOutput({ writeErr: () => {} })
    .exitOverride(({ message }) =>
      refuse(message.replace(/^error: /, "in `flags`: ")),
    );
  command.parse(translateFlags(command, [...program, ...flags]), {
    from: "user",
  });

  try {
    if (cwd) attempt(`enter ${cwd}`, () => process.chdir(cwd));
    const options = programOptionsOf(command.args, args, command.opts());
    // Each body keeps its own lines, and so its own breakpoints.
    return debug({ ...options, ...host, fold: false });
  } catch (error) {
    if (!(error instanceof FileError)) throw error;
    host.onDiagnostic(error.diagnostic);
    return undefined;
  }
};
