/** The flags that only `linx debug` has. The command itself is loaded when it is used. */
import type { Command } from "commander";
import type { Script } from "../debug/main.ts";

export function withDebugFlags(command: Command): Command {
  const scripts: Script[] = [];
  const add = (script: Script): Script[] => {
    scripts.push(script);
    command.setOptionValue("command", scripts);
    return scripts;
  };

  // Its diagnostics stand among its other output, so they make no document.
  command.options
    .find(({ long }) => long === "--format")
    ?.choices(["text"])
    .hideHelp();

  return command
    .option(
      "-x, --command <file>",
      "first run the commands in a file",
      (path) => add({ path }),
    )
    .option("--ex <command>", "first run this command (also -ex)", (text) =>
      add({ text }),
    )
    .option(
      "--batch",
      "leave after -x and -ex, and read no commands from standard input (also -batch)",
    )
    .option(
      "--input <file>",
      "the program's standard input, which is otherwise empty",
    );
}
