/** Runs the system's C preprocessor on a `.S` file. Its line markers stay in the text. */
import {
  expectsPreprocessor,
  findLineMarkers,
  findPreprocessorLine,
  SourceFile,
} from "@linx/diagnostics";
import type { InputFile } from "@linx/toolchain";
import { FileError } from "../host/files.ts";
import { write } from "../host/terminal.ts";

/** Leaves out the host's predefined macros and system headers, which do not describe Linx. */
const fixedFlags = ["-x", "assembler-with-cpp", "-undef", "-nostdinc"];

/** A `#` line that looks like a comment, such as `# if so` or `#if it is set`. */
const prose = /^\s*#(?:\s|\w+ [a-z]+,? [a-z])/;

const maxOutput = 256 * 2 ** 20;
const maxSeconds = 10;
const maxNotes = 50;

export function needsPreprocessor(
  { name, contents }: InputFile,
  definitions: readonly string[],
): boolean {
  if (!expectsPreprocessor(name)) return false;
  const file = new SourceFile(name, Buffer.from(contents).toString());
  return definitions.length > 0 || findPreprocessorLine(file) !== undefined;
}

export function preprocess(
  source: InputFile,
  folders: readonly string[],
  definitions: readonly string[],
): { contents: string; headers: string[] } {
  const path = source.name;
  const flags = [
    ...fixedFlags,
    ...["__linx__", ...definitions].map((definition) => `-D${definition}`),
    ...folders.map((folder) => `-I${asPath(folder)}`),
  ];
  const { spawnSync } = process.getBuiltinModule("node:child_process");
  const { error, status, stdout, stderr } = spawnSync(
    "cpp",
    [...flags, asPath(path)],
    { encoding: "utf8", maxBuffer: maxOutput, timeout: 1000 * maxSeconds },
  );
  if (error) throw notRun(path, error);
  if (status !== 0) {
    const notes = stderr.trimEnd().split("\n").slice(0, maxNotes);
    const message = `the C preprocessor refused ${path}`;
    throw new FileError(message, {
      code: "preprocessor",
      notes,
      help: commentHint(source, notes),
    });
  }
  write("stderr", stderr);

  const headers = findLineMarkers(stdout)
    .filter(({ file, step }) => step === "enter" && !file.startsWith("<"))
    .map(({ file }) => file);
  return { contents: stdout, headers };
}

/** A hint for the first line that `cpp` rejects and that looks like a comment. */
function commentHint(
  { name, contents }: InputFile,
  complaints: readonly string[],
): string | undefined {
  const file = new SourceFile(name, Buffer.from(contents).toString());
  const prefix = `${asPath(name)}:`;
  const line = complaints
    .filter((complaint) => complaint.startsWith(prefix))
    .map((complaint) => Number.parseInt(complaint.slice(prefix.length), 10))
    .find((number) => prose.test(file.textOf(number) ?? ""));
  if (line === undefined) return undefined;
  return `if line ${line} is a comment, start it with \`//\`: after \`#\`, \`cpp\` reads its first word as a directive`;
}

/** Keeps `cpp` from reading a path as a flag or as a response file (`@file`). */
function asPath(path: string): string {
  return /^(?:[-@]|$)/.test(path) ? `./${path}` : path;
}

function notRun(path: string, error: NodeJS.ErrnoException): FileError {
  if (error.code === "ETIMEDOUT" || error.code === "ENOBUFS") {
    const message = `the C preprocessor took more than ${maxSeconds} seconds or ${maxOutput / 2 ** 20} MiB for ${path}`;
    return new FileError(message, { code: "limit" });
  }
  return new FileError(
    `${path} needs the C preprocessor, and \`cpp\` cannot be run`,
    {
      code: "preprocessor",
      help: "install GCC, or use `.include`, `.equ` and `.if` in place of the `#` lines",
    },
  );
}
