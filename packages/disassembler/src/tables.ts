/** Sections, symbols, relocations and contents, in the layouts of GNU objdump. */
import type { ElfFile, ElfSymbol, Relocation, Section } from "@linx/elf";
import type { RelocationTypes } from "@linx/isa";
import { digitsOf, namedTarget } from "./raw-text.ts";

function padded(value: number | bigint, digits = 16): string {
  return value.toString(16).padStart(digits, "0");
}

/** `file` was read from `bytes`, of which its sections are views. */
export function sectionTable(file: ElfFile, bytes: Uint8Array): string[] {
  const rows = file.sections.flatMap((section, index) => [
    [
      `${String(index).padStart(3)} ${section.name.padEnd(13)} ${padded(section.size, 8)}`,
      padded(section.address),
      padded(section.address),
      padded(section.bytes.byteOffset - bytes.byteOffset, 8),
      `2**${Math.log2(section.alignment)}`,
    ].join("  "),
    " ".repeat(18) + sectionFlags(section).join(", "),
  ]);
  return [
    "",
    "Sections:",
    "Idx Name          Size      VMA               LMA               File off  Algn",
    ...rows,
  ];
}

function sectionFlags({
  name,
  type,
  flags,
  relocations,
  group,
}: Section): string[] {
  const hasContents = type !== "nobits";
  const isLoaded = hasContents && flags.alloc;
  return Object.entries({
    CONTENTS: hasContents,
    ALLOC: flags.alloc,
    LOAD: isLoaded,
    RELOC: relocations.length > 0,
    READONLY: !flags.write,
    CODE: flags.execute,
    DATA: isLoaded && !flags.execute,
    DEBUGGING: name.startsWith(".debug"),
    OCTETS: name.startsWith(".debug"),
    THREAD_LOCAL: flags.tls,
    GROUP: group !== undefined,
  }).flatMap(([word, applies]) => (applies ? [word] : []));
}

const homes = { undefined: "*UND*", absolute: "*ABS*", common: "*COM*" };

const typeLetters: Readonly<Record<ElfSymbol["type"], string>> = {
  none: "  ",
  object: " O",
  function: " F",
  section: "d ",
  file: "df",
  tls: "  ",
};

export function symbolTable({ symbols }: ElfFile): string[] {
  const rows = symbols.length > 0 ? symbols.map(symbolRow) : ["no symbols"];
  return ["", "SYMBOL TABLE:", ...rows];
}

function symbolRow(symbol: ElfSymbol): string {
  const { name, binding, type, visibility, section, value, size } = symbol;
  const isDefined = section !== "undefined" && section !== "common";
  const scope = { local: "l ", global: isDefined ? "g " : "  ", weak: " w" };
  const flags = `${scope[binding]}   ${typeLetters[type]}`;

  // A common symbol shows its size first, and then its alignment.
  const [first, second] = section === "common" ? [size, value] : [value, size];
  const home = typeof section === "string" ? homes[section] : section.name;
  const seen = visibility === "default" ? "" : `.${visibility} `;
  return `${padded(first)} ${flags} ${home}\t${padded(second)} ${seen}${name}`;
}

export function relocationTable(
  { name, relocations }: Section,
  types: RelocationTypes,
): string[] {
  if (relocations.length === 0) return [];
  return [
    "",
    `RELOCATION RECORDS FOR [${name}]:`,
    "OFFSET           TYPE              VALUE",
    ...Array.from(relocations, (each) => relocationRow(each, types)),
  ];
}

function relocationRow(relocation: Relocation, types: RelocationTypes): string {
  const { name = homes.absolute, addend } = namedTarget(relocation);
  const { offset, type } = relocation;
  const signed = addend < 0n ? `-0x${padded(-addend)}` : `+0x${padded(addend)}`;
  const value = name + (addend === 0n ? "" : signed);
  return `${padded(offset)} ${types.nameOf(type).padEnd(16)}  ${value}`;
}

const bytesPerRow = 16;

export function contents({ name, address, bytes }: Section): string[] {
  if (bytes.length === 0) return [];

  const width = padded(address + bytes.length - 1, 4).length;
  const length = Math.ceil(bytes.length / bytesPerRow);
  const rows = Array.from({ length }, (_, index) => {
    const start = index * bytesPerRow;
    const row = bytes.subarray(start, start + bytesPerRow);
    const words = digitsOf(row).padEnd(32).replace(/.{8}/g, "$& ");
    const text = String.fromCharCode(...row).replace(/[^ -~]/g, ".");
    return ` ${padded(address + start, width)} ${words} ${text.padEnd(bytesPerRow)}`;
  });
  return [`Contents of section ${name}:`, ...rows];
}
