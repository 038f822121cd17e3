import { byNumber, fileTypes } from "../format/elf64.ts";
import { attempt, FormatError, inconsistent } from "../format/errors.ts";
import { NamePool } from "../format/name-pool.ts";
import type { ElfFile, Section } from "../model.ts";
import { refuseLaterEdition } from "../notes/edition.ts";
import { readNote } from "../notes/linx-note.ts";
import { dialectOfMachine, readFileHeader } from "./identify.ts";
import { readSectionTable } from "./section-table.ts";
import { isOurNote, readContents } from "./sections.ts";
import { readImage } from "./segments.ts";

const typeNames = byNumber(fileTypes);

/**
 * Reads an object or a static executable. Its contents are views of `bytes`, not
 * copies. Files that will be linked together are read faster with one `pool`.
 */
export function readElf(
  bytes: Uint8Array,
  pool = new NamePool(),
): { file: ElfFile } | { error: string } {
  return attempt(bytes, (file) => ({ file: read(file, pool) }));
}

function read(file: Uint8Array, pool: NamePool): ElfFile {
  const header = readFileHeader(file);
  const unmarked = dialectOfMachine(header.machine);
  const type = typeNames.get(header.type);
  if (!type) {
    throw new FormatError(
      `ELF type ${header.type} is neither an object nor an executable`,
    );
  }

  const image = type === "object" ? undefined : readImage(file, header);
  const table = readSectionTable(file, header, pool);
  refuseLaterEdition(table, image?.notes ?? []);

  // The version comes before the contents, which a newer format may lay out differently.
  const notes = table.filter(isOurNote).map(({ bytes }) => bytes);
  const note = readNote([...notes, ...(image?.notes ?? [])], !image);
  const { dialect = unmarked, retiredCode } = note ?? {};
  const { sections, symbols } = readContents(table, type === "object", pool);
  if (!image) {
    const object = { kind: "object", dialect, sections, symbols } as const;
    return notes.length > 0 ? object : { ...object, isForeign: true };
  }

  refuseOverlappingCode(sections);
  const { segments, programHeaders } = image;
  return {
    kind: "executable",
    dialect,
    sections,
    symbols,
    entry: header.entry,
    segments,
    ...(retiredCode && { retiredCode }),
    ...(programHeaders && { programHeaders }),
  };
}

/** An address holds one instruction. */
function refuseOverlappingCode(sections: readonly Section[]): void {
  const code = sections
    .filter(({ flags, size }) => flags.alloc && flags.execute && size > 0)
    .sort((a, b) => a.address - b.address);

  code.forEach(({ name, address }, index) => {
    const before = code[index - 1];
    if (before && address < before.address + before.size)
      throw inconsistent(`the code of ${name} overlaps that of ${before.name}`);
  });
}
