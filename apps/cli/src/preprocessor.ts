/** Runs the system's C preprocessor on a `.S` file. Its line markers stay in the text. */
import { spawnSync } from "node:child_process";
import {
  expectsPreprocessor,
  findLineMarkers,
  findPreprocessorLine,
  SourceFile,
} from "@linx/diagnostics";
import type { InputFile } from "@linx/toolchain";
import { FileError, includedPaths } from "./files.ts";
import { write } from "./terminal.ts";

/** The macros and headers of the machine that we run on say nothing true of Linx. */
const fixedFlags = ["-x", "assembler-with-cpp", "-undef", "-nostdinc"];

const maxOutput = 256 * 2 ** 20;
const maxSeconds = 10;
const maxComplaints = 50;

export function needsPreprocessor(
  { name, contents }: InputFile,
  definitions: readonly string[],
): boolean {
  if (!expectsPreprocessor(name)) return false;
  const file = new SourceFile(name, Buffer.from(contents).toString());
  return definitions.length > 0 || findPreprocessorLine(file) !== undefined;
}

export function preprocess(
  path: string,
  folders: readonly string[],
  definitions: readonly string[],
): InputFile {
  const flags = [
    ...fixedFlags,
    ...["__linx__", ...definitions].map((definition) => `-D${definition}`),
    ...folders.map((folder) => `-I${asPath(folder)}`),
  ];
  const { error, status, stdout, stderr } = spawnSync(
    "cpp",
    [...flags, asPath(path)],
    { encoding: "utf8", maxBuffer: maxOutput, timeout: 1000 * maxSeconds },
  );
  if (error) throw notRun(path, error);
  if (status !== 0) {
    const notes = stderr.trimEnd().split("\n").slice(0, maxComplaints);
    const message = `the C preprocessor refused ${path}`;
    throw new FileError(message, { code: "preprocessor", notes });
  }
  write("stderr", stderr);

  for (const { file, step } of findLineMarkers(stdout))
    if (step === "enter" && !file.startsWith("<")) includedPaths.add(file);
  return { name: path, contents: stdout };
}

/** So that it is not taken for a flag, or for a file of flags. */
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
