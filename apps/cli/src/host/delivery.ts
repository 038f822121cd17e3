/** Writes a command's outputs, to files or to standard output. */
import { type OutputFile, writeOutputs } from "./files.ts";
import { write } from "./terminal.ts";

/** `-` is standard output, which is written only after all the files have been. */
export function deliver(
  outputs: readonly OutputFile[],
  inputs: readonly string[],
): void {
  const files = outputs.filter(({ path }) => path !== "-");
  writeOutputs(files, inputs);
  for (const { path, bytes } of outputs)
    if (path === "-") write("stdout", bytes);
}
