/** The files that a linked program may be written as. */

import type { Diagnostic } from "@linx/diagnostics";
import {
  type ElfSymbol,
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

export function checkFormat(options: LinkOptions): Diagnostic[] {
  const { outputFormat = "elf", relocatable, scripts = [] } = options;
  if (!Object.hasOwn(writers, outputFormat))
    return [
      fileError("option", `there is no output format \`${outputFormat}\``),
    ];
  if (!relocatable) return [];

  const onlyForExecutables = {
    "linker script": scripts.length > 0,
    "entry point": options.entry,
    "removal of unused sections": options.gcSections,
    stripping: options.strip || options.stripDebug,
    map: options.map,
    "build ID": options.buildId,
    [`\`${outputFormat}\` format`]: outputFormat !== "elf",
  };
  return Object.entries(onlyForExecutables)
    .filter(([, isAsked]) => isAsked)
    .map(([what]) => fileError("option", `a relocatable link has no ${what}`));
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
  { outputFormat = "elf", strip, stripDebug }: LinkOptions,
): Uint8Array | Diagnostic {
  const sections = executable.sections.filter(
    ({ flags }) => flags.alloc || !(strip || stripDebug),
  );
  const symbols = strip ? neededSymbols(executable) : executable.symbols;
  const written = writers[outputFormat]({ ...executable, sections, symbols });
  return "bytes" in written ? written.bytes : fileError("limit", written.error);
}

/** Keeps the symbols that change how the program is checked or started. */
function neededSymbols({ symbols }: Executable): ElfSymbol[] {
  const needed = [...Object.values(mappingSymbols), "__end_init_stack"];
  return symbols.filter(
    ({ name }) => needed.includes(name) || isRuleMark(name),
  );
}
