/**
 * The headers of a file, which is laid out as
 *
 *     file header, program headers, our note, segments, section table, the rest
 *
 * A note that lists address ranges follows the segments instead, and leaves its room
 * empty: its size is not known until those have their addresses.
 *
 * With the section table ahead of the symbols and strings, the headers do not
 * depend on those. The linker can thus put the very same headers in its first
 * segment, and a program has one memory image whether or not it was ever saved.
 */
import { type DialectName, dialects } from "@linx/isa";
import {
  class64,
  elfVersion,
  type FileHeader,
  fileHeader,
  fileTypes,
  firstReservedIndex,
  littleEndian,
  magic,
  type ProgramHeader,
  programHeader,
  sectionHeader,
  segmentFlags,
  segmentTypes,
} from "../format/elf64.ts";
import { alignUp } from "../format/record.ts";
import {
  type ElfFile,
  type Executable,
  type ProgramHeaders,
  type Section,
  type Segment,
  segmentOf,
} from "../model.ts";
import { encodeNote, noteAlignment } from "../notes/linx-note.ts";
import { orderSections, sectionNamesIndex } from "./section-order.ts";

export const pageSize = 4096;

/** What an executable that maps its headers sets aside at the start of its first segment. */
export function headerRoom(
  address: number,
  headerCount: number,
  dialect: DialectName,
): { readonly size: number; readonly programHeaders: ProgramHeaders } {
  const count = headerCount + 1; // Our note has a program header too.
  const entrySize = programHeader.size;
  return {
    size: fileHeader.size + count * entrySize + encodeNote({ dialect }).length,
    programHeaders: { address: address + fileHeader.size, entrySize, count },
  };
}

/** The notes of the inputs. Each has a program header. */
function notesOf({ sections }: Executable): Section[] {
  return sections.filter(({ type, flags }) => type === "note" && flags.alloc);
}

function roomOf(
  file: Executable,
  address: number,
): ReturnType<typeof headerRoom> {
  const count = file.segments.length + notesOf(file).length;
  return headerRoom(address, count, file.dialect);
}

export interface PlacedSegment extends Segment {
  readonly offset: number;
}

export interface HeaderLayout {
  /** The address is zero where no segment maps the note. */
  readonly note: { bytes: Uint8Array; offset: number; address: number };
  /** Of the headers and the note's room. */
  readonly size: number;
  readonly segments: readonly PlacedSegment[];
  readonly sectionTableOffset: number;
}

export function layOutHeaders(file: ElfFile): HeaderLayout {
  const bytes = encodeNote(file);
  const isExecutable = file.kind === "executable";
  const base = isExecutable ? findHeaderAddress(file) : undefined;

  const size = isExecutable
    ? roomOf(file, 0).size
    : fileHeader.size + bytes.length;
  let end = size;

  const segments: PlacedSegment[] = [];
  for (const segment of isExecutable ? file.segments : []) {
    // A loader maps whole pages, so offset and address must agree within one.
    const inPage = segment.address % pageSize;
    const offset =
      segment.address === base ? 0 : alignUp(end - inPage, pageSize) + inPage;
    segments.push({ ...segment, offset });
    end = offset + segment.bytes.length;
  }

  const isApart = isExecutable && Boolean(file.retiredCode?.length);
  const offset = isApart ? alignUp(end, noteAlignment) : size - bytes.length;
  const address = isApart || base === undefined ? 0 : base + offset;
  return {
    note: { bytes, offset, address },
    size,
    segments,
    sectionTableOffset: alignUp(Math.max(end, offset + bytes.length), 8),
  };
}

/** Where the headers go in memory, if the first segment has left exactly their room. */
function findHeaderAddress(file: Executable): number | undefined {
  const [first] = file.segments;
  if (!first || first.address % pageSize !== 0) return undefined;

  const room = roomOf(file, first.address);
  const hasRoom =
    file.programHeaders?.address === room.programHeaders.address &&
    file.programHeaders.count === room.programHeaders.count &&
    first.bytes.length >= room.size &&
    file.sections.every(
      ({ flags, address }) =>
        !flags.alloc || address >= first.address + room.size,
    );
  return hasRoom ? first.address : undefined;
}

/** The file header, the program headers, and the note if it follows them. */
export function encodeHeaders(file: ElfFile): Uint8Array {
  const layout = layOutHeaders(file);
  const { note } = layout;
  const table = file.kind === "executable" ? programTable(file, layout) : [];

  const bytes = new Uint8Array(layout.size);
  bytes.set(fileHeader.encodeTable([describe(file, layout, table.length)]));
  bytes.set(programHeader.encodeTable(table), fileHeader.size);
  if (note.offset < layout.size) bytes.set(note.bytes, note.offset);
  return bytes;
}

function describe(
  file: ElfFile,
  { sectionTableOffset }: HeaderLayout,
  programHeaderCount: number,
): Partial<FileHeader> {
  const sectionCount = orderSections(file).count;
  return {
    magic,
    class: class64,
    byteOrder: littleEndian,
    identVersion: elfVersion,
    type: fileTypes[file.kind],
    machine: dialects[file.dialect].machine,
    version: elfVersion,
    headerSize: fileHeader.size,
    sectionTableOffset,
    sectionHeaderSize: sectionHeader.size,
    sectionCount: sectionCount < firstReservedIndex ? sectionCount : 0,
    sectionNames: sectionNamesIndex,
    ...(file.kind === "executable" && {
      entry: file.entry,
      programTableOffset: fileHeader.size,
      programHeaderSize: programHeader.size,
      programHeaderCount,
    }),
  };
}

/** A section that a segment holds shares the segment's bytes in the file. */
export function offsetInSegment(
  section: Section,
  { segments }: HeaderLayout,
): number | undefined {
  const { flags, address, bytes } = section;
  const segment = segmentOf(section, segments);
  if (!flags.alloc || !segment) return undefined;

  const start = Math.min(address - segment.address, segment.bytes.length);
  const isInside = start + bytes.length <= segment.bytes.length;
  return isInside ? segment.offset + start : undefined;
}

export function loadAddressOf(
  section: Section,
  { segments }: Executable,
): number {
  const { address = 0, loadAddress = address } =
    segmentOf(section, segments) ?? {};
  return section.address - address + loadAddress;
}

function programTable(file: Executable, layout: HeaderLayout): ProgramHeader[] {
  const { segments, note } = layout;
  const loads = segments.map(
    ({ offset, address, loadAddress, size, bytes, ...may }) => ({
      type: segmentTypes.load,
      flags:
        segmentFlags.read |
        (may.write ? segmentFlags.write : 0) |
        (may.execute ? segmentFlags.execute : 0),
      offset,
      address,
      physicalAddress: BigInt(loadAddress ?? address),
      fileSize: bytes.length,
      size,
      alignment: pageSize,
    }),
  );

  // This entry keeps the dialect in a file that has lost its section table.
  const noteEntry = {
    type: segmentTypes.note,
    flags: segmentFlags.read,
    offset: note.offset,
    address: note.address,
    physicalAddress: BigInt(note.address),
    fileSize: note.bytes.length,
    size: note.address === 0 ? 0 : note.bytes.length,
    alignment: noteAlignment,
  };
  const otherNotes = notesOf(file).map((section) => ({
    ...noteEntry,
    offset: offsetInSegment(section, layout) ?? 0,
    address: section.address,
    physicalAddress: BigInt(loadAddressOf(section, file)),
    fileSize: section.size,
    size: section.size,
    alignment: section.alignment,
  }));
  return [...loads, noteEntry, ...otherNotes];
}
