/** Reading inputs, and writing outputs so that a failure leaves the earlier file as it was. */
import {
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  type Stats,
  statSync,
  writeFileSync,
} from "node:fs";
import { getSystemErrorMap } from "node:util";
import type { Diagnostic, InputFile } from "@linx/toolchain";

/** A file could not be read or written. */
export class FileError extends Error {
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
export function readInput(path: string): InputFile {
  const isStandardInput = path === "-";
  return {
    name: isStandardInput ? "<stdin>" : path,
    contents: attempt(`read ${path}`, () =>
      readFileSync(isStandardInput ? 0 : path),
    ),
  };
}

function statOf(path: string): Stats | undefined {
  return statSync(path, { throwIfNoEntry: false });
}

export function writeOutput(
  path: string,
  bytes: Uint8Array,
  inputs: readonly string[],
  mode = 0o666,
): void {
  attempt(`write ${path}`, () => {
    const existing = statOf(path);
    // Renaming over a device, such as /dev/null, would replace it.
    if (existing && !existing.isFile()) return writeFileSync(path, bytes);

    const isInput = (input: Stats | undefined): boolean =>
      input?.ino === existing?.ino && input?.dev === existing?.dev;
    if (existing && inputs.map(statOf).some(isInput))
      throw new Error("it is also an input");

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
