/** Reads the symbol table. */
import {
  bindings,
  byNumber,
  extendedIndex,
  firstReservedIndex,
  specialIndices,
  symbolEntry,
  symbolTypes,
  tableTypes,
  visibilities,
} from "../format/elf64.ts";
import { checkAlignment, FormatError, inconsistent } from "../format/errors.ts";
import type { NamePool } from "../format/name-pool.ts";
import { getU53, isZero64 } from "../format/record.ts";
import type { StringReader } from "../format/strings.ts";
import type { ElfSymbol, Section } from "../model.ts";
import {
  type RawSection,
  rowsIn,
  stringsIn,
  wordsIn,
} from "./section-table.ts";

const bindingNames = byNumber(bindings);
const typeNames = byNumber(symbolTypes);
const visibilityNames = byNumber(visibilities);
const specialSections = byNumber(specialIndices);

/** By index in the file, as `sections` are, with the null symbol first. */
export function readSymbols(
  table: readonly RawSection[],
  sections: readonly (Section | undefined)[],
  pool: NamePool,
): ElfSymbol[] {
  const [raw, second] = table.filter(({ type }) => type === tableTypes.symbols);
  if (!raw) return [];
  if (second) throw inconsistent("there are two symbol tables");

  const names = stringsIn(table[raw.link], pool);
  const indices = table.find(({ type }) => type === tableTypes.extendedIndices);
  const extended = indices && wordsIn(indices);
  const view = rowsIn(raw, symbolEntry);
  return readRows(view, names, extended, sections);
}

function readRows(
  view: DataView,
  names: StringReader,
  extended: readonly number[] | undefined,
  sections: readonly (Section | undefined)[],
): ElfSymbol[] {
  const at = symbolEntry.offsets;
  const symbols = new Array<ElfSymbol>(view.byteLength / symbolEntry.size);

  for (let index = 0; index < symbols.length; index++) {
    const row = index * symbolEntry.size;
    const name = names.nameAt(view.getUint32(row + at.name, true));
    if (isBareReference(view, row)) {
      name.reference ??= readSymbol(view, row, name.text, "undefined");
      symbols[index] = name.reference;
      continue;
    }

    const field = view.getUint16(row + at.section, true);
    const section = findSection(field, extended?.[index], sections);
    if (!section)
      throw inconsistent(`symbol ${index} (${name.text}) has no section`);
    symbols[index] = readSymbol(view, row, name.text, section);
  }
  return symbols;
}

/** Whether it is a plain undefined global, which all files of a link can share as one object. */
function isBareReference(view: DataView, row: number): boolean {
  const at = symbolEntry.offsets;
  return (
    view.getUint32(row + at.info, true) === bindings.global << 4 &&
    isZero64(view, row + at.value) &&
    isZero64(view, row + at.size)
  );
}

function findSection(
  field: number,
  extended: number | undefined,
  sections: readonly (Section | undefined)[],
): ElfSymbol["section"] | undefined {
  if (field === specialIndices.undefined) return "undefined";
  if (field >= firstReservedIndex && field !== extendedIndex) {
    return specialSections.get(field);
  }

  const index = field === extendedIndex ? extended : field;
  if (index === undefined || index >= sections.length) return undefined;

  // A symbol in a table, such as a group's signature, keeps only its value.
  return sections[index] ?? "absolute";
}

function readSymbol(
  view: DataView,
  row: number,
  name: string,
  section: ElfSymbol["section"],
): ElfSymbol {
  const at = symbolEntry.offsets;
  const info = view.getUint8(row + at.info);
  const binding = bindingNames.get(info >> 4);
  const type = typeNames.get(info & 0xf);
  if (!binding || !type) {
    const what = binding ? `type ${info & 0xf}` : `binding ${info >> 4}`;
    throw new FormatError(`symbol ${name} has ${what}, which is not supported`);
  }

  const value = view.getBigUint64(row + at.value, true);
  if (section === "common") checkAlignment(value, "common symbol", name);

  const standsForSection = type === "section" && typeof section === "object";
  const other = view.getUint8(row + at.other);
  return {
    name: standsForSection ? section.name : name,
    binding,
    type,
    visibility: visibilityNames.get(other & 3) ?? "default",
    section,
    value,
    size: getU53(view, row + at.size),
  };
}
