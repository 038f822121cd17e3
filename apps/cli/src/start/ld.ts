/** The bundle of `linx ld` and `linx check`. */
import { link } from "@linx/toolchain";
import { defineCheck, defineLd } from "../commands/building.ts";
import { perform, pretend } from "../main.ts";
import { sampleObjects } from "./sample.ts";

export function main(words: readonly string[]): void {
  perform([defineLd, defineCheck], words);
}

export function rehearse(): void {
  pretend([defineLd, defineCheck], ["ld", "sample.o", "-o", "sample"]);
  link({ files: sampleObjects() });
}
