/** The bundle of `linx as`. */
import { assemble } from "@linx/toolchain";
import { defineAs } from "../commands/building.ts";
import { parseOnly, perform } from "../main.ts";
import { sample } from "./sample.ts";

export function main(words: readonly string[]): void {
  perform([defineAs], words);
}

export function warmUp(): void {
  parseOnly([defineAs], ["as", sample.name, "-o", "sample.o"]);
  assemble({ file: sample });
}
