/** What assembly source needs of the system: included files, and the C preprocessor. */
import { existsSync, statSync } from "node:fs";
import { dirname, isAbsolute, join } from "node:path";
import type { InputFile, LinkOptions } from "@linx/toolchain";
import type { Command } from "commander";
import { includedPaths, readBytes, readInput } from "./files.ts";
import { needsPreprocessor, preprocess } from "./preprocessor.ts";
import { write } from "./terminal.ts";

export interface SourceFlags {
  readonly includeFolder?: readonly string[];
  readonly define?: readonly string[];
}

function append(text: string, earlier: readonly string[] = []): string[] {
  return [...earlier, text];
}

export function withSourceFlags(command: Command): Command {
  return command
    .option(
      "-I, --include-folder <folder>",
      "search here for .include, .incbin and #include",
      append,
    )
    .option(
      "-D, --define <name[=value]>",
      "define a macro of the C preprocessor, for .S files",
      append,
    )
    .option("--compress", "use the shortest encodings in scalar blocks");
}

export function readSource(path: string, flags: SourceFlags): InputFile {
  const file = readInput(path);
  const { includeFolder = [], define = [] } = flags;
  return needsPreprocessor(file, define)
    ? preprocess(path, includeFolder, define)
    : file;
}

export function sourceOptionsOf({
  includeFolder = [],
}: SourceFlags): Pick<LinkOptions, "include" | "onPrint"> {
  return {
    include(path, from) {
      // GNU as stops short of the last, so what it finds is found here too.
      const folders = [".", ...includeFolder, dirname(from)];
      const candidates = isAbsolute(path)
        ? [path]
        : folders.map((folder) => join(folder, path));

      const name = candidates.find(isRegularFile);
      if (name === undefined) return undefined;
      includedPaths.add(name);
      return { name, contents: readBytes(name === "-" ? "./-" : name) };
    },
    onPrint: (text) => write("stderr", `${text}\n`),
  };
}

/** A device or a pipe may never end. */
function isRegularFile(path: string): boolean {
  return existsSync(path) && statSync(path).isFile();
}
