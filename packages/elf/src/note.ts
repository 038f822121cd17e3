/** Our note: a 32-bit format version, then the dialect's name and a zero byte. */
import { type DialectName, dialects, isDialectName } from "@linx/isa";
import { noteHeader, word } from "./format.ts";
import { alignUp } from "./record.ts";
import { StringReader } from "./strings.ts";
import { inconsistent, Unreadable } from "./unreadable.ts";

export const noteSectionName = ".note.linx";
export const noteAlignment = 4;

const owner = new TextEncoder().encode("Linx\0");
const noteType = 1;
const formatVersion = 1;

export function encodeNote(dialect: DialectName): Uint8Array {
  const name = new TextEncoder().encode(`${dialect}\0`);
  const contentAt = alignUp(noteHeader.size + owner.length, noteAlignment);
  const contentSize = word.size + name.length;
  const header = { ownerSize: owner.length, contentSize, type: noteType };

  const bytes = new Uint8Array(alignUp(contentAt + contentSize, noteAlignment));
  bytes.set(noteHeader.encodeTable([header]));
  bytes.set(owner, noteHeader.size);
  bytes.set(word.encodeTable([{ value: formatVersion }]), contentAt);
  bytes.set(name, contentAt + word.size);
  return bytes;
}

/** The notes that we write. To compare with them is quicker than to decode. */
const ownNotes = Object.values(dialects).map(({ name }) => ({
  dialect: name,
  bytes: encodeNote(name),
}));

/** The dialect that our note names, given the contents of the sections or segments that may hold it. */
export function readDialect(
  areas: readonly Uint8Array[],
): DialectName | undefined {
  for (const area of areas) {
    const own = ownNotes.find(({ bytes }) => isSame(bytes, area));
    if (own) return own.dialect;

    const content = findNote(area, owner);
    if (content) return decodeContent(content);
  }
  return undefined;
}

function isSame(a: Uint8Array, b: Uint8Array): boolean {
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  return at === a.length && at === b.length;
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
    if (end > rest.length) throw inconsistent("a note is cut short");

    const named = rest.subarray(noteHeader.size, noteHeader.size + ownerSize);
    if (type === noteType && isSame(named, owner))
      return rest.subarray(start, end);

    rest = rest.subarray(alignUp(end, noteAlignment));
  }
  return undefined;
}

function decodeContent(content: Uint8Array): DialectName {
  const version = content.length < word.size ? 0 : word.decode(content).value;
  if (version === 0) throw inconsistent("the Linx note has no format version");
  if (version > formatVersion) {
    throw new Unreadable(
      `format version ${version} is newer than this toolchain, which reads version ${formatVersion}`,
    );
  }

  const name = new StringReader(content).at(word.size);
  if (isDialectName(name)) return name;
  throw new Unreadable(`unknown dialect ${JSON.stringify(name)}`);
}
