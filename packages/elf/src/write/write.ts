import {
  firstReservedIndex,
  groupMemberFlag,
  sectionFlags,
  sectionHeader,
  sectionTypes,
} from "../format/elf64.ts";
import { alignUp } from "../format/record.ts";
import { encodeStrings } from "../format/strings.ts";
import { copyOverZeros } from "../format/zeros.ts";
import type { ElfFile, Section, SectionFlags } from "../model.ts";
import { noteAlignment, noteSectionName } from "../notes/linx-note.ts";
import {
  encodeHeaders,
  type HeaderLayout,
  layOutHeaders,
  offsetInSegment,
} from "./headers.ts";
import { orderSections } from "./section-order.ts";
import { makeTables, type OutputSection, stringTable } from "./tables.ts";

/** A section's alignment matters in memory. In the file, this much is enough. */
const maxFileAlignment = 16;

/** The same model always gives the same bytes. */
export function writeElf(file: ElfFile): Uint8Array {
  const layout = layOutHeaders(file);
  const order = orderSections(file);
  const tables = makeTables(file, order);

  const sections = [
    noteSection(layout),
    tables.symbolNames,
    tables.symbols,
    ...tables.groups,
    ...file.sections.map((section) => outputSection(section, layout)),
    ...tables.relocations,
    ...tables.extendedIndices,
  ];
  const names = encodeStrings([
    ".shstrtab",
    ...sections.map(({ name }) => name),
  ]);
  sections.unshift(stringTable(".shstrtab", names.bytes));

  let end = layout.sectionTableOffset + order.count * sectionHeader.size;
  const placed = sections.map((section, index) => {
    const alignment = Math.min(section.alignment || 1, maxFileAlignment);
    const offset = section.offset ?? alignUp(end, alignment);
    end = Math.max(end, offset + section.bytes.length);

    const name = names.offsets[index];
    return { size: section.bytes.length, ...section, name, offset };
  });

  // The null section holds a count that is too large for the file header.
  const first = { size: order.count < firstReservedIndex ? 0 : order.count };
  const table = sectionHeader.encodeTable([first, ...placed]);

  const output = new Uint8Array(end);
  // A section that came with an offset is part of a segment, or of the headers.
  const loose = placed.filter(
    (_, index) => sections[index]?.offset === undefined,
  );
  for (const { bytes, offset } of [...loose, ...layout.segments, layout.note]) {
    copyOverZeros(output, bytes, offset);
  }
  output.set(table, layout.sectionTableOffset);
  output.set(encodeHeaders(file));
  return output;
}

function noteSection({ note }: HeaderLayout): OutputSection {
  return {
    ...note,
    name: noteSectionName,
    type: sectionTypes.note,
    flags: note.address === 0 ? 0 : sectionFlags.alloc,
    alignment: noteAlignment,
  };
}

function outputSection(section: Section, layout: HeaderLayout): OutputSection {
  const { name, address, size, alignment, entrySize, bytes } = section;
  return {
    name,
    type: section.typeNumber ?? sectionTypes[section.type],
    flags: encodeFlags(section),
    address,
    offset: offsetInSegment(section, layout),
    size,
    alignment,
    entrySize,
    bytes,
  };
}

function encodeFlags({ flags, group }: Section): number {
  let bits = group === undefined ? 0 : groupMemberFlag;
  for (const [flag, bit] of Object.entries(sectionFlags)) {
    if (flags[flag as keyof SectionFlags]) bits |= bit;
  }
  return bits;
}
