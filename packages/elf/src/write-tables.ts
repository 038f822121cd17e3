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
} from "./format.ts";
import type { ElfFile, ElfSymbol, Section } from "./model.ts";
import {
  type SectionOrder,
  symbolNamesIndex,
  symbolTableIndex,
} from "./section-order.ts";
import { encodeStrings } from "./strings.ts";

/** A section to be written. Without an offset, it goes at the end of the file. */
export interface Draft extends Partial<Omit<SectionHeader, "name">> {
  readonly name: string;
  readonly bytes: Uint8Array;
}

export interface Tables {
  readonly symbolNames: Draft;
  readonly symbols: Draft;
  readonly groups: readonly Draft[];
  readonly relocations: readonly Draft[];
  readonly extendedIndices: readonly Draft[];
}

export function makeTables(file: ElfFile, order: SectionOrder): Tables {
  const symbols = listSymbols(file, order);
  const numbers = new Map(symbols.map((symbol, index) => [symbol, index + 1]));
  const named = new Map(symbols.map(({ name }, index) => [name, index + 1]));
  const names = encodeStrings(symbols.map(storedName));

  return {
    symbolNames: stringTable(".strtab", names.bytes),
    symbols: symbolTable(symbols, names.offsets, order),
    groups: Array.from(order.groups, ([signature, members]) =>
      groupTable(indexIn(named, signature), members, order),
    ),
    relocations: Array.from(order.relocationIndices.keys(), (section) =>
      relocationTable(section, numbers, order),
    ),
    extendedIndices: order.needsExtendedIndices
      ? [extendedIndexTable(symbols, order)]
      : [],
  };
}

/** The file's symbols, and any others that its relocations and groups need. Locals come first. */
function listSymbols(file: ElfFile, { groups }: SectionOrder): ElfSymbol[] {
  const symbols = new Set(file.symbols);
  for (const { relocations } of file.sections) {
    for (const { symbol } of relocations) {
      if (symbol) symbols.add(symbol);
    }
  }

  const names = new Set(Array.from(symbols, ({ name }) => name));
  for (const [name, [section = "absolute" as const]] of groups) {
    if (names.has(name)) continue;
    symbols.add({
      name,
      binding: "local",
      type: "none",
      visibility: "default",
      section,
      value: 0n,
      size: 0,
    });
  }

  const all = [...symbols];
  return [...all.filter(isLocal), ...all.filter((symbol) => !isLocal(symbol))];
}

function isLocal({ binding }: ElfSymbol): boolean {
  return binding === "local";
}

/** A section symbol goes by the name of its section. */
function storedName({ type, name }: ElfSymbol): string {
  return type === "section" ? "" : name;
}

export function stringTable(name: string, bytes: Uint8Array): Draft {
  return { name, type: tableTypes.strings, alignment: 1, bytes };
}

function symbolTable(
  symbols: readonly ElfSymbol[],
  nameOffsets: ReadonlyMap<string, number>,
  order: SectionOrder,
): Draft {
  const entries = symbols.map((symbol) => ({
    name: indexIn(nameOffsets, storedName(symbol)),
    info: (bindings[symbol.binding] << 4) | symbolTypes[symbol.type],
    other: visibilities[symbol.visibility],
    section: sectionField(symbol, order),
    value: symbol.value,
    size: symbol.size,
  }));

  return {
    name: ".symtab",
    type: tableTypes.symbols,
    link: symbolNamesIndex,
    info: 1 + symbols.filter(isLocal).length,
    alignment: 8,
    entrySize: symbolEntry.size,
    bytes: symbolEntry.encodeTable([{}, ...entries]),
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
): Draft {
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

function groupTable(
  signature: number,
  members: readonly Section[],
  { indices, relocationIndices }: SectionOrder,
): Draft {
  const listed = members
    .flatMap((member) => [indices.get(member), relocationIndices.get(member)])
    .filter((index) => index !== undefined);
  const table = wordTable(".group", tableTypes.group, [comdatGroup, ...listed]);
  return { ...table, info: signature };
}

function wordTable(name: string, type: number, words: number[]): Draft {
  return {
    name,
    type,
    link: symbolTableIndex,
    alignment: word.size,
    entrySize: word.size,
    bytes: word.encodeTable(words.map((value) => ({ value }))),
  };
}

function relocationTable(
  section: Section,
  symbolNumbers: ReadonlyMap<ElfSymbol, number>,
  order: SectionOrder,
): Draft {
  const entries = section.relocations.map(
    ({ offset, type, symbol, addend }) => ({
      offset,
      type,
      symbol: symbol ? indexIn(symbolNumbers, symbol) : 0,
      addend,
    }),
  );

  return {
    name: `.rela${section.name}`,
    type: tableTypes.relocations,
    flags: infoLinkFlag | (section.group === undefined ? 0 : groupMemberFlag),
    link: symbolTableIndex,
    info: indexIn(order.indices, section),
    alignment: 8,
    entrySize: relocationEntry.size,
    bytes: relocationEntry.encodeTable(entries),
  };
}

function indexIn<Key>(indices: ReadonlyMap<Key, number>, key: Key): number {
  const index = indices.get(key);
  if (index !== undefined) return index;
  throw new Error("the ELF model refers to something outside the file");
}
