/** What assembly source needs of the system: included files, and the C preprocessor. */
import { dirname, isAbsolute, join } from "node:path";
import type { InputFile, LinkOptions } from "@linx/toolchain";
import { isRegularFile, readInput } from "../host/files.ts";
import { write } from "../host/terminal.ts";
import type { Flags } from "./flags.ts";
import { needsPreprocessor, preprocess } from "./preprocessor.ts";

/** Reads the sources of one command, and remembers what they include. */
export class Sources {
  readonly #flags: Flags;
  readonly #included = new Set<string>();

  constructor(flags: Flags) {
    this.#flags = flags;
  }

  /** The files included so far, which no output may overwrite. */
  get included(): string[] {
    return [...this.#included];
  }

  get options(): Pick<LinkOptions, "include" | "onPrint"> {
    return {
      include: (path, from) => this.#include(path, from),
      onPrint: (text) => write("stderr", `${text}\n`),
    };
  }

  read(path: string): InputFile {
    const file = readInput(path);
    const { includeFolder = [], define = [] } = this.#flags;
    if (!needsPreprocessor(file, define)) return file;

    const { contents, headers } = preprocess(file, includeFolder, define);
    for (const header of headers) this.#included.add(header);
    return { name: path, contents };
  }

  #include(path: string, from: string): InputFile | undefined {
    // The search order of GNU as, and then the folder of the including file.
    const { includeFolder = [] } = this.#flags;
    const folders = [".", ...includeFolder, dirname(from)];
    const candidates = isAbsolute(path)
      ? [path]
      : folders.map((folder) => join(folder, path));

    const found = candidates.find(isRegularFile);
    if (found === undefined) return undefined;

    const name = found === "-" ? "./-" : found;
    this.#included.add(name);
    return readInput(name);
  }
}
