/** Writes `.debug_line`, and the compilation unit through which addr2line and debuggers find it, in DWARF 5. */
import {
  addressSize,
  contentTypes,
  extendedOpcodes,
  firstCallDiscriminator,
  forms,
  standardOpcodes,
} from "./codes.ts";
import { DebugSection } from "./debug-section.ts";

export interface LineFile {
  readonly directory: string;
  readonly name: string;
}

export type LineMark = "setBasicBlock" | "setPrologueEnd" | "setEpilogueBegin";

export interface LineRow {
  /** In its section. */
  readonly offset: number;
  readonly file: number;
  readonly line: number;
  readonly column: number;
  readonly isStatement: boolean;
  readonly marks?: readonly LineMark[];
  readonly discriminator?: number;
  /**
   * Set on a row that names the macro call which led to the next row, at the same offset. It says
   * how many calls enclose that call. Each of them is the last row that had its depth.
   */
  readonly callDepth?: number;
}

/** The rows of one code section, in order of offset. */
export interface LineSequence<Code> {
  readonly section: Code;
  readonly size: number;
  readonly rows: readonly LineRow[];
}

export interface LineProgram<Code> {
  /** That of the compilation, to which other paths are relative. */
  readonly directory: string;
  /** By number. File 0 is the main source. */
  readonly files: readonly LineFile[];
  readonly sequences: readonly LineSequence<Code>[];
}

const dwarfVersion = 5;

/** The values that GNU as and LLVM choose. */
const lineBase = -5;
const lineRange = 14;
const operandCounts = [0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1];
const firstSpecialOpcode = operandCounts.length + 1;

const firstRow = { offset: 0, file: 1, line: 1, column: 0, isStatement: true };

export function writeLines<Code>(
  program: LineProgram<Code>,
): DebugSection<Code> {
  const out = new DebugSection<Code>(".debug_line");
  out.withLength(() => {
    out.integer(2, dwarfVersion);
    out.byte(addressSize, 0);
    out.withLength(() => {
      // Addresses count bytes, an instruction is one operation, and rows start as statements.
      out.byte(1, 1, 1);
      out.byte(lineBase & 0xff, lineRange, firstSpecialOpcode);
      out.byte(...operandCounts);
      writeFiles(out, program);
    });
    for (const sequence of program.sequences) writeSequence(out, sequence);
  });
  return out;
}

function writeFiles<Code>(
  out: DebugSection<Code>,
  { directory: home, files }: LineProgram<Code>,
): void {
  const directories = [
    ...new Set([home, ...files.map(({ directory }) => directory)]),
  ];
  const indices = new Map(directories.map((path, index) => [path, index]));

  out.byte(1, contentTypes.path, forms.string);
  out.uleb128(directories.length);
  for (const directory of directories) out.string(directory);

  out.byte(2, contentTypes.path, forms.string);
  out.byte(contentTypes.directoryIndex, forms.udata);
  out.uleb128(files.length);
  for (const { name, directory } of files) {
    out.string(name);
    out.uleb128(indices.get(directory) ?? 0);
  }
}

function writeSequence<Code>(
  out: DebugSection<Code>,
  { section, size, rows }: LineSequence<Code>,
): void {
  const { extended, advancePc } = standardOpcodes;
  out.byte(extended, 1 + addressSize, extendedOpcodes.setAddress);
  out.pointer(addressSize, section);

  let last: LineRow = firstRow;
  for (const row of rows) {
    writeRegisters(out, row, last);
    writeStep(out, row.offset - last.offset, row.line - last.line);
    last = row;
  }

  out.byte(advancePc);
  out.uleb128(size - last.offset);
  out.byte(extended, 1, extendedOpcodes.endSequence);
}

function writeRegisters(out: DebugSection, row: LineRow, last: LineRow): void {
  if (row.file !== last.file) {
    out.byte(standardOpcodes.setFile);
    out.uleb128(row.file);
  }
  if (row.column !== last.column) {
    out.byte(standardOpcodes.setColumn);
    out.uleb128(row.column);
  }
  const { callDepth } = row;
  const discriminator =
    callDepth === undefined
      ? row.discriminator
      : firstCallDiscriminator + callDepth;
  if (discriminator) {
    const operands = new DebugSection(out.name);
    operands.byte(extendedOpcodes.setDiscriminator);
    operands.uleb128(discriminator);
    out.byte(
      standardOpcodes.extended,
      operands.bytes.length,
      ...operands.bytes,
    );
  }
  if (row.isStatement !== last.isStatement)
    out.byte(standardOpcodes.negateStatement);
  for (const mark of row.marks ?? []) out.byte(standardOpcodes[mark]);
}

/** A special opcode moves both address and line a little, and emits a row. */
function writeStep(out: DebugSection, bytes: number, lines: number): void {
  const isNear = lines >= lineBase && lines < lineBase + lineRange;
  if (!isNear) {
    out.byte(standardOpcodes.advanceLine);
    out.sleb128(lines);
  }

  const inPlace = firstSpecialOpcode + (isNear ? lines : 0) - lineBase;
  const moved = inPlace + lineRange * bytes;
  if (moved > 0xff) {
    out.byte(standardOpcodes.advancePc);
    out.uleb128(bytes);
  }
  out.byte(moved > 0xff ? inPlace : moved);
}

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
