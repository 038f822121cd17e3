/** Turns the files that users give into objects and executables, assembling what is source. */

import { assemble, decodeFile } from "@linx/assembler";
import type { Diagnostic } from "@linx/diagnostics";
import {
  type Executable,
  isArchive,
  isElf,
  NamePool,
  readElf,
} from "@linx/elf";
import { objectionToAllowing } from "@linx/explain";
import { dialectNames, isDialectName } from "@linx/isa";
import { fileError } from "../file-error.ts";
import type { BuildOptions, InputFile } from "../options.ts";
import { addArchive, type LinkInputs } from "./archives.ts";

export interface NamedExecutable {
  readonly name: string;
  readonly executable: Executable;
}

export interface Inputs extends LinkInputs {
  readonly executables: NamedExecutable[];
  /** Of the last source, if the options ask for one. */
  listing?: string;
}

export function isBinary(
  contents: InputFile["contents"],
): contents is Uint8Array {
  return (
    typeof contents !== "string" && (isElf(contents) || isArchive(contents))
  );
}

export function readInputs(
  files: readonly InputFile[],
  options: BuildOptions,
): Inputs {
  const inputs: Inputs = {
    objects: [],
    library: [],
    executables: [],
    names: new NamePool(),
    diagnostics: checkOptions(options),
  };
  if (inputs.diagnostics.length > 0) return inputs;

  for (const { name, contents, wholeArchive } of files) {
    if (!isBinary(contents)) addSource(inputs, { name, contents }, options);
    else if (isElf(contents)) addBinary(inputs, name, contents);
    else addArchive(inputs, name, contents, wholeArchive);
  }
  return inputs;
}

function checkOptions({ dialect, allow = [] }: BuildOptions): Diagnostic[] {
  const problems = allow.flatMap((name) => objectionToAllowing(name) ?? []);
  if (dialect !== undefined && !isDialectName(dialect)) {
    problems.unshift({
      message: `there is no dialect \`${dialect}\``,
      help: `the dialects are ${dialectNames.join(", ")}`,
    });
  }
  return problems.map(({ message, help }) =>
    fileError("option", message, undefined, help),
  );
}

function addBinary(inputs: Inputs, name: string, bytes: Uint8Array): void {
  const result = readElf(bytes, inputs.names);
  if ("error" in result)
    inputs.diagnostics.push(fileError("input", result.error, name));
  else if (result.file.kind === "object")
    inputs.objects.push({ name, object: result.file });
  else inputs.executables.push({ name, executable: result.file });
}

export function symbolsOf({ symbols = {} }: BuildOptions): Map<string, bigint> {
  return new Map(
    Object.entries(symbols).map(([name, value]) => [name, BigInt(value)]),
  );
}

function addSource(
  inputs: Inputs,
  file: InputFile,
  options: BuildOptions,
): void {
  const source = decodeFile(file);
  const { object, locate, listing, diagnostics } = assemble(source, {
    ...options,
    symbols: symbolsOf(options),
  });

  for (const diagnostic of diagnostics)
    inputs.diagnostics.push(
      options.strict ? { ...diagnostic, severity: "error" } : diagnostic,
    );
  if (!object) return;
  inputs.objects.push({ name: file.name, object, locate });
  inputs.listing = listing;
}
