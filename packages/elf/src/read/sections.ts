/** Folds the section, symbol, relocation and group tables into the model. */
import {
  byNumber,
  comdatGroup,
  relocationEntry,
  sectionFlags,
  sectionTypes,
  tableTypes,
} from "../format/elf64.ts";
import { checkAlignment, FormatError, inconsistent } from "../format/errors.ts";
import type { NamePool } from "../format/name-pool.ts";
import { RelocationTable } from "../format/relocation-table.ts";
import type {
  ElfSymbol,
  Relocations,
  Section,
  SectionFlags,
} from "../model.ts";
import { noteSectionName } from "../notes/linx-note.ts";
import { type RawSection, rowsIn, wordsIn } from "./section-table.ts";
import { readSymbols } from "./symbols.ts";

const typeNames = byNumber(sectionTypes);
const tableNames = byNumber(tableTypes);

/** The flags that a section has only if they are set. */
const rareFlags = ["merge", "strings", "tls", "compressed", "retain"] as const;
const plainBits =
  sectionFlags.alloc | sectionFlags.write | sectionFlags.execute;

/** Sections and symbols refer to each other, so these fields are filled in last. */
interface MutableSection extends Section {
  typeNumber?: number;
  group?: string;
  relocations: Relocations;
}

/** By index in the file. Those that the model folds away are absent. */
type Sections = readonly (MutableSection | undefined)[];

export function readContents(
  table: readonly RawSection[],
  isObject: boolean,
  pool: NamePool,
): { sections: Section[]; symbols: ElfSymbol[] } {
  const byIndex: (MutableSection | undefined)[] = [];
  const sections: Section[] = [];
  for (const raw of table) {
    const section = readSection(raw);
    byIndex.push(section);
    if (section) sections.push(section);
  }

  const all = readSymbols(table, byIndex, pool);
  const symbols = all.slice(1);

  // An executable's relocations are for its own start-up code to apply.
  for (const raw of isObject ? table : []) {
    if (raw.type === tableTypes.relocations) {
      attachRelocations(raw, byIndex, symbols);
    } else if (raw.type === tableTypes.group) {
      markGroup(raw, byIndex, all);
    } else if (raw.type === tableTypes.relocationsWithoutAddends) {
      throw new FormatError(`${raw.name} has REL relocations; Linx uses RELA`);
    }
  }
  return { sections, symbols };
}

export function isOurNote({ type, name }: RawSection): boolean {
  return type === sectionTypes.note && name === noteSectionName;
}

function readSection(raw: RawSection): MutableSection | undefined {
  if (tableNames.has(raw.type) || isOurNote(raw)) return undefined;

  const { name, address, size, bytes, entrySize } = raw;
  checkAlignment(BigInt(raw.alignment), "section", name);
  const section: MutableSection = {
    name,
    type: typeNames.get(raw.type) ?? "other",
    flags: readFlags(raw.flags),
    address,
    alignment: raw.alignment || 1,
    size,
    bytes,
    relocations: [],
  };
  if (section.type === "other") section.typeNumber = raw.type;
  return entrySize > 0 ? { ...section, entrySize } : section;
}

function readFlags(bits: number): SectionFlags {
  const flags: { -readonly [Flag in keyof SectionFlags]: boolean } = {
    alloc: (bits & sectionFlags.alloc) !== 0,
    write: (bits & sectionFlags.write) !== 0,
    execute: (bits & sectionFlags.execute) !== 0,
  };
  if ((bits & ~plainBits) === 0) return flags;

  for (const flag of rareFlags) {
    if (bits & sectionFlags[flag]) flags[flag] = true;
  }
  return flags;
}

function attachRelocations(
  raw: RawSection,
  sections: Sections,
  symbols: readonly ElfSymbol[],
): void {
  const section = sections[raw.info];
  if (!section) throw inconsistent(`${raw.name} applies to no section`);

  const table = new RelocationTable(rowsIn(raw, relocationEntry), symbols);
  const missing = table.findMissingSymbol();
  if (missing !== undefined) throw missingSymbol(missing, raw);

  if (section.relocations.length === 0) section.relocations = table;
  else section.relocations = appended(section.relocations, table);
}

/** Appends in place, so that many tables for one section do not take quadratic time. */
function appended(earlier: Relocations, table: RelocationTable): Relocations {
  const all = Array.isArray(earlier) ? earlier : [...earlier];
  for (const relocation of table) all.push(relocation);
  return all;
}

function markGroup(
  raw: RawSection,
  sections: Sections,
  symbols: readonly ElfSymbol[],
): void {
  const [flags = 0, ...members] = wordsIn(raw);
  if ((flags & comdatGroup) === 0) return;

  const signature = symbols[raw.info]?.name;
  if (signature === undefined) throw missingSymbol(raw.info, raw);

  for (const index of members) {
    if (index >= sections.length) {
      throw inconsistent(
        `group ${signature} lists a missing section, ${index}`,
      );
    }
    const member = sections[index];
    if (member) member.group = signature;
  }
}

function missingSymbol(index: number, user: RawSection): FormatError {
  return inconsistent(`${user.name} refers to a missing symbol, ${index}`);
}
