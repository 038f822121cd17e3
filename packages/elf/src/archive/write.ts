/** Writes the GNU format, with no time or owner, so the same members always give the same bytes. */

import { alignUp } from "../format/record.ts";
import { definedNames } from "../model.ts";
import { isElf } from "../read/identify.ts";
import { readElf } from "../read/read.ts";
import {
  encodeHeader,
  headerSize,
  indexName,
  longNamesName,
  type Member,
  type MemberHeader,
  signature,
  thinSignature,
} from "./format.ts";

const maxSize = 2 ** 31 - 1;
const maxShortName = 15;
const anonymous = { time: "0", user: "0", group: "0" };

interface OutputMember extends Partial<MemberHeader> {
  readonly bytes: Uint8Array;
}

const encode = (text: string): Uint8Array => new TextEncoder().encode(text);

/** Any file may be a member, but an ELF file must be one that can be indexed. */
export function writeArchive(
  members: readonly Member[],
  isThin = false,
): { bytes: Uint8Array } | { error: string } {
  const defined: string[][] = [];
  for (const { name, bytes } of members) {
    if (!/^[^\n]+$/.test(name) || (!isThin && name.includes("/")))
      return { error: `${JSON.stringify(name)} cannot name a member` };

    const result = isElf(bytes) ? readElf(bytes) : undefined;
    if (result && "error" in result)
      return { error: `${name}: ${result.error}` };
    defined.push(result ? definedNames(result.file) : []);
  }

  const { longNames, files } = fileMembers(members, isThin);
  const hasObjects = members.some(({ bytes }) => isElf(bytes));
  const index = hasObjects ? [indexMember(defined, longNames, files)] : [];
  const entries = [...index, ...longNames, ...files];

  const size = signature.length + sizeOf(entries);
  if (size <= maxSize)
    return { bytes: join(isThin ? thinSignature : signature, entries, size) };
  return { error: `it would take ${size} bytes, and the limit is 2 GiB` };
}

function sizeOf(entries: readonly OutputMember[]): number {
  return entries.reduce(
    (sum, { bytes }) => sum + headerSize + alignUp(bytes.length, 2),
    0,
  );
}

/** A thin archive has each file's size and path, and not its bytes. */
function fileMembers(
  members: readonly Member[],
  isThin: boolean,
): {
  longNames: OutputMember[];
  files: OutputMember[];
} {
  let table = "";
  let tableSize = 0;
  const files = members.map(({ name, bytes }) => {
    const file = {
      ...anonymous,
      mode: "644",
      size: `${bytes.length}`,
      bytes: isThin ? new Uint8Array() : bytes,
    };
    if (!isThin && encode(name).length <= maxShortName)
      return { ...file, name: `${name}/` };

    const offset = tableSize;
    table += `${name}/\n`;
    tableSize += encode(`${name}/\n`).length;
    return { ...file, name: `/${offset}` };
  });

  const bytes = encode(tableSize % 2 === 0 ? table : `${table}\n`);
  return { longNames: table ? [{ name: longNamesName, bytes }] : [], files };
}

/** `defined` has the names of each of `files`. */
function indexMember(
  defined: readonly (readonly string[])[],
  longNames: readonly OutputMember[],
  files: readonly OutputMember[],
): OutputMember {
  const symbols = defined.flat();
  const names = encode(symbols.map((name) => `${name}\0`).join(""));
  const namesAt = 4 * (1 + symbols.length);

  const bytes = new Uint8Array(alignUp(namesAt + names.length, 2));
  const view = new DataView(bytes.buffer);
  view.setUint32(0, symbols.length);
  bytes.set(names, namesAt);

  const index = { ...anonymous, name: indexName, mode: "0", bytes };
  let offset = signature.length + sizeOf([index, ...longNames]);
  let position = 1;
  for (const [number, file] of files.entries()) {
    for (const _ of defined[number] ?? [])
      view.setUint32(4 * position++, offset);
    offset += sizeOf([file]);
  }
  return index;
}

function join(
  start: string,
  entries: readonly OutputMember[],
  size: number,
): Uint8Array {
  const output = new Uint8Array(size).fill("\n".charCodeAt(0));
  output.set(encode(start));

  let offset = signature.length;
  for (const entry of entries) {
    const { bytes, ...header } = entry;
    output.set(encodeHeader({ size: `${bytes.length}`, ...header }), offset);
    output.set(bytes, offset + headerSize);
    offset += sizeOf([entry]);
  }
  return output;
}
