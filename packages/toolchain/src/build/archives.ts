/** The members of an archive, each read only when it is needed. */

import type { Diagnostic } from "@linx/diagnostics";
import {
  definedNames,
  isElf,
  type Member,
  type NamePool,
  readArchive,
  readElf,
} from "@linx/elf";
import type { LibraryMember, LinkInput } from "@linx/linker";
import { fileError } from "../file-error.ts";

/** Where the members of archives go. */
export interface LinkInputs {
  readonly objects: LinkInput[];
  /** The members that are linked only if they are needed. */
  readonly library: LibraryMember[];
  readonly diagnostics: Diagnostic[];
  readonly names: NamePool;
}

export function addArchive(
  inputs: LinkInputs,
  name: string,
  bytes: Uint8Array,
  isWhole = false,
): void {
  const result = readArchive(bytes);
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
  inputs: LinkInputs,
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
