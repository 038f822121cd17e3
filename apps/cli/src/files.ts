/** Reading inputs, and writing outputs so that a failure leaves the earlier file as it was. */
import {
  accessSync,
  constants,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  type Stats,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname } from "node:path";
import { getSystemErrorMap } from "node:util";
import type { Diagnostic, InputFile } from "@linx/toolchain";

/** A file could not be read or written. */
export class FileError extends Error {
  readonly #help: string | undefined;

  constructor(message: string, help?: string) {
    super(message);
    this.#help = help;
  }

  static of(what: string, error: unknown): FileError {
    const { errno = 0, message } = error as NodeJS.ErrnoException;
    return new FileError(
      `cannot ${what}: ${getSystemErrorMap().get(errno)?.[1] ?? message}`,
    );
  }

  get diagnostic(): Diagnostic {
    return {
      severity: "error",
      code: "file",
      message: this.message,
      labels: [],
      help: this.#help,
    };
  }
}

function attempt<Result>(what: string, action: () => Result): Result {
  try {
    return action();
  } catch (error) {
    throw FileError.of(what, error);
  }
}

/** `-` is standard input. */
export function readBytes(path: string): Uint8Array {
  return attempt(`read ${path}`, () => readFileSync(path === "-" ? 0 : path));
}

export function readInput(path: string): InputFile {
  return { name: path === "-" ? "<stdin>" : path, contents: readBytes(path) };
}

function statOf(path: string): Stats | undefined {
  return statSync(path, { throwIfNoEntry: false });
}

/** Refuses a path that is one of the inputs, or that clearly cannot be written. */
export function checkOutput(path: string, inputs: readonly string[]): void {
  attempt(`write ${path}`, () => {
    const existing = statOf(path);
    if (!existing) return accessSync(dirname(path), constants.W_OK);
    if (existing.isDirectory()) throw new Error("it is a directory");

    const isInput = (input: Stats | undefined): boolean =>
      input?.ino === existing.ino && input.dev === existing.dev;
    if (existing.isFile() && inputs.map(statOf).some(isInput))
      throw new Error("it is also an input");
  });
}

export function writeOutput(
  path: string,
  bytes: Uint8Array,
  inputs: readonly string[],
  mode = 0o666,
): void {
  checkOutput(path, inputs);
  attempt(`write ${path}`, () => {
    const existing = statOf(path);
    // Renaming over a device, such as /dev/null, would replace it.
    if (existing && !existing.isFile()) return writeFileSync(path, bytes);

    const target = existing ? realpathSync(path) : path;
    const temporary = `${target}.${process.pid}.tmp`;
    try {
      writeFileSync(temporary, bytes, { mode });
      renameSync(temporary, target);
    } finally {
      rmSync(temporary, { force: true });
    }
  });
}
