/** Adds the line table, of the compiler's `.loc` lines or with `-g` of the source itself, and the table of names. */

import {
  type DebugSection,
  type LineFile,
  type LineProgram,
  writeLines,
  writeNames,
  writeUnit,
} from "@linx/elf";
import type { Evaluator } from "../expressions/evaluator.ts";
import { anonymous } from "../expressions/symbols.ts";
import { dataFixup } from "../fixups/data.ts";
import type { Fixup, RelocationList } from "../fixups/relocations.ts";
import type { NameTable } from "../names/name-table.ts";
import { nowhere } from "../problems.ts";
import { offsetOf, type SectionBuilder } from "../sections/builder.ts";
import { defaultHeader, type SectionTable } from "../sections/table.ts";
import type { Assembly } from "../state/assembly.ts";
import { SourceLines } from "./source-lines.ts";

/** The compilation directory. It is relative, so that the output is reproducible. */
const here = ".";

/** For sections that have been laid out. */
export function addLineTable(assembly: Assembly): void {
  const { fixups, locations, options, problems, sections } = assembly;
  const { declaration } = locations;
  if (!declaration && !options.debugInfo) return;

  const isWritten = (name: string): boolean =>
    sections.all().some(({ header, size }) => header.name === name && size > 0);
  if (isWritten(".debug_line")) {
    const message =
      "`.debug_line` has contents already, so no line table can go there";
    if (declaration)
      problems.add({ code: "section", message, span: declaration });
    return;
  }

  const program = declaration ? compiledLines(assembly) : sourceLines(assembly);
  append(writeLines(program), sections, fixups);

  const unit = program.sequences.length > 0 ? writeUnit(program) : [];
  if (unit.some(({ name }) => isWritten(name))) return;
  for (const section of unit) append(section, sections, fixups);
}

/** Names have their registers only after all other fixups are applied, so this applies its own. */
export function addNameTable(
  { aliases, options, problems, sections }: Assembly,
  names: NameTable,
  evaluator: Evaluator,
  relocations: RelocationList,
): void {
  if (!options.debugInfo) return;

  const ranges = sections
    .all()
    .filter(({ header }) => header.flags.execute)
    .map((section) => [section, names.rangesIn(section, aliases)] as const)
    .filter(([, list]) => list.length > 0);
  const table = writeNames(new Map(ranges));
  const isWritten = sections
    .all()
    .some(({ header }) => header.name === table.name);
  if (ranges.length === 0 || isWritten) return;

  const fixups: Fixup[] = [];
  append(table, sections, fixups);
  for (const fixup of fixups) problems.add(fixup(evaluator, relocations));
}

function compiledLines({ locations }: Assembly): LineProgram<SectionBuilder> {
  const numbers = [...locations.files.keys()].sort((a, b) => a - b);
  const lowest = locations.files.get(numbers[0] ?? 0) as LineFile;
  const home = locations.files.get(0)?.directory || here;

  // DWARF 5 has a file 0, and no gaps. Readers start at file 1.
  const length = Math.max(1, numbers.at(-1) ?? 0) + 1;
  const files = Array.from({ length }, (_, number) => {
    const { directory, name } = locations.files.get(number) ?? lowest;
    return directory ? { directory, name } : split(name, home);
  });

  const sequences = [...locations.bySection]
    .filter(([{ header, size }]) => header.flags.execute && size > 0)
    .map(([section, all]) => ({
      section,
      size: section.size,
      rows: all.map((row) => ({ ...row, offset: offsetOf(row.place) })),
    }));
  return { directory: home, files, sequences };
}

/** Code from a macro or an included file has the line at which it is written there, after those of the calls. */
function sourceLines({
  sections,
  sources,
}: Assembly): LineProgram<SectionBuilder> {
  const lines = new SourceLines(sources);
  const sequences = sections
    .all()
    .filter(({ header }) => header.flags.execute)
    .map((section) => ({
      section,
      size: section.size,
      rows: lines.rowsOf(section),
    }))
    .filter(({ rows }) => rows.length > 0);
  const files = lines.paths().map((path) => split(path, here));
  return { directory: here, files, sequences };
}

/** readelf puts the directory before any name, even one that is an absolute path. */
function split(path: string, home: string): LineFile {
  const slash = path.lastIndexOf("/");
  return slash > 0
    ? { directory: path.slice(0, slash), name: path.slice(slash + 1) }
    : { directory: home, name: path };
}

function append(
  { name, bytes, pointers }: DebugSection<SectionBuilder>,
  sections: SectionTable,
  fixups: Fixup[],
): void {
  const section = sections.obtain(defaultHeader(name));
  const start = section.here();
  section.reserve(bytes.length);
  if (!section.hasBytes) return;
  section.buffer.set(bytes, start.offset);

  for (const { offset, size, target, addend } of pointers) {
    const home =
      typeof target === "string"
        ? sections.obtain(defaultHeader(target))
        : target;
    const symbol = anonymous(".", {
      section: home,
      offset: addend,
      fragments: 0,
    });
    const place = { ...start, offset: start.offset + offset };
    fixups.push(dataFixup(place, size, { ...nowhere, kind: "symbol", symbol }));
  }
}
