/** The bundle of every command, for help and for those that have no bundle of their own. */
import { disassemble } from "@linx/toolchain";
import { allCommands } from "../commands/all.ts";
import { parseOnly, perform } from "../main.ts";
import { sampleObjects } from "./sample.ts";

export function main(words: readonly string[]): void {
  perform(allCommands, words);
}

export function warmUp(): void {
  parseOnly(allCommands, ["objdump", "-d", "sample.o"]);
  for (const file of sampleObjects()) disassemble({ file });
}
