/** The bundle of `linx run`. */
import { run } from "@linx/toolchain";
import { defineRun } from "../commands/run.ts";
import { parseOnly, perform } from "../main.ts";
import { sampleObjects } from "./sample.ts";

export function main(words: readonly string[]): void {
  perform([defineRun], words);
}

export function warmUp(): void {
  parseOnly([defineRun], ["run", "sample.o"]);
  run({ files: sampleObjects(), memory: 2 ** 24 });
}
