/** Folds the section, symbol, relocation and group tables into the model. */
import {
  bindings,
  comdatGroup,
  extendedIndex,
  firstReservedIndex,
  nameIn,
  relocationEntry,
  type SymbolEntry,
  sectionFlags,
  sectionTypes,
  specialIndices,
  symbolEntry,
  symbolTypes,
  tableTypes,
  visibilities,
  word,
} from "./format.ts";
import type { ElfSymbol, Relocation, Section, SectionFlags } from "./model.ts";
import { noteSectionName } from "./note.ts";
import { entriesIn, type RawSection, stringsIn } from "./section-table.ts";
import { inconsistent, Unreadable } from "./unreadable.ts";

/** Sections and symbols refer to each other, so these two come last. */
interface OpenSection extends Section {
  group?: string;
  readonly relocations: Relocation[];
}

/** By index in the file. Those that the model folds away are absent. */
type Sections = readonly (OpenSection | undefined)[];

export interface Contents {
  readonly sections: Section[];
  readonly symbols: ElfSymbol[];
}

export function readContents(
  table: readonly RawSection[],
  isObject: boolean,
): Contents {
  const sections = table.map(readSection);
  const symbols = readSymbols(table, sections);

  // An executable's relocations are for its own start-up code to apply.
  for (const raw of isObject ? table : []) {
    if (raw.type === tableTypes.relocations) {
      attachRelocations(raw, sections, symbols);
    } else if (raw.type === tableTypes.group) {
      markGroup(raw, sections, symbols);
    } else if (raw.type === tableTypes.relocationsWithoutAddends) {
      throw new Unreadable(`${raw.name} has REL relocations; Linx uses RELA`);
    }
  }

  return {
    sections: sections.filter((section) => section !== undefined),
    symbols: symbols.slice(1),
  };
}

export function isOurNote({ type, name }: RawSection): boolean {
  return type === sectionTypes.note && name === noteSectionName;
}

function readSection(raw: RawSection): OpenSection | undefined {
  if (nameIn(tableTypes, raw.type) || isOurNote(raw)) return undefined;

  const { name, address, size, bytes, entrySize } = raw;
  checkAlignment(BigInt(raw.alignment), `section ${name}`);
  return {
    name,
    type: nameIn(sectionTypes, raw.type) ?? "other",
    flags: readFlags(raw.flags),
    address,
    alignment: raw.alignment || 1,
    size,
    bytes,
    ...(entrySize > 0 && { entrySize }),
    relocations: [],
  };
}

function readFlags(bits: number): SectionFlags {
  const has = (flag: keyof SectionFlags): boolean =>
    (bits & sectionFlags[flag]) !== 0;

  return {
    alloc: has("alloc"),
    write: has("write"),
    execute: has("execute"),
    ...(has("merge") && { merge: true }),
    ...(has("strings") && { strings: true }),
    ...(has("tls") && { tls: true }),
    ...(has("compressed") && { compressed: true }),
    ...(has("retain") && { retain: true }),
  };
}

function checkAlignment(alignment: bigint, owner: string): void {
  if ((alignment & (alignment - 1n)) !== 0n) {
    throw inconsistent(
      `${owner} has alignment ${alignment}, which is not a power of two`,
    );
  }
}

/** By index in the file, with the null symbol first. */
function readSymbols(
  table: readonly RawSection[],
  sections: Sections,
): ElfSymbol[] {
  const [raw, second] = table.filter(({ type }) => type === tableTypes.symbols);
  if (!raw) return [];
  if (second) throw inconsistent("there are two symbol tables");

  const names = stringsIn(table[raw.link]);
  const indices = table.find(({ type }) => type === tableTypes.extendedIndices);
  const extended = indices ? entriesIn(indices, word) : [];

  return entriesIn(raw, symbolEntry).map((entry, index) => {
    const name = names.at(entry.name);
    const home = findHome(entry.section, extended[index]?.value, sections);
    if (!home) throw inconsistent(`symbol ${index} (${name}) has no section`);
    return readSymbol(entry, name, home);
  });
}

function findHome(
  field: number,
  extended: number | undefined,
  sections: Sections,
): ElfSymbol["section"] | undefined {
  if (field === specialIndices.undefined) return "undefined";
  if (field >= firstReservedIndex && field !== extendedIndex) {
    return nameIn(specialIndices, field);
  }

  const index = field === extendedIndex ? extended : field;
  if (index === undefined || index >= sections.length) return undefined;

  // A symbol in a table, such as a group's signature, keeps only its value.
  return sections[index] ?? "absolute";
}

function readSymbol(
  { info, other, value, size }: SymbolEntry,
  name: string,
  section: ElfSymbol["section"],
): ElfSymbol {
  const binding = nameIn(bindings, info >> 4);
  const type = nameIn(symbolTypes, info & 0xf);
  if (!binding || !type) {
    const what = binding ? `type ${info & 0xf}` : `binding ${info >> 4}`;
    throw new Unreadable(`symbol ${name} has ${what}, which is not supported`);
  }
  if (section === "common") checkAlignment(value, `common symbol ${name}`);

  const standsForSection = type === "section" && typeof section === "object";
  return {
    name: standsForSection ? section.name : name,
    binding,
    type,
    visibility: nameIn(visibilities, other & 3) ?? "default",
    section,
    value,
    size,
  };
}

function attachRelocations(
  raw: RawSection,
  sections: Sections,
  symbols: readonly ElfSymbol[],
): void {
  const section = sections[raw.info];
  if (!section) throw inconsistent(`${raw.name} applies to no section`);

  for (const entry of entriesIn(raw, relocationEntry)) {
    const { offset, type, addend } = entry;
    section.relocations.push(
      entry.symbol === 0
        ? { offset, type, addend }
        : {
            offset,
            type,
            symbol: symbolAt(entry.symbol, symbols, raw),
            addend,
          },
    );
  }
}

function markGroup(
  raw: RawSection,
  sections: Sections,
  symbols: readonly ElfSymbol[],
): void {
  const [flags = 0, ...members] = entriesIn(raw, word).map(
    ({ value }) => value,
  );
  if ((flags & comdatGroup) === 0) return;

  const signature = symbolAt(raw.info, symbols, raw).name;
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

function symbolAt(
  index: number,
  symbols: readonly ElfSymbol[],
  user: RawSection,
): ElfSymbol {
  const symbol = symbols[index];
  if (symbol) return symbol;
  throw inconsistent(`${user.name} refers to a missing symbol, ${index}`);
}
