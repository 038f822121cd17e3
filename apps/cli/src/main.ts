/** From the words of a command line to an exit status. */
import { join } from "node:path";
import { Command, CommanderError } from "commander";
import { version } from "../package.json";
import { type Definition, example } from "./commands/definition.ts";
import { translateFlags } from "./commands/gnu-flags.ts";
import { FileError } from "./host/files.ts";
import { expandResponseFiles } from "./host/response-files.ts";
import { statuses } from "./host/statuses.ts";
import { Reporter, write } from "./host/terminal.ts";

/** The commands that take the flags of GNU as or ld. */
const builders = new Set(["as", "ld", "check", "run", "debug"]);
const takesResponseFiles = new Set(["as", "ld", "ar", "check"]);

export function perform(
  definitions: readonly Definition[],
  words: readonly string[],
): void {
  const isRun = words[0] === "run";
  const isDebug = words[0] === "debug";
  const hasGuest = isRun || isDebug;
  const split =
    hasGuest && words.includes("--") ? words.indexOf("--") : words.length;

  try {
    const linx = commandLine(definitions, words.slice(split + 1));
    parse(linx, words.slice(0, split));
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

/** Parses a command line without running the command, to warm up the code cache. */
export function parseOnly(
  definitions: readonly Definition[],
  words: readonly string[],
): void {
  const linx = commandLine(definitions, []);
  for (const command of linx.commands) command.action(() => {});
  parse(linx, words);
}

function commandLine(
  definitions: readonly Definition[],
  guestArguments: readonly string[],
): Command {
  const linx = new Command("linx")
    .description(
      "Assembler, block validator, linker and simulator for the Linx block ISA, v0.56",
    )
    .version(version)
    .addHelpText("after", whereToRead)
    .addHelpText("after", example("linx run kernel.s", "linx help run"))
    .exitOverride()
    .configureOutput({
      writeOut: (text) => write("stdout", text),
      writeErr: (text) => write("stderr", text),
    });

  for (const define of definitions) define({ linx, guestArguments, finish });
  return linx;
}

/** The bundles lie in `dist`, wherever npm has put the package. */
function whereToRead(): string {
  return `
Tutorial: ${join(__dirname, "../docs/guides/kernels.md")}
Programs: ${join(__dirname, "../fixtures/examples")}`;
}

function parse(linx: Command, words: readonly string[]): void {
  const [name = "", ...typed] = words;
  const command = linx.commands.find((each) => each.name() === name);
  const rest = takesResponseFiles.has(name)
    ? expandResponseFiles(typed)
    : typed;
  const translated =
    command && builders.has(name) ? translateFlags(command, rest) : rest;
  linx.parse([...words.slice(0, 1), ...translated], { from: "user" });
}

function finish(status: number): void {
  process.exitCode = status;
}
