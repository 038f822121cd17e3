/** The section headers as the file has them, with their names and contents found. */
import {
  extendedIndex,
  type FileHeader,
  type SectionHeader,
  sectionHeader,
  sectionTypes,
  tableTypes,
  word,
} from "../format/elf64.ts";
import { inconsistent, slice } from "../format/errors.ts";
import type { NamePool } from "../format/name-pool.ts";
import { type Fields, getU53, type RecordFormat } from "../format/record.ts";
import { StringReader } from "../format/strings.ts";

export interface RawSection extends Omit<SectionHeader, "name"> {
  name: string;
  readonly bytes: Uint8Array;
}

export function readSectionTable(
  file: Uint8Array,
  header: FileHeader,
  pool: NamePool,
): RawSection[] {
  const offset = header.sectionTableOffset;
  if (offset === 0) return [];
  if (header.sectionHeaderSize !== sectionHeader.size) {
    throw inconsistent(`section headers of ${header.sectionHeaderSize} bytes`);
  }

  const rows = (count: number): DataView =>
    sectionHeader.view(
      slice(file, offset, count * sectionHeader.size, "the section table"),
    );

  // The first entry holds the numbers that are too large for the file header.
  const at = sectionHeader.offsets;
  const first = rows(1);
  const view = rows(header.sectionCount || getU53(first, at.size));
  const namesIndex =
    header.sectionNames === extendedIndex
      ? first.getUint32(at.link, true)
      : header.sectionNames;

  const table: RawSection[] = [];
  for (let row = 0; row < view.byteLength; row += sectionHeader.size)
    table.push(readUnnamed(file, view, row));

  // Sections that share bytes could make a small file take for ever to read.
  const total = table.reduce((sum, { bytes }) => sum + bytes.length, 0);
  if (total > file.length) throw inconsistent("sections overlap in the file");
  if (namesIndex === 0) return table;

  const names = stringsIn(table[namesIndex], pool);
  table.forEach((raw, index) => {
    const row = index * sectionHeader.size;
    raw.name = names.at(view.getUint32(row + at.name, true));
  });
  return table;
}

function readUnnamed(
  file: Uint8Array,
  view: DataView,
  row: number,
): RawSection {
  const at = sectionHeader.offsets;
  const type = view.getUint32(row + at.type, true);
  const offset = getU53(view, row + at.offset);
  const size = getU53(view, row + at.size);
  const isInFile = type !== tableTypes.null && type !== sectionTypes.nobits;
  const index = row / sectionHeader.size;

  return {
    name: "",
    type,
    flags: getU53(view, row + at.flags),
    address: getU53(view, row + at.address),
    offset,
    size,
    link: view.getUint32(row + at.link, true),
    info: view.getUint32(row + at.info, true),
    alignment: getU53(view, row + at.alignment),
    entrySize: getU53(view, row + at.entrySize),
    bytes: slice(file, offset, isInFile ? size : 0, `section ${index}`),
  };
}

export function stringsIn(
  section: RawSection | undefined,
  pool: NamePool,
): StringReader {
  if (section?.type !== tableTypes.strings) {
    throw inconsistent("a string table is missing");
  }
  return new StringReader(section.bytes, pool);
}

export function rowsIn<F extends Fields>(
  { name, entrySize, size, bytes }: RawSection,
  format: RecordFormat<F>,
): DataView {
  if (entrySize !== format.size || size % format.size !== 0) {
    throw inconsistent(
      `${name} is not a table of ${format.size}-byte ${format.name}s`,
    );
  }
  return format.view(bytes);
}

export function wordsIn(raw: RawSection): number[] {
  const view = rowsIn(raw, word);
  return Array.from({ length: raw.size / word.size }, (_, index) =>
    view.getUint32(index * word.size, true),
  );
}
