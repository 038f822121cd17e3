/** The assembler and the disassembler, on the bytes of ELF files. */
import { assemble } from "@linx/assembler";
import { SourceFile } from "@linx/diagnostics";
import { readElf, writeElf } from "@linx/elf";
import { disassemble } from "../src/index.ts";

export function assembled(text, options = {}) {
  const { object, diagnostics } = assemble(
    new SourceFile("in.s", text),
    options,
  );
  return { object: object && writeElf(object), diagnostics };
}

export function disassembled(bytes, parts = []) {
  return disassemble({ name: "in.o", bytes, file: readElf(bytes).file }, parts);
}
