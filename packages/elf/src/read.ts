import { fileTypes, nameIn } from "./format.ts";
import { readFileHeader } from "./identify.ts";
import type { ElfFile, Section } from "./model.ts";
import { readDialect } from "./note.ts";
import { isOurNote, readContents } from "./read-sections.ts";
import { readImage } from "./read-segments.ts";
import { readSectionTable } from "./section-table.ts";
import { attempt, inconsistent, Unreadable } from "./unreadable.ts";

/** Reads an object or a static executable. Its contents are views of `bytes`, not copies. */
export function readElf(
  bytes: Uint8Array,
): { file: ElfFile } | { error: string } {
  return attempt(bytes, (file) => ({ file: read(file) }));
}

function read(file: Uint8Array): ElfFile {
  const header = readFileHeader(file);
  const type = nameIn(fileTypes, header.type);
  if (!type) {
    throw new Unreadable(
      `ELF type ${header.type} is neither an object nor an executable`,
    );
  }

  const image = type === "object" ? undefined : readImage(file, header);
  const table = readSectionTable(file, header);

  // The version comes before the contents, which a newer format may lay out differently.
  const notes = table.filter(isOurNote).map(({ bytes }) => bytes);
  const dialect = readDialect([...notes, ...(image?.notes ?? [])]);
  const contents = readContents(table, type === "object");
  if (!image) {
    const origin = notes.length === 0 && { isForeign: true };
    return { kind: "object", dialect, ...contents, ...origin };
  }

  refuseOverlappingCode(contents.sections);
  const { segments, programHeaders } = image;
  return {
    kind: "executable",
    dialect,
    ...contents,
    entry: header.entry,
    segments,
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
