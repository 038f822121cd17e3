import {
  firstReservedIndex,
  groupMemberFlag,
  sectionFlags,
  sectionHeader,
  sectionTypes,
} from "../format/elf64.ts";
import { alignUp } from "../format/record.ts";
import { encodeStrings } from "../format/strings.ts";
import type { ElfFile, Section, SectionFlags } from "../model.ts";
import { noteAlignment, noteSectionName } from "../notes/linx-note.ts";
import { encodeHeaders, type Front, layOutFront } from "./headers.ts";
import { orderSections } from "./section-order.ts";
import { type Draft, makeTables, stringTable } from "./tables.ts";

/** A section's alignment matters in memory. In the file, this much is enough. */
const maxFileAlignment = 16;

/** The same model always gives the same bytes. */
export function writeElf(file: ElfFile): Uint8Array {
  const front = layOutFront(file);
  const order = orderSections(file);
  const tables = makeTables(file, order);

  const drafts = [
    draftNote(front),
    tables.symbolNames,
    tables.symbols,
    ...tables.groups,
    ...file.sections.map((section) => draftSection(section, front)),
    ...tables.relocations,
    ...tables.extendedIndices,
  ];
  const names = encodeStrings([".shstrtab", ...drafts.map(({ name }) => name)]);
  drafts.unshift(stringTable(".shstrtab", names.bytes));

  let end = front.sectionTableOffset + order.count * sectionHeader.size;
  const placed = drafts.map((draft, index) => {
    const alignment = Math.min(draft.alignment || 1, maxFileAlignment);
    const offset = draft.offset ?? alignUp(end, alignment);
    end = Math.max(end, offset + draft.bytes.length);

    const name = names.offsets[index];
    return { size: draft.bytes.length, ...draft, name, offset };
  });

  // The null section holds a count that is too large for the file header.
  const first = { size: order.count < firstReservedIndex ? 0 : order.count };
  const table = sectionHeader.encodeTable([first, ...placed]);

  const output = new Uint8Array(end);
  // A section that came with an offset is part of a segment, or of the headers.
  const loose = placed.filter(
    (_, index) => drafts[index]?.offset === undefined,
  );
  for (const { bytes, offset } of [...loose, ...front.segments, front.note]) {
    output.set(bytes, offset);
  }
  output.set(table, front.sectionTableOffset);
  output.set(encodeHeaders(file));
  return output;
}

function draftNote({ note }: Front): Draft {
  return {
    ...note,
    name: noteSectionName,
    type: sectionTypes.note,
    flags: note.address === 0 ? 0 : sectionFlags.alloc,
    alignment: noteAlignment,
  };
}

function draftSection(section: Section, front: Front): Draft {
  const { name, address, size, alignment, entrySize, bytes } = section;
  return {
    name,
    type: sectionTypes[section.type],
    flags: encodeFlags(section),
    address,
    offset: offsetInSegment(section, front),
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

/** A section that a segment holds shares the segment's bytes in the file. */
function offsetInSegment(
  { flags, address, bytes }: Section,
  { segments }: Front,
): number | undefined {
  const segment = segments.findLast((segment) => segment.address <= address);
  if (!flags.alloc || !segment) return undefined;

  const start = Math.min(address - segment.address, segment.bytes.length);
  const isInside = start + bytes.length <= segment.bytes.length;
  return isInside ? segment.offset + start : undefined;
}
