/** The header of one unit of `.debug_line`, in DWARF 2 to 5. */
import { FormatError } from "../format/errors.ts";
import { contentTypes, forms } from "./codes.ts";
import type { Cursor } from "./cursor.ts";

export interface LineHeader {
  readonly addressUnit: number;
  readonly isStatement: boolean;
  readonly lineBase: number;
  readonly lineRange: number;
  /** Of each standard opcode, from opcode 0. The special opcodes follow them. */
  readonly operandCounts: readonly number[];
  /** By file number. */
  readonly paths: readonly (string | undefined)[];
}

/** Reads an offset into a section of strings, and gives the string. */
export type StringFinder = (cursor: Cursor, section: string) => string;

interface Entry {
  path: string;
  directory: number;
}

/** Leaves `unit` at the start of its program. */
export function readLineHeader(unit: Cursor, find: StringFinder): LineHeader {
  const version = unit.integer(2);
  if (version < 2 || version > 5)
    throw new FormatError(`DWARF version ${version} is not supported`);

  // The sizes of an address and of a segment selector.
  if (version >= 5) unit.take(2);

  const header = unit.take(unit.integer(4));
  const addressUnit = header.integer(1);
  if (version >= 4 && header.integer(1) > 1)
    throw new FormatError("it is for a machine with bundles of operations");

  const isStatement = header.integer(1) !== 0;
  const lineBase = (header.integer(1) << 24) >> 24;
  const lineRange = header.integer(1);
  if (lineRange === 0) throw new FormatError("its line range is zero");

  const length = header.integer(1) - 1;
  const counts = Array.from({ length }, () => header.integer(1));
  return {
    addressUnit,
    isStatement,
    lineBase,
    lineRange,
    operandCounts: [0, ...counts],
    paths: version >= 5 ? readPaths(header, find) : readOlderPaths(header),
  };
}

/** The first directory is that of the compilation, and the others may be relative to it. */
function readPaths(header: Cursor, find: StringFinder): string[] {
  const directories = readEntries(header, find).map(({ path }, index, all) =>
    index === 0 ? path : join(all[0]?.path, path),
  );
  return readEntries(header, find).map(({ path, directory }) =>
    join(directories[directory], path),
  );
}

/** Before version 5 both lists count from 1, and end with an empty name. */
function readOlderPaths(header: Cursor): (string | undefined)[] {
  const directories = [""];
  for (let path = header.string(); path; path = header.string())
    directories.push(path);

  const paths: (string | undefined)[] = [undefined];
  for (let path = header.string(); path; path = header.string()) {
    paths.push(join(directories[header.uleb128()], path));
    // Its time and its size.
    header.uleb128();
    header.uleb128();
  }
  return paths;
}

function readEntries(header: Cursor, find: StringFinder): Entry[] {
  const fields = Array.from({ length: header.integer(1) }, () => ({
    content: header.uleb128(),
    form: header.uleb128(),
  }));
  const length = header.uleb128();
  if (length > header.remaining) throw new FormatError("it is cut short");

  return Array.from({ length }, () => {
    const entry = { path: "", directory: 0 };
    for (const { content, form } of fields) {
      const value = readValue(header, form, find);
      if (content === contentTypes.path) entry.path = String(value);
      if (content === contentTypes.directoryIndex)
        entry.directory = Number(value);
    }
    return entry;
  });
}

const fixedSizes = new Map<number, number>([
  [forms.data1, 1],
  [forms.data2, 2],
  [forms.data4, 4],
  [forms.data8, 8],
  [forms.data16, 16],
]);

function readValue(
  header: Cursor,
  form: number,
  find: StringFinder,
): string | number {
  if (form === forms.string) return header.string();
  if (form === forms.strp) return find(header, ".debug_str");
  if (form === forms.lineStrp) return find(header, ".debug_line_str");
  if (form === forms.udata) return header.uleb128();
  if (form === forms.block) return header.integer(header.uleb128());

  const size = fixedSizes.get(form);
  if (size) return header.integer(size);
  throw new FormatError(`form ${form} is not supported in a list of files`);
}

function join(directory: string | undefined, path: string): string {
  const isAbsolute = /^(?:[a-z]:)?[/\\]/i.test(path);
  return isAbsolute || !directory || directory === "."
    ? path
    : `${directory}/${path}`;
}
