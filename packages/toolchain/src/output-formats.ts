/** The files that a linked program may be written as. */
import type { Diagnostic } from "@linx/diagnostics";
import {
  type Executable,
  writeBinary,
  writeElf,
  writeVerilog,
} from "@linx/elf";
import { fileError } from "./inputs.ts";
import type { LinkOptions } from "./options.ts";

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

export function writeProgram(
  executable: Executable,
  { outputFormat = "elf" }: LinkOptions,
): Uint8Array | Diagnostic {
  const written = writers[outputFormat](executable);
  return "bytes" in written ? written.bytes : fileError("limit", written.error);
}
