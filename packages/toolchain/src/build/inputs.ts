/** Turns the files that users give into objects and executables, assembling what is source. */

import { assemble, decodeFile } from "@linx/assembler";
import type { Diagnostic } from "@linx/diagnostics";
import {
  definedNames,
  type Executable,
  isArchive,
  isElf,
  type Member,
  NamePool,
  readElf,
} from "@linx/elf";
import { objectionToAllowing } from "@linx/explain";
import { dialectNames, isDialectName } from "@linx/isa";
import type { LibraryMember, LinkInput } from "@linx/linker";
import { fileError } from "../file-error.ts";
import type { BuildOptions, InputFile } from "../options.ts";
import { openArchive } from "./archives.ts";

export interface NamedExecutable {
  readonly name: string;
  readonly executable: Executable;
}

export interface Inputs {
  readonly objects: LinkInput[];
  /** The members of archives, which are linked only if they are needed. */
  readonly library: LibraryMember[];
  readonly diagnostics: Diagnostic[];
  readonly names: NamePool;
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
    else
      addArchive(
        inputs,
        name,
        openArchive(name, contents, options),
        wholeArchive,
      );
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

/** Each member is read only when it is needed. */
function addArchive(
  inputs: Inputs,
  name: string,
  result: ReturnType<typeof openArchive>,
  isWhole = false,
): void {
  if ("error" in result) {
    inputs.diagnostics.push(fileError("input", result.error, name));
    return;
  }

  const { members, index } = result.archive;
  for (const member of members) {
    let input: LinkInput | Diagnostic | undefined;
    const load = (): LinkInput | Diagnostic => {
      input ??= readMember(name, member, inputs.names);
      return input;
    };

    const isObject = isElf(member.bytes);
    if (index && !isWhole) {
      const defines = index.get(member) ?? [];
      if (isObject || defines.length > 0)
        inputs.library.push({ defines, load });
    } else if (isObject || isWhole) {
      addNow(inputs, load(), isWhole);
    }
  }
}

/** Adds a member that had to be read at once: the archive has no index, or is linked whole. */
function addNow(
  inputs: Inputs,
  input: LinkInput | Diagnostic,
  isWhole: boolean,
): void {
  if ("severity" in input) inputs.diagnostics.push(input);
  else if (isWhole) inputs.objects.push(input);
  else
    inputs.library.push({
      defines: definedNames(input.object),
      load: () => input,
    });
}

function readMember(
  archive: string,
  { name: member, bytes }: Member,
  names: NamePool,
): LinkInput | Diagnostic {
  const name = `${archive}(${member})`;
  const result = readElf(bytes, names);
  if ("error" in result) return fileError("input", result.error, name);

  return result.file.kind === "object"
    ? { name, origin: { archive, member }, object: result.file }
    : fileError("input", "an executable cannot be linked again", name);
}
