/** Reading inputs, and checking that an output can be written and would replace none of them. */
import {
  accessSync,
  type BigIntStats,
  constants,
  existsSync,
  fstatSync,
  lstatSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  statSync,
} from "node:fs";
import { basename, dirname, isAbsolute, join } from "node:path";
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

const protectedInputs: string[] = [];

/** Keeps outputs from replacing a file that was read before the command was known. */
export function protectInput(path: string): void {
  protectedInputs.push(path);
}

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
export function statOf(path: string): BigIntStats | undefined {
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
    if (!existing)
      return accessSync(dirname(canonicalPath(path)), constants.W_OK);
    if (existing.isDirectory()) throw new Error("it is a directory");

    const isInput = (input: BigIntStats | undefined): boolean =>
      input?.ino === existing.ino && input.dev === existing.dev;
    const size = Number(existing.size);
    const hasChanged = existing.ctimeMs >= started;
    const suspects = [...inputs, ...protectedInputs].filter(
      (input) => hasChanged || (sizesRead.get(input) ?? size) === size,
    );
    if (existing.isFile() && suspects.map(statOfInput).some(isInput))
      throw new Error("it is also an input");
  });
}

/** The canonical path of an output. Symbolic links are followed, even to a file that is not there yet. */
export function targetOf(path: string): string {
  return attempt(`write ${path}`, () => canonicalPath(path));
}

function canonicalPath(path: string): string {
  const existing = statOf(path);
  if (existing?.isFile()) return realpathSync.native(path);

  const folder = realpathSync.native(dirname(path));
  const isDangling = !existing && lstatSync(path, { throwIfNoEntry: false });
  if (!isDangling) return join(folder, basename(path));

  // `join` would cancel a `..` against the name before it, which may be a link.
  const target = readlinkSync(path);
  return canonicalPath(isAbsolute(target) ? target : `${folder}/${target}`);
}
