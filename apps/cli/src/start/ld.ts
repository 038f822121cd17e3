/** The bundle of `linx ld` and `linx check`. */
import { link } from "@linx/toolchain";
import { defineCheck, defineLd } from "../commands/building.ts";
import { parseOnly, perform } from "../main.ts";
import { sampleObjects } from "./sample.ts";

export function main(words: readonly string[]): void {
  perform([defineLd, defineCheck], words);
}

export function warmUp(): void {
  parseOnly([defineLd, defineCheck], ["ld", "sample.o", "-o", "sample"]);
  link({ files: sampleObjects() });
}
