/** What the program headers say: the memory image of an executable. */
import {
  type FileHeader,
  type ProgramHeader,
  programHeader,
  segmentFlags,
  segmentTypes,
} from "../format/elf64.ts";
import { FormatError, inconsistent, slice } from "../format/errors.ts";
import type { ProgramHeaders, Segment } from "../model.ts";
import { noteAlignment } from "../notes/linx-note.ts";

export interface MemoryImage {
  readonly segments: Segment[];
  readonly programHeaders?: ProgramHeaders;
  readonly notes: Uint8Array[];
}

export function readImage(file: Uint8Array, header: FileHeader): MemoryImage {
  const table = readProgramTable(file, header);
  if (table.some(({ type }) => type === segmentTypes.interpreter)) {
    throw new FormatError(
      "dynamically linked: it asks for an interpreter, and only static executables are supported",
    );
  }

  const loads = table
    .filter(({ type, size }) => type === segmentTypes.load && size > 0)
    .sort((a, b) => a.address - b.address);
  checkAddresses(loads);

  const notes = table
    .filter(({ type }) => type === segmentTypes.note)
    .filter(({ alignment }) => alignment <= noteAlignment)
    .map(({ offset, fileSize }) => slice(file, offset, fileSize, "a note"));
  if (notes.reduce((sum, { length }) => sum + length, 0) > file.length) {
    throw inconsistent("notes overlap in the file");
  }

  // Some linkers leave every physical address zero.
  const hasLoadAddresses = table.some(
    ({ physicalAddress }) => physicalAddress !== 0n,
  );
  return {
    segments: loads.map((load) => ({
      address: load.address,
      size: load.size,
      bytes: slice(file, load.offset, load.fileSize, "a segment"),
      write: (load.flags & segmentFlags.write) !== 0,
      execute: (load.flags & segmentFlags.execute) !== 0,
      ...(hasLoadAddresses && storedApart(load)),
    })),
    programHeaders: findMappedTable(loads, header),
    notes,
  };
}

function storedApart({
  address,
  physicalAddress,
  fileSize,
}: ProgramHeader): Pick<Segment, "loadAddress"> {
  const loadAddress = Number(physicalAddress);
  const isApart = fileSize > 0 && loadAddress !== address;
  return isApart && Number.isSafeInteger(loadAddress + fileSize)
    ? { loadAddress }
    : {};
}

function readProgramTable(
  file: Uint8Array,
  header: FileHeader,
): ProgramHeader[] {
  const { programTableOffset, programHeaderCount, programHeaderSize } = header;
  if (programHeaderCount > 0 && programHeaderSize !== programHeader.size) {
    throw inconsistent(`program headers of ${programHeaderSize} bytes`);
  }

  const size = programHeaderCount * programHeaderSize;
  return programHeader.decodeTable(
    slice(file, programTableOffset, size, "the program header table"),
  );
}

function checkAddresses(loads: readonly ProgramHeader[]): void {
  if (loads.length === 0) throw inconsistent("there is no segment to load");

  let end = 0;
  for (const { address, size, fileSize } of loads) {
    const segment = `the segment at 0x${address.toString(16)}`;
    if (address < end) throw inconsistent(`${segment} overlaps another`);
    if (fileSize > size) {
      throw inconsistent(`${segment} is larger in the file than in memory`);
    }

    end = address + size;
    if (!Number.isSafeInteger(end)) {
      throw new FormatError(`${segment} ends beyond the limit of 2^53`);
    }
  }
}

function findMappedTable(
  loads: readonly ProgramHeader[],
  { programTableOffset: start, programHeaderCount: count }: FileHeader,
): ProgramHeaders | undefined {
  const entrySize = programHeader.size;
  const load = loads.find(
    ({ offset, fileSize }) =>
      offset <= start && start + count * entrySize <= offset + fileSize,
  );
  if (!load) return undefined;
  return { address: load.address + (start - load.offset), entrySize, count };
}
