/** The one compilation unit through which addr2line and debuggers find a line table. */
import { addressSize, forms } from "./codes.ts";
import { DebugSection } from "./debug-section.ts";
import { dwarfVersion, type LineProgram } from "./write-lines.ts";

const unitType = 1;
const unitTag = 0x11;
const abbreviationCode = 1;
const assemblyLanguage = 0x8001;
const rangeEntries = { end: 0, startAndLength: 7 };

// biome-ignore format: a table
const attributes = [
  [0x10, forms.sectionOffset], // DW_AT_stmt_list
  [0x55, forms.sectionOffset], // DW_AT_ranges
  [0x03, forms.string],        // DW_AT_name
  [0x13, forms.data2],         // DW_AT_language
];

/** The sections that go with the `.debug_line` of the same program. */
export function writeUnit<Code>({
  files,
  sequences,
}: LineProgram<Code>): DebugSection<Code>[] {
  const abbreviations = new DebugSection<Code>(".debug_abbrev");
  // It has no children. Zeros end its attributes, and then the table.
  abbreviations.byte(abbreviationCode, unitTag, 0);
  abbreviations.byte(...attributes.flat(), 0, 0, 0);

  const ranges = new DebugSection<Code>(".debug_rnglists");
  let listOffset = 0;
  ranges.withLength(() => {
    ranges.integer(2, dwarfVersion);
    ranges.byte(addressSize, 0);
    ranges.integer(4, 0);

    listOffset = ranges.bytes.length;
    for (const { section, size } of sequences) {
      ranges.byte(rangeEntries.startAndLength);
      ranges.pointer(addressSize, section);
      ranges.uleb128(size);
    }
    ranges.byte(rangeEntries.end);
  });

  const info = new DebugSection<Code>(".debug_info");
  info.withLength(() => {
    info.integer(2, dwarfVersion);
    info.byte(unitType, addressSize);
    info.pointer(4, abbreviations.name);

    info.byte(abbreviationCode);
    info.pointer(4, ".debug_line");
    info.pointer(4, ranges.name, listOffset);
    info.string(files[0]?.name ?? "");
    info.integer(2, assemblyLanguage);
  });
  return [info, abbreviations, ranges];
}
