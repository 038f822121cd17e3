/** Hands over what a command has made. */
import { type OutputFile, writeOutputs } from "./files.ts";
import { write } from "./terminal.ts";

/** `-` is standard output, which gets nothing unless the files are written. */
export function deliver(
  outputs: readonly OutputFile[],
  inputs: readonly string[],
): void {
  const files = outputs.filter(({ path }) => path !== "-");
  writeOutputs(files, inputs);
  for (const { path, bytes } of outputs)
    if (path === "-") write("stdout", bytes);
}
