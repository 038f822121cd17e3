/**
 * Reads `.debug_line` by running DWARF's line-number state machine. Each unit is a program that
 * updates an address, a file and a line, and emits them as rows. A row holds up to the next one's
 * address: rows (0, line 3) and (8, line 4) put bytes 0 to 7 on line 3.
 */

import { FormatError } from "../format/errors.ts";
import type { ElfFile, Section } from "../model.ts";
import {
  extendedOpcodes,
  firstCallDiscriminator,
  standardOpcodes,
} from "./codes.ts";
import { Cursor } from "./cursor.ts";
import { type LineHeader, readLineHeader } from "./line-header.ts";
import { Pointers } from "./pointers.ts";

/** A macro call, repetition or include. */
export interface LineCall {
  readonly file: string;
  readonly line: number;
  readonly caller?: LineCall;
}

/** Bytes of a code section that come from one place in the source. */
export interface LineRange {
  readonly section: Section;
  /** Offsets in the section, end exclusive. */
  readonly start: number;
  readonly end: number;
  readonly file: string;
  readonly line: number;
  /** Whether it is a good place for a breakpoint. */
  readonly isStatement: boolean;
  readonly caller?: LineCall;
}

export interface Lines {
  /** Those of the units before any damage. */
  readonly ranges: readonly LineRange[];
  /** Why the rest cannot be read. */
  readonly damage?: string;
}

interface Registers {
  /** Absent for code that the linker left out. */
  section?: Section;
  offset: number;
  file: number;
  line: number;
  isStatement: boolean;
  discriminator: number;
}

/** A unit's length is this when the real one follows in 64 bits. */
const longFormat = 0xffff_ffff;

export function readLines(file: ElfFile): Lines {
  const ranges: LineRange[] = [];
  const tables = file.sections.filter(({ name }) => name === ".debug_line");
  try {
    for (const table of tables) {
      const pointers = new Pointers(file, table);
      const cursor = new Cursor(table.bytes);
      while (cursor.remaining > 0)
        for (const range of readUnit(cursor, pointers)) ranges.push(range);
    }
    return { ranges };
  } catch (error) {
    if (error instanceof FormatError) return { ranges, damage: error.message };
    throw error;
  }
}

function readUnit(table: Cursor, pointers: Pointers): LineRange[] {
  const length = table.integer(4);
  if (length === longFormat)
    throw new FormatError("64-bit DWARF is not supported");

  const unit = table.take(length);
  const header = readLineHeader(unit, pointers.string);
  const ranges: LineRange[] = [];
  while (unit.remaining > 0) {
    const rows = readSequence(unit, header, pointers);
    // By depth. `caller` is that of the next row.
    const calls: LineCall[] = [];
    let caller: LineCall | undefined;
    for (const [index, row] of rows.entries()) {
      const range = rangeOf(row, rows[index + 1], header);
      if (range) ranges.push(caller ? { ...range, caller } : range);

      const depth = row.discriminator - firstCallDiscriminator;
      caller =
        depth >= 0 && depth <= calls.length
          ? {
              file: pathOf(row, header),
              line: row.line,
              caller: calls[depth - 1],
            }
          : undefined;
      if (caller) calls[depth] = caller;
    }
  }
  return ranges;
}

/** Line 0 is for code that comes from no line. */
function rangeOf(
  row: Registers,
  next: Registers | undefined,
  header: LineHeader,
): LineRange | undefined {
  const { section, offset: start, line, isStatement } = row;
  if (!section || next?.section !== section) return undefined;

  const file = pathOf(row, header);
  const end = Math.min(next.offset, section.size);
  return start >= 0 && start < end && line > 0
    ? { section, start, end, file, line, isStatement }
    : undefined;
}

function pathOf({ file }: Registers, { paths }: LineHeader): string {
  const path = paths[file];
  if (path === undefined) throw new FormatError(`it has no file ${file}`);
  return path;
}

/** The last row only marks the end of the one before it. */
function readSequence(
  program: Cursor,
  header: LineHeader,
  pointers: Pointers,
): Registers[] {
  const { addressUnit, lineBase, lineRange, operandCounts } = header;
  const { isStatement } = header;
  const state: Registers = {
    offset: 0,
    file: 1,
    line: 1,
    isStatement,
    discriminator: 0,
  };
  const rows: Registers[] = [];
  const addRow = (): void => {
    rows.push({ ...state });
    state.discriminator = 0;
  };
  const stepOf = (opcode: number): number =>
    addressUnit * Math.floor((opcode - operandCounts.length) / lineRange);

  for (;;) {
    const opcode = program.integer(1);
    if (opcode >= operandCounts.length) {
      state.offset += stepOf(opcode);
      state.line += lineBase + ((opcode - operandCounts.length) % lineRange);
      addRow();
      continue;
    }

    switch (opcode) {
      case standardOpcodes.extended: {
        const operands = program.take(program.uleb128());
        const extended = operands.integer(1);
        if (extended === extendedOpcodes.endSequence) return [...rows, state];
        if (extended === extendedOpcodes.setAddress)
          Object.assign(state, pointers.code(operands));
        if (extended === extendedOpcodes.setDiscriminator)
          state.discriminator = operands.uleb128();
        break;
      }
      case standardOpcodes.copy:
        addRow();
        break;
      case standardOpcodes.advancePc:
        state.offset += addressUnit * program.uleb128();
        break;
      case standardOpcodes.constAddPc:
        state.offset += stepOf(255);
        break;
      case standardOpcodes.fixedAdvancePc:
        state.offset += program.integer(2);
        break;
      case standardOpcodes.advanceLine:
        state.line += program.sleb128();
        break;
      case standardOpcodes.setFile:
        state.file = program.uleb128();
        break;
      case standardOpcodes.negateStatement:
        state.isStatement = !state.isStatement;
        break;
      default:
        for (let left = operandCounts[opcode] ?? 0; left > 0; left--)
          program.uleb128();
    }
  }
}
