/** The records and numbers of ELF64, as the System V ABI defines them. */
import type { ElfSymbol, SectionFlags, SectionType } from "../model.ts";
import { RecordFormat } from "./record.ts";

/** `\x7fELF`, as a little-endian word. */
export const magic = 0x464c457f;
export const class64 = 2;
export const littleEndian = 1;
export const elfVersion = 1;

export const fileHeader = new RecordFormat("file header", {
  magic: "u32",
  class: "u8",
  byteOrder: "u8",
  identVersion: "u8",
  osAbi: "u8",
  padding: "u64",
  type: "u16",
  machine: "u16",
  version: "u32",
  entry: "u53",
  programTableOffset: "u53",
  sectionTableOffset: "u53",
  flags: "u32",
  headerSize: "u16",
  programHeaderSize: "u16",
  programHeaderCount: "u16",
  sectionHeaderSize: "u16",
  sectionCount: "u16",
  sectionNames: "u16",
});

export const programHeader = new RecordFormat("program header", {
  type: "u32",
  flags: "u32",
  offset: "u53",
  address: "u53",
  physicalAddress: "u64",
  fileSize: "u53",
  size: "u53",
  alignment: "u53",
});

export const sectionHeader = new RecordFormat("section header", {
  name: "u32",
  type: "u32",
  flags: "u53",
  address: "u53",
  offset: "u53",
  size: "u53",
  link: "u32",
  info: "u32",
  alignment: "u53",
  entrySize: "u53",
});

export const symbolEntry = new RecordFormat("symbol", {
  name: "u32",
  info: "u8",
  other: "u8",
  section: "u16",
  value: "u64",
  size: "u53",
});

export const relocationEntry = new RecordFormat("relocation", {
  offset: "u53",
  type: "u32",
  symbol: "u32",
  addend: "i64",
});

export const noteHeader = new RecordFormat("note", {
  ownerSize: "u32",
  contentSize: "u32",
  type: "u32",
});

export const noteRange = new RecordFormat("address range", {
  start: "u53",
  end: "u53",
});

export const word = new RecordFormat("word", { value: "u32" });

export type FileHeader = ReturnType<typeof fileHeader.decode>;
export type ProgramHeader = ReturnType<typeof programHeader.decode>;
export type SectionHeader = ReturnType<typeof sectionHeader.decode>;

export const fileTypes = { object: 1, executable: 2, shared: 3 };
export const segmentTypes = { load: 1, interpreter: 3, note: 4 };
export const segmentFlags = { execute: 1, write: 2, read: 4 };

export const sectionTypes: Readonly<Record<SectionType, number>> = {
  progbits: 1,
  note: 7,
  nobits: 8,
  init_array: 14,
  fini_array: 15,
  preinit_array: 16,
  // For a section with no `typeNumber`: the first one left to applications.
  other: 0x8000_0000,
};

/** From here on, ELF leaves the types to systems, processors and applications. */
export const firstSpecificType = 0x6000_0000;

/** The types of the sections that describe other sections. */
export const tableTypes = {
  null: 0,
  symbols: 2,
  strings: 3,
  relocations: 4,
  relocationsWithoutAddends: 9,
  dynamicSymbols: 11,
  group: 17,
  extendedIndices: 18,
};

export const sectionFlags: Readonly<Record<keyof SectionFlags, number>> = {
  write: 0x1,
  alloc: 0x2,
  execute: 0x4,
  merge: 0x10,
  strings: 0x20,
  tls: 0x400,
  compressed: 0x800,
  retain: 0x20_0000,
};
export const infoLinkFlag = 0x40;
export const groupMemberFlag = 0x200;
export const comdatGroup = 1;

export const specialIndices = {
  undefined: 0,
  absolute: 0xfff1,
  common: 0xfff2,
};
/** Section indices from here up do not fit a 16-bit field. */
export const firstReservedIndex = 0xff00;
/** Stands for such an index, which is then kept elsewhere. */
export const extendedIndex = 0xffff;

export const bindings: Readonly<Record<ElfSymbol["binding"], number>> = {
  local: 0,
  global: 1,
  weak: 2,
};

export const symbolTypes: Readonly<Record<ElfSymbol["type"], number>> = {
  none: 0,
  object: 1,
  function: 2,
  section: 3,
  file: 4,
  tls: 6,
};

export const visibilities: Readonly<Record<ElfSymbol["visibility"], number>> = {
  default: 0,
  internal: 1,
  hidden: 2,
  protected: 3,
};

/** One of the tables above, the other way round. */
export function byNumber<Name extends string>(
  table: Readonly<Record<Name, number>>,
): ReadonlyMap<number, Name> {
  const names = Object.keys(table) as Name[];
  return new Map(names.map((name) => [table[name], name]));
}
