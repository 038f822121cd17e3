/** The code of an object or executable as text, with a blank line between blocks. */
import { type CodeSection, Image, startsBlock } from "@linx/blocks";
import { hex } from "@linx/diagnostics";
import type { ElfFile, Relocation } from "@linx/elf";
import { print } from "@linx/encoder";
import { type Instruction, relocationName } from "@linx/isa";

export function disassemble(file: ElfFile): string {
  const image = new Image(file);
  const labels = new Map<number, string[]>();
  for (const { address, name } of image.symbols) {
    labels.set(address, [...(labels.get(address) ?? []), `${name}:`]);
  }

  const sections = image.sections.flatMap((code) => [
    "",
    `Disassembly of section ${code.section.name}:`,
    ...listSection(image, code, labels),
  ]);
  return [`Dialect: ${file.dialect}`, ...sections, ""].join("\n");
}

function listSection(
  image: Image,
  code: CodeSection,
  labels: ReadonlyMap<number, string[]>,
): string[] {
  const relocations = new Map(
    code.section.relocations.map((entry) => [entry.offset, entry]),
  );
  const lines: string[] = [];

  for (let address = code.address; address < code.end; ) {
    const offset = address - code.address;
    const endOfData = image.endOfData(address);
    const instruction =
      endOfData === undefined ? image.instructionAt(address) : undefined;
    const size =
      instruction?.form.layout.size ??
      Math.min((endOfData ?? code.end) - address, endOfData ? 8 : 2);
    const bytes = [...code.section.bytes.subarray(offset, offset + size)];

    const names = labels.get(address) ?? [];
    if (names.length > 0 || (instruction && startsBlock(instruction)))
      lines.push("", ...names);

    const place = (code.section.address + offset).toString(16).padStart(8);
    const digits = bytes
      .map((byte) => byte.toString(16).padStart(2, "0"))
      .join("");
    const text = instruction
      ? textOf(image, instruction)
      : `.byte ${bytes.map((byte) => hex(byte)).join(", ")}`;
    lines.push(
      `${place}:  ${digits.padEnd(16)}  ${text}${remarkOn(relocations.get(offset))}`,
    );
    address += size;
  }
  return lines;
}

function textOf(image: Image, instruction: Instruction): string {
  return print(instruction, (target) =>
    image.isResolved(instruction.address) ? image.nameOf(target) : undefined,
  );
}

function remarkOn(relocation: Relocation | undefined): string {
  if (!relocation) return "";

  const { type, symbol, addend } = relocation;
  const name =
    symbol?.name ||
    (typeof symbol?.section === "object" ? symbol.section.name : "");
  const offset = addend === 0n ? "" : `${addend > 0n ? "+" : ""}${hex(addend)}`;
  return `  # ${relocationName(type)} ${name}${offset}`;
}
