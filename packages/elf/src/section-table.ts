/** The section headers as the file has them, with their names and contents found. */
import {
  extendedIndex,
  type FileHeader,
  type SectionHeader,
  sectionHeader,
  sectionTypes,
  tableTypes,
} from "./format.ts";
import type { Fields, RecordFormat, Values } from "./record.ts";
import { StringReader } from "./strings.ts";
import { inconsistent, slice } from "./unreadable.ts";

export interface RawSection extends Omit<SectionHeader, "name"> {
  readonly name: string;
  readonly bytes: Uint8Array;
}

export function readSectionTable(
  file: Uint8Array,
  header: FileHeader,
): RawSection[] {
  const offset = header.sectionTableOffset;
  if (offset === 0) return [];
  if (header.sectionHeaderSize !== sectionHeader.size) {
    throw inconsistent(`section headers of ${header.sectionHeaderSize} bytes`);
  }

  const table = (count: number): Uint8Array =>
    slice(file, offset, count * sectionHeader.size, "the section table");

  // The first entry holds the numbers that are too large for the file header.
  const first = sectionHeader.decode(table(1));
  const headers = sectionHeader.decodeTable(
    table(header.sectionCount || first.size),
  );
  const namesIndex =
    header.sectionNames === extendedIndex ? first.link : header.sectionNames;

  const unnamed = headers.map((entry, index) => ({
    ...entry,
    bytes: slice(file, entry.offset, sizeInFile(entry), `section ${index}`),
  }));

  // Sections that share bytes could make a small file take for ever to read.
  const total = headers.reduce((sum, entry) => sum + sizeInFile(entry), 0);
  if (total > file.length) throw inconsistent("sections overlap in the file");

  const names = namesIndex === 0 ? undefined : stringsIn(unnamed[namesIndex]);
  return unnamed.map((raw) => ({ ...raw, name: names?.at(raw.name) ?? "" }));
}

function sizeInFile({ type, size }: SectionHeader): number {
  return type === tableTypes.null || type === sectionTypes.nobits ? 0 : size;
}

export function stringsIn(
  section: Pick<RawSection, "type" | "bytes"> | undefined,
): StringReader {
  if (section?.type !== tableTypes.strings) {
    throw inconsistent("a string table is missing");
  }
  return new StringReader(section.bytes);
}

export function entriesIn<F extends Fields>(
  { name, entrySize, size, bytes }: RawSection,
  format: RecordFormat<F>,
): Values<F>[] {
  if (entrySize !== format.size || size % format.size !== 0) {
    throw inconsistent(
      `${name} is not a table of ${format.size}-byte ${format.name}s`,
    );
  }
  return format.decodeTable(bytes);
}
