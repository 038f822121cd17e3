/** Reads archives in the GNU and BSD formats, and thin ones. */

import { attempt, FormatError, inconsistent, slice } from "../format/errors.ts";
import { alignUp } from "../format/record.ts";
import { StringReader } from "../format/strings.ts";
import {
  decodeHeader,
  headerSize,
  indexName,
  longNamesName,
  type Member,
  signature,
  textOf,
  thinSignature,
  wideIndexName,
} from "./format.ts";

export interface Archive {
  /** Whether each member is a file of its own, whose name is a path from the archive's folder. */
  readonly isThin: boolean;
  readonly members: readonly Member[];
  /** The names that each member defines, if there is an index in the GNU format. */
  readonly index?: ReadonlyMap<Member, readonly string[]>;
}

/** Gives the contents of a thin archive's member, if its file exists. */
export type MemberReader = (name: string) => Uint8Array | undefined;

/** A member as it is stored, with the name that its header has. */
interface Entry extends Member {
  readonly offset: number;
}

const maxNameBytes = 4096;
/** Of the files that a thin archive names more than once. */
const maxRepeatedBytes = 2 ** 24;
const lineFeed = 10;

export function isArchive(bytes: Uint8Array): boolean {
  return [signature, thinSignature].includes(signatureOf(bytes));
}

/** The members are views of `bytes`, and nothing in them is looked at. */
export function readArchive(
  bytes: Uint8Array,
  readMember: MemberReader = () => undefined,
): { archive: Archive } | { error: string } {
  return attempt(bytes, (file) => ({ archive: read(file, readMember) }));
}

function signatureOf(file: Uint8Array): string {
  return textOf(file.subarray(0, signature.length));
}

function read(file: Uint8Array, readMember: MemberReader): Archive {
  if (!isArchive(file)) throw new FormatError("not an archive");

  const isThin = signatureOf(file) === thinSignature;
  const entries = readEntries(file, isThin);
  const longNames = entries.find(({ name }) => name === longNamesName);
  const index = entries.find(isIndex);

  const fromFile = thinMembersBy(readMember);

  const byOffset = new Map<number, Member>();
  for (const entry of entries) {
    if (!isFile(entry)) continue;
    if (isThin && /^\/\d+:/.test(entry.name))
      throw new FormatError(
        "an archive within a thin archive is not supported; name it in the link itself",
      );

    const member = resolveName(entry, longNames?.bytes);
    const isBsdIndex = member.name.startsWith("__.SYMDEF");
    if (!isBsdIndex)
      byOffset.set(entry.offset, isThin ? fromFile(member) : member);
  }

  return {
    isThin,
    members: [...byOffset.values()],
    index: index && readIndex(index, byOffset, file),
  };
}

function thinMembersBy(readMember: MemberReader): (member: Member) => Member {
  const files = new Map<string, Uint8Array>();
  let repeated = 0;
  return ({ name }) => {
    repeated += files.get(name)?.length ?? 0;
    if (repeated > maxRepeatedBytes) {
      throw new FormatError(
        `the thin archive names ${name} again, and its repeated members have more than 16 MiB`,
      );
    }

    const bytes = files.get(name) ?? readMember(name);
    if (!bytes)
      throw new FormatError(`the thin archive's member ${name} is not found`);
    files.set(name, bytes);
    return { name, bytes };
  };
}

function isFile(entry: Pick<Entry, "name">): boolean {
  return !isIndex(entry) && entry.name !== longNamesName;
}

function isIndex({ name }: Pick<Entry, "name">): boolean {
  return name === indexName || name === wideIndexName;
}

function readEntries(file: Uint8Array, isThin: boolean): Entry[] {
  const entries: Entry[] = [];
  for (let offset = signature.length; offset < file.length; ) {
    const what = `the member at offset ${offset}`;
    const header = decodeHeader(slice(file, offset, headerSize, what));
    if (!header) throw inconsistent(`${what} has a damaged header`);

    const size = isThin && isFile(header) ? 0 : header.size;
    const bytes = slice(file, offset + headerSize, size, what);
    entries.push({ name: header.name, bytes, offset });
    offset = alignUp(offset + headerSize + size, 2);
  }
  return entries;
}

/** `/12` is an offset in the long names. In BSD's `#1/12`, that many bytes precede the contents. */
function resolveName(
  { name, bytes, offset }: Entry,
  longNames: Uint8Array = new Uint8Array(),
): Member {
  const [, kind, digits] = /^(\/|#1\/)(\d+)(?: +\/)?$/.exec(name) ?? [];
  if (!kind) return { name: name.replace(/\/$/, ""), bytes };

  const number = Number(digits);
  const isBsd = kind !== "/";
  const area = isBsd ? bytes : longNames.subarray(number);
  const length = isBsd ? number : area.indexOf(lineFeed);
  if (length < 0 || length > Math.min(area.length, maxNameBytes)) {
    throw inconsistent(
      `the long name of the member at offset ${offset} is missing, or has more than ${maxNameBytes} bytes`,
    );
  }

  const [text = ""] = textOf(area.subarray(0, length)).split("\0", 1);
  return isBsd
    ? { name: text, bytes: bytes.subarray(length) }
    : { name: text.replace(/\/$/, ""), bytes };
}

/** A count, that many offsets of members, and that many names. The numbers are big-endian. */
function readIndex(
  { name, bytes }: Entry,
  byOffset: ReadonlyMap<number, Member>,
  file: Uint8Array,
): Map<Member, string[]> {
  const width = name === wideIndexName ? 8 : 4;
  const numberAt = (position: number): number =>
    bytes
      .subarray(position * width, (position + 1) * width)
      .reduce((sum, byte) => sum * 256 + byte, 0);

  const count = numberAt(0);
  let nameAt = (1 + count) * width;
  if (nameAt > bytes.length)
    throw inconsistent("the symbol index is cut short");

  const names = new StringReader(bytes);
  const index = new Map<Member, string[]>();
  for (let position = 1; position <= count; position++) {
    const symbol = names.at(nameAt);
    nameAt = bytes.indexOf(0, nameAt) + 1;

    const offset = numberAt(position);
    const member = byOffset.get(offset);
    if (!member) {
      slice(file, offset, headerSize, `the member that defines ${symbol}`);
      throw inconsistent(`the symbol index has no member for ${symbol}`);
    }

    const defined = index.get(member) ?? [];
    defined.push(symbol);
    index.set(member, defined);
  }
  return index;
}
