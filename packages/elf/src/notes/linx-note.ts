/**
 * Our note: a 32-bit format version, then the dialect's name and a zero byte. An
 * executable with retired code goes on, at a multiple of 4, with its address ranges.
 */
import { type DialectName, isDialectName } from "@linx/isa";
import { noteHeader, noteRange, word } from "../format/elf64.ts";
import { FormatError, inconsistent } from "../format/errors.ts";
import { alignUp } from "../format/record.ts";
import { StringReader } from "../format/strings.ts";
import type { Executable } from "../model.ts";
import { fromFormat1 } from "./format-1.ts";

export const noteSectionName = ".note.linx";
export const noteAlignment = 4;

const owner = new TextEncoder().encode("Linx\0");
const noteType = 1;
const formatVersion = 2;

export type Note = Pick<Executable, "dialect" | "retiredCode">;

export function encodeNote({ dialect, retiredCode = [] }: Note): Uint8Array {
  const name = new TextEncoder().encode(`${dialect}\0`);
  const ranges = noteRange.encodeTable(retiredCode);
  const contentAt = alignUp(noteHeader.size + owner.length, noteAlignment);
  const contentSize =
    ranges.length > 0
      ? rangesOffset(dialect) + ranges.length
      : word.size + name.length;
  const header = { ownerSize: owner.length, contentSize, type: noteType };

  const bytes = new Uint8Array(alignUp(contentAt + contentSize, noteAlignment));
  bytes.set(noteHeader.encodeTable([header]));
  bytes.set(owner, noteHeader.size);
  bytes.set(word.encodeTable([{ value: formatVersion }]), contentAt);
  bytes.set(name, contentAt + word.size);
  bytes.set(ranges, contentAt + rangesOffset(dialect));
  return bytes;
}

function rangesOffset(dialect: DialectName): number {
  return alignUp(word.size + dialect.length + 1, noteAlignment);
}

/** What our note says, given the contents of the sections or segments that may hold it. */
export function readNote(
  areas: readonly Uint8Array[],
  isObject: boolean,
): Note | undefined {
  for (const area of areas) {
    const content = findNote(area, owner);
    if (content) return decodeContent(content, isObject);
  }
  return undefined;
}

/** The content of an owner's note of type 1. */
export function findNote(
  area: Uint8Array,
  owner: Uint8Array,
): Uint8Array | undefined {
  for (let rest = area; rest.length >= noteHeader.size; ) {
    const { ownerSize, contentSize, type } = noteHeader.decode(rest);
    const start = alignUp(noteHeader.size + ownerSize, noteAlignment);
    const end = start + contentSize;
    const named = rest.subarray(noteHeader.size, noteHeader.size + ownerSize);
    const isOwner =
      ownerSize === owner.length &&
      owner.every((byte, at) => byte === named[at]);
    if (isOwner && end > rest.length) throw inconsistent("a note is cut short");
    if (type === noteType && isOwner) return rest.subarray(start, end);

    rest = rest.subarray(alignUp(end, noteAlignment));
  }
  return undefined;
}

function decodeContent(content: Uint8Array, isObject: boolean): Note {
  const version = content.length < word.size ? 0 : word.decode(content).value;
  if (version === 0) throw inconsistent("the Linx note has no format version");
  if (version > formatVersion) {
    throw new FormatError(
      `format version ${version} is newer than this toolchain, which reads up to version ${formatVersion}`,
    );
  }

  const dialect = new StringReader(content).at(word.size);
  if (!isDialectName(dialect))
    throw new FormatError(`unknown dialect ${JSON.stringify(dialect)}`);
  if (version === 1) return fromFormat1(dialect, isObject);

  const ranges = content.subarray(rangesOffset(dialect));
  if (ranges.length === 0) return { dialect };
  if (ranges.length % noteRange.size !== 0)
    throw inconsistent("the Linx note ends within an address range");

  const retiredCode = noteRange.decodeTable(ranges);
  const bounds = retiredCode.flatMap(({ start, end }) => [start, end]);
  if (bounds.some((bound, at) => bound < (bounds[at - 1] ?? 0)))
    throw inconsistent("the address ranges of the Linx note are out of order");
  return { dialect, retiredCode };
}
