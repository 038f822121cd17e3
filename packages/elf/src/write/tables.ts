/** Makes the symbol, relocation and group tables that the model leaves implicit. */
import {
  bindings,
  comdatGroup,
  extendedIndex,
  firstReservedIndex,
  groupMemberFlag,
  infoLinkFlag,
  relocationEntry,
  type SectionHeader,
  specialIndices,
  symbolEntry,
  symbolTypes,
  tableTypes,
  visibilities,
  word,
} from "../format/elf64.ts";
import { setU53, viewOf } from "../format/record.ts";
import { encodeStrings } from "../format/strings.ts";
import type { ElfFile, ElfSymbol, Section } from "../model.ts";
import {
  type SectionOrder,
  symbolNamesIndex,
  symbolTableIndex,
} from "./section-order.ts";

/** A section to be written. Without an offset, it goes at the end of the file. */
export interface OutputSection extends Partial<Omit<SectionHeader, "name">> {
  readonly name: string;
  readonly bytes: Uint8Array;
}

export function makeTables(file: ElfFile, order: SectionOrder) {
  const { groups, relocationIndices } = order;
  const symbols = listSymbols(file, order);
  const names = encodeStrings(symbols.map(storedName));

  return {
    symbolNames: stringTable(".strtab", names.bytes),
    symbols: symbolTable(symbols, names.offsets, order),
    groups: groups.size > 0 ? groupTables(symbols, order) : [],
    relocations:
      relocationIndices.size > 0 ? relocationTables(symbols, order) : [],
    extendedIndices: order.needsExtendedIndices
      ? [extendedIndexTable(symbols, order)]
      : [],
  };
}

/** The file's symbols, and any others that its relocations and groups need. Locals come first. */
function listSymbols(file: ElfFile, order: SectionOrder): ElfSymbol[] {
  const listed =
    order.relocationIndices.size > 0 ? withTargets(file) : file.symbols;
  const all = order.groups.size > 0 ? withSignatures(listed, order) : listed;
  return all.filter(isLocal).concat(all.filter((symbol) => !isLocal(symbol)));
}

function withTargets(file: ElfFile): ElfSymbol[] {
  const symbols = new Set(file.symbols);
  for (const { relocations } of file.sections) {
    for (const { symbol } of relocations) {
      if (symbol) symbols.add(symbol);
    }
  }
  return [...symbols];
}

function withSignatures(
  symbols: readonly ElfSymbol[],
  { groups }: SectionOrder,
): ElfSymbol[] {
  const names = new Set(symbols.map(({ name }) => name));
  const signatures = [...groups]
    .filter(([name]) => !names.has(name))
    .map(
      ([name, [section = "absolute" as const]]): ElfSymbol => ({
        name,
        binding: "local",
        type: "none",
        visibility: "default",
        section,
        value: 0n,
        size: 0,
      }),
    );
  return [...symbols, ...signatures];
}

function isLocal({ binding }: ElfSymbol): boolean {
  return binding === "local";
}

/** A section symbol goes by the name of its section. */
function storedName({ type, name }: ElfSymbol): string {
  return type === "section" ? "" : name;
}

export function stringTable(name: string, bytes: Uint8Array): OutputSection {
  return { name, type: tableTypes.strings, alignment: 1, bytes };
}

function symbolTable(
  symbols: readonly ElfSymbol[],
  nameOffsets: readonly number[],
  order: SectionOrder,
): OutputSection {
  const bytes = new Uint8Array((1 + symbols.length) * symbolEntry.size);
  const view = viewOf(bytes);
  const at = symbolEntry.offsets;

  symbols.forEach((symbol, index) => {
    const row = (1 + index) * symbolEntry.size;
    const info = (bindings[symbol.binding] << 4) | symbolTypes[symbol.type];
    view.setUint32(row + at.name, nameOffsets[index] ?? 0, true);
    view.setUint8(row + at.info, info);
    view.setUint8(row + at.other, visibilities[symbol.visibility]);
    view.setUint16(row + at.section, sectionField(symbol, order), true);
    view.setBigUint64(row + at.value, symbol.value, true);
    setU53(view, row + at.size, symbol.size);
  });

  return {
    name: ".symtab",
    type: tableTypes.symbols,
    link: symbolNamesIndex,
    info: 1 + symbols.filter(isLocal).length,
    alignment: 8,
    entrySize: symbolEntry.size,
    bytes,
  };
}

function sectionField({ section }: ElfSymbol, order: SectionOrder): number {
  if (typeof section === "string") return specialIndices[section];
  const index = indexIn(order.indices, section);
  return index < firstReservedIndex ? index : extendedIndex;
}

function extendedIndexTable(
  symbols: readonly ElfSymbol[],
  order: SectionOrder,
): OutputSection {
  const indices = symbols.map(({ section }) => {
    const index =
      typeof section === "string" ? 0 : indexIn(order.indices, section);
    return index < firstReservedIndex ? 0 : index;
  });
  return wordTable(".symtab_shndx", tableTypes.extendedIndices, [
    0,
    ...indices,
  ]);
}

function groupTables(
  symbols: readonly ElfSymbol[],
  { groups, indices, relocationIndices }: SectionOrder,
): OutputSection[] {
  const named = new Map(symbols.map(({ name }, index) => [name, index + 1]));
  return Array.from(groups, ([signature, members]) => {
    const listed = members
      .flatMap((member) => [indices.get(member), relocationIndices.get(member)])
      .filter((index) => index !== undefined);
    const words = [comdatGroup, ...listed];
    const table = wordTable(".group", tableTypes.group, words);
    return { ...table, info: indexIn(named, signature) };
  });
}

function wordTable(name: string, type: number, words: number[]): OutputSection {
  return {
    name,
    type,
    link: symbolTableIndex,
    alignment: word.size,
    entrySize: word.size,
    bytes: word.encodeTable(words.map((value) => ({ value }))),
  };
}

function relocationTables(
  symbols: readonly ElfSymbol[],
  order: SectionOrder,
): OutputSection[] {
  const numbers = new Map<ElfSymbol, number>();
  for (const symbol of symbols) numbers.set(symbol, numbers.size + 1);
  return Array.from(order.relocationIndices.keys(), (section) =>
    relocationTable(section, numbers, order),
  );
}

function relocationTable(
  section: Section,
  symbolNumbers: ReadonlyMap<ElfSymbol, number>,
  order: SectionOrder,
): OutputSection {
  const { relocations } = section;
  const bytes = new Uint8Array(relocations.length * relocationEntry.size);
  const view = viewOf(bytes);
  const at = relocationEntry.offsets;

  let row = 0;
  for (const { offset, type, symbol, addend } of relocations) {
    const number = symbol ? indexIn(symbolNumbers, symbol) : 0;
    setU53(view, row + at.offset, offset);
    view.setUint32(row + at.type, type, true);
    view.setUint32(row + at.symbol, number, true);
    view.setBigInt64(row + at.addend, addend, true);
    row += relocationEntry.size;
  }

  return {
    name: `.rela${section.name}`,
    type: tableTypes.relocations,
    flags: infoLinkFlag | (section.group === undefined ? 0 : groupMemberFlag),
    link: symbolTableIndex,
    info: indexIn(order.indices, section),
    alignment: 8,
    entrySize: relocationEntry.size,
    bytes,
  };
}

function indexIn<Key>(indices: ReadonlyMap<Key, number>, key: Key): number {
  const index = indices.get(key);
  if (index !== undefined) return index;
  throw new Error("the ELF model refers to something outside the file");
}
