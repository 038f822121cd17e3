/** How the page builds and runs a source, whether to check it, to step it or to time it. */
import type { RunOptions } from "@linx/toolchain";
import type { Source } from "../protocol/messages.ts";

/** The name of the one file that a program has, if that is text. */
export const sourceName = "program.s";

/** For the heap and the stack. Each step back loads the program anew. */
const memory = 64 * 2 ** 20;

export function optionsOf(source: Source): RunOptions {
  const file =
    typeof source === "string"
      ? { name: sourceName, contents: source }
      : { name: source.name, contents: source.bytes };
  // Without folding, each body keeps its own lines.
  return { files: [file], fold: false, memory };
}
