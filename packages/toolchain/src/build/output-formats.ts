/** The files that a linked program may be written as. */

import type { Diagnostic } from "@linx/diagnostics";
import {
  type Executable,
  isRuleMark,
  mappingSymbols,
  writeBinary,
  writeElf,
  writeVerilog,
} from "@linx/elf";
import { fileError } from "../file-error.ts";
import type { LinkOptions } from "../options.ts";

const writers = {
  elf: (executable: Executable) => ({ bytes: writeElf(executable) }),
  binary: writeBinary,
  verilog: writeVerilog,
};

export function checkFormat({
  outputFormat = "elf",
}: LinkOptions): Diagnostic[] {
  return Object.hasOwn(writers, outputFormat)
    ? []
    : [fileError("option", `there is no output format \`${outputFormat}\``)];
}

/** Only ELF can record which code came from objects of format 1, whose semantics differ. */
export function checkRetiredCode(
  { retiredCode }: Executable,
  { outputFormat = "elf", strict }: LinkOptions,
): Diagnostic[] {
  if (!retiredCode || outputFormat === "elf") return [];

  const message = `the program has code from objects of format 1, and a \`${outputFormat}\` file cannot say that its \`addtpc\` counts from the page`;
  const help = "assemble those objects again";
  const severity = strict ? "error" : "warning";
  return [{ ...fileError("dialect", message), severity, help }];
}

export function writeProgram(
  executable: Executable,
  { outputFormat = "elf", strip }: LinkOptions,
): Uint8Array | Diagnostic {
  const written = writers[outputFormat](
    strip ? stripped(executable) : executable,
  );
  return "bytes" in written ? written.bytes : fileError("limit", written.error);
}

/** Keeps the symbols that change how the program is checked or started. */
function stripped(executable: Executable): Executable {
  const needed = [...Object.values(mappingSymbols), "__end_init_stack"];
  return {
    ...executable,
    sections: executable.sections.filter(({ flags }) => flags.alloc),
    symbols: executable.symbols.filter(
      ({ name }) => needed.includes(name) || isRuleMark(name),
    ),
  };
}
