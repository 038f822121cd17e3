/** Reading inputs, and writing outputs so that a failure leaves the earlier file as it was. */
import {
  accessSync,
  type BigIntStats,
  constants,
  existsSync,
  fstatSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { getSystemErrorMap } from "node:util";
import type { Diagnostic, InputFile } from "@linx/toolchain";

/** A file could not be read or written. */
export class FileError extends Error {
  readonly #details: Partial<Diagnostic>;

  constructor(message: string, details: Partial<Diagnostic> = {}) {
    super(message);
    this.#details = details;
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
      ...this.#details,
    };
  }
}

/** Turns what `action` throws into the error "cannot WHAT: reason". */
export function attempt<Result>(what: string, action: () => Result): Result {
  try {
    return action();
  } catch (error) {
    throw FileError.of(what, error);
  }
}

/**
 * Lets `checkOutput` skip a `stat` of each input: one of another size cannot be the same file
 * as the output, unless the output has changed since the command started.
 */
const sizesRead = new Map<string, number>();
const started = Date.now() - 1000 * process.uptime();

/** `-` is standard input. */
export function readBytes(path: string): Uint8Array {
  if (path === "-") return attempt("read -", () => readFileSync(0));

  const bytes = attempt(`read ${path}`, () => readFileSync(path));
  sizesRead.set(path, bytes.length);
  return bytes;
}

export function readJson(path: string, help: string): unknown {
  const text = new TextDecoder().decode(readBytes(path));
  try {
    return JSON.parse(text);
  } catch (error) {
    const reason = (error as Error).message.replace(/\s+/g, " ");
    throw new FileError(`${path} is not JSON: ${reason}`, { help });
  }
}

/** Other files, such as devices and pipes, may never end. */
export function isRegularFile(path: string): boolean {
  return existsSync(path) && statSync(path).isFile();
}

export function readInput(path: string): InputFile {
  return { name: path === "-" ? "<stdin>" : path, contents: readBytes(path) };
}

/** On Windows, an inode number is too large for a `number`. */
function statOf(path: string): BigIntStats | undefined {
  return statSync(path, { bigint: true, throwIfNoEntry: false });
}

/** The shell may have opened a file as standard input. */
function statOfInput(path: string): BigIntStats | undefined {
  return path === "-" ? fstatSync(0, { bigint: true }) : statOf(path);
}

/** Refuses a path that is one of the inputs, or that clearly cannot be written. */
export function checkOutput(path: string, inputs: readonly string[]): void {
  attempt(`write ${path}`, () => {
    const existing = statOf(path);
    if (!existing) return accessSync(dirname(path), constants.W_OK);
    if (existing.isDirectory()) throw new Error("it is a directory");

    const isInput = (input: BigIntStats | undefined): boolean =>
      input?.ino === existing.ino && input.dev === existing.dev;
    const size = Number(existing.size);
    const hasChanged = existing.ctimeMs >= started;
    const suspects = inputs.filter(
      (input) => hasChanged || (sizesRead.get(input) ?? size) === size,
    );
    if (existing.isFile() && suspects.map(statOfInput).some(isInput))
      throw new Error("it is also an input");
  });
}

/** The canonical path of an output, with symbolic links resolved. */
export function targetOf(path: string): string {
  return attempt(`write ${path}`, () =>
    statOf(path)?.isFile()
      ? realpathSync(path)
      : join(realpathSync(dirname(path)), basename(path)),
  );
}

export interface OutputFile {
  readonly path: string;
  readonly bytes: Uint8Array;
  readonly mode?: number;
}

/** Writes temporary files and then renames them, so that a failed write replaces nothing. */
export function writeOutputs(
  outputs: readonly OutputFile[],
  inputs: readonly string[],
): void {
  for (const { path } of outputs) checkOutput(path, inputs);

  const staged = new Map<string, string>();
  try {
    for (const output of outputs)
      attempt(`write ${output.path}`, () => stage(output, staged));
    for (const [target, temporary] of staged)
      attempt(`write ${target}`, () => renameSync(temporary, target));
  } catch (error) {
    for (const temporary of staged.values()) rmSync(temporary, { force: true });
    throw error;
  }
}

function stage(
  { path, bytes, mode }: OutputFile,
  staged: Map<string, string>,
): void {
  const existing = statOf(path);
  // Renaming over a device, such as /dev/null, would replace it.
  if (existing && !existing.isFile()) {
    writeFileSync(path, bytes);
    return;
  }

  const target = targetOf(path);
  if (staged.has(target)) throw new Error("it is also another output");

  const temporary = `${target}.${process.pid}.tmp`;
  staged.set(target, temporary);
  writeFileSync(temporary, bytes, { mode });
}
