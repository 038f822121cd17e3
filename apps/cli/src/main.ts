import { type Command, CommanderError } from "commander";
import { statuses } from "./actions.ts";
import { commandLine } from "./commands.ts";
import { FileError } from "./files.ts";
import { translateFlags } from "./gnu-flags.ts";
import { Reporter } from "./terminal.ts";

/** The commands that take the flags of GNU as or ld. */
const builders = new Set(["as", "ld", "check", "run", "debug"]);

function translated(
  linx: Command,
  words: readonly string[],
): readonly string[] {
  const [name = "", ...rest] = words;
  const command = linx.commands.find((each) => each.name() === name);
  return command && builders.has(name)
    ? [name, ...translateFlags(command, rest)]
    : words;
}

function main(words: readonly string[]): void {
  const isRun = words[0] === "run";
  const isDebug = words[0] === "debug";
  const hasGuest = isRun || isDebug;
  const split =
    hasGuest && words.includes("--") ? words.indexOf("--") : words.length;
  const finish = (status: number): void => {
    process.exitCode = status;
  };

  try {
    const linx = commandLine(words.slice(split + 1), finish);
    linx.parse(translated(linx, words.slice(0, split)), { from: "user" });
  } catch (error) {
    if (error instanceof CommanderError) {
      finish(error.exitCode === 0 ? statuses.success : statuses.badUsage);
    } else if (error instanceof FileError) {
      new Reporter().report(error.diagnostic);
      finish(isRun ? statuses.failedRun : statuses.badInput);
    } else {
      throw error;
    }
  }
}

main(process.argv.slice(2));
