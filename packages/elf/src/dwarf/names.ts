/**
 * `.debug_linx_names` says which register has each name, by address. A DWARF location names a
 * register by a fixed number, which an entry of a queue does not have.
 *
 * There is a unit for each code section: its length in 32 bits, a version byte, the section's
 * address in 64 bits, and then ranges. Each is an offset and a size in ULEB128, and three strings.
 */
import { FormatError } from "../format/errors.ts";
import type { ElfFile, Section } from "../model.ts";
import { Cursor } from "./cursor.ts";
import { DebugSection } from "./debug-section.ts";
import { Pointers } from "./pointers.ts";

const sectionName = ".debug_linx_names";
const version = 1;

/** As any instruction from `start` up to `end` begins, the name stands for the register. */
export interface NameRange {
  readonly start: number;
  readonly end: number;
  /** `%x`, or an alias. */
  readonly name: string;
  /** Such as `a0`, `ri0`, `t#1` or `vt#2`. A tile is in capitals, as in `T#1`. */
  readonly register: string;
  /** The format of a float, as a tile header names it, such as `FP32`. Empty for any other value. */
  readonly type: string;
}

/** The ranges count from the starts of their sections. */
export function writeNames<Code>(
  ranges: ReadonlyMap<Code, readonly NameRange[]>,
): DebugSection<Code> {
  const table = new DebugSection<Code>(sectionName);
  for (const [code, list] of ranges) {
    table.withLength(() => {
      table.byte(version);
      table.pointer(8, code);
      for (const { start, end, name, register, type } of list) {
        table.uleb128(start);
        table.uleb128(end - start);
        table.string(name);
        table.string(register);
        table.string(type);
      }
    });
  }
  return table;
}

/** By offset in a section of the file. Where the table is damaged, it gives what comes before. */
export function readNames(
  file: ElfFile,
): (NameRange & { readonly section: Section })[] {
  const ranges: (NameRange & { section: Section })[] = [];
  try {
    for (const table of file.sections.filter(
      ({ name }) => name === sectionName,
    )) {
      const pointers = new Pointers(file, table);
      for (const cursor = new Cursor(table.bytes); cursor.remaining > 0; ) {
        const unit = cursor.take(cursor.integer(4));
        if (unit.integer(1) !== version) continue;

        const { section, offset } = pointers.code(unit.take(8));
        while (section && unit.remaining > 0) {
          const start = offset + unit.uleb128();
          const end = start + unit.uleb128();
          ranges.push({
            section,
            start,
            end,
            name: unit.string(),
            register: unit.string(),
            type: unit.string(),
          });
        }
      }
    }
  } catch (error) {
    if (!(error instanceof FormatError)) throw error;
  }
  return ranges;
}
