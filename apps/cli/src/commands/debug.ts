/** `linx debug`. The debugger itself is loaded only when the command is used. */

import type { Script } from "../debug/main.ts";
import { example, type FlagRow, type Invocation } from "./definition.ts";
import { inputFlag, withProgramFlags } from "./shared-flags.ts";

export function defineDebug({
  linx,
  guestArguments,
  finish,
}: Invocation): void {
  const command = linx.command("debug");
  const scripts: Script[] = [];
  const add = (script: Script): Script[] => {
    scripts.push(script);
    command.setOptionValue("command", scripts);
    return scripts;
  };

  // biome-ignore format: a table
  const own: readonly FlagRow[] = [
    ["-x, --command <file>", "first run the commands in a file", { parse: (path) => add({ path }) }],
    ["--ex <command>",       "first run this command (also -ex)", { parse: (text) => add({ text }) }],
    ["--batch",              "leave after -x and -ex, and read no commands from standard input (also -batch)"],
    inputFlag,
  ];
  withProgramFlags(command, own);

  // Diagnostics are interleaved with the session's output, so JSON and SARIF are not offered.
  command.options
    .find(({ long }) => long === "--format")
    ?.choices(["text"])
    .hideHelp();

  command
    .description("run a program under a debugger, with gdb's commands")
    .addHelpText(
      "after",
      example(
        "linx debug kernel.s --lanes 8",
        "linx debug kernel.s --batch -ex 'watch y' -ex run -ex backtrace",
      ),
    )
    .action(async (paths, flags) => {
      const { debugFiles } = await import("../debug/main.ts");
      finish(await debugFiles(paths, guestArguments, flags));
    });
}
