/** The public function behind `linx objdump`. */

import { decodeFile } from "@linx/assembler";
import type { Diagnostic, DiagnosticCode } from "@linx/diagnostics";
import { parts, disassemble as print } from "@linx/disassembler";
import { isArchive, isElf, readElf } from "@linx/elf";
import { accept, disassembleSchema } from "./accepted-options.ts";
import { openArchive } from "./build/archives.ts";
import { fileError } from "./file-error.ts";
import type { DisassembleOptions } from "./options.ts";

export interface DisassembleResult {
  /** Its layout may change. Absent if there are errors, unless they are in members of an archive. */
  readonly text?: string;
  readonly diagnostics: readonly Diagnostic[];
}

/** Prints an object, an executable, or each member of an archive. */
export function disassemble(given: DisassembleOptions): DisassembleResult {
  const { options, diagnostics: errors } = accept(given, disassembleSchema);
  if (errors.length > 0) return { diagnostics: errors };

  const { file, show = [] } = options;
  const { name, contents } = file;
  const bytes = typeof contents === "string" ? new Uint8Array() : contents;

  const unknown = show.find((part) => !parts.includes(part));
  if (unknown !== undefined)
    return refusal("option", `there is no \`${unknown}\` to show`);

  const isAssembly = show.includes("assembly");
  if (isAssembly && show.some((part) => part !== "assembly"))
    return refusal("option", "assembly cannot be shown with anything else");
  if (!isArchive(bytes)) return printFile(name, bytes, options);
  if (isAssembly)
    return refusal(
      "input",
      "only one object at a time can be shown as assembly, not an archive",
      name,
    );

  const read = openArchive(name, bytes, options);
  if ("error" in read) return refusal("input", read.error, name);

  const members = read.archive.members.map((member) =>
    printFile(`${name}(${member.name})`, member.bytes, options),
  );
  return {
    text: members.flatMap(({ text }) => text ?? []).join("\n"),
    diagnostics: members.flatMap(({ diagnostics }) => diagnostics),
  };
}

function printFile(
  name: string,
  bytes: Uint8Array,
  { show, include }: DisassembleOptions,
): DisassembleResult {
  if (!isElf(bytes)) return refusal("input", "this is not an ELF file", name);

  const read = readElf(bytes);
  if ("error" in read) return refusal("input", read.error, name);

  const sourceOf = (path: string): string | undefined => {
    const found = include?.(path, name);
    return found && decodeFile(found).text;
  };
  const { file } = read;
  const { text, problems } = print({ name, bytes, file }, show, sourceOf);
  const diagnostics = problems.map(
    (message): Diagnostic =>
      text === undefined
        ? fileError("limit", message, name)
        : { ...fileError("input", message, name), severity: "warning" },
  );
  return { text, diagnostics };
}

function refusal(
  code: DiagnosticCode,
  message: string,
  file?: string,
): DisassembleResult {
  return { diagnostics: [fileError(code, message, file)] };
}
