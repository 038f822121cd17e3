import { CommanderError } from "commander";
import { statuses } from "./actions.ts";
import { commandLine } from "./commands.ts";
import { FileError } from "./files.ts";
import { asLinkWords } from "./link-inputs.ts";
import { asListingFlag } from "./side-outputs.ts";
import { Reporter } from "./terminal.ts";

/** GNU's long flags with one dash, which Commander does not take. */
const singleDashFlags = new Set(["-nostdlib"]);
/** Elsewhere, `-ex` names the entry point `x`. */
const debugFlags = new Set(["-ex", "-batch"]);

function main(words: readonly string[]): void {
  const isRun = words[0] === "run";
  const isDebug = words[0] === "debug";
  const hasGuest = isRun || isDebug;
  const split =
    hasGuest && words.includes("--") ? words.indexOf("--") : words.length;
  const isLink = ["ld", "run", "debug", "check"].includes(words[0] ?? "");
  const ours = (isLink ? asLinkWords(words.slice(0, split)) : words)
    .map((word) => (words[0] === "as" ? asListingFlag(word) : word))
    .map((word) => (isDebug && debugFlags.has(word) ? `-${word}` : word))
    .map((word) => (singleDashFlags.has(word) ? `-${word}` : word));
  const finish = (status: number): void => {
    process.exitCode = status;
  };

  try {
    commandLine(words.slice(split + 1), finish).parse(ours, { from: "user" });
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
