/** Addition, logic and shifts, on 64 bits and on the low 32. */
import type { Dialect } from "../dialects.ts";
import {
  type Form,
  type Format,
  family,
  type Operand,
} from "../encoding/form.ts";
import type { Binary, ExpressionLike } from "../meaning/expressions.ts";
import * as op from "../meaning/expressions.ts";
import { immediate } from "../operands/numbers.ts";
import {
  left,
  modifiedRight,
  result,
  right,
  shamt,
  type To,
} from "../operands/scalar.ts";
import {
  immediateBits,
  longImmediatePrefix,
  modifiedBits,
  registerBits,
} from "./formats.ts";

/** An operation, which several formats turn into an instruction each. */
export type Operation = readonly [
  name: string,
  funct: number,
  summary: string,
  compute: Binary,
];

// biome-ignore format: a table
export const sums: readonly Operation[] = [
  ["add", 0b000, "Add",      op.add],
  ["sub", 0b001, "Subtract", op.sub],
];

// biome-ignore format: a table
export const logic: readonly Operation[] = [
  ["and", 0b010, "Bitwise and",          op.and],
  ["or",  0b011, "Bitwise or",           op.or],
  ["xor", 0b100, "Bitwise exclusive or", op.xor],
];

// biome-ignore format: a table
export const shifts: readonly Operation[] = [
  ["srl", 0b101, "Shift right logically",      op.shrU],
  ["sra", 0b110, "Shift right arithmetically", op.shrS],
  ["sll", 0b111, "Shift left",                 op.shl],
];

// biome-ignore format: a table
const wordShifts: readonly Operation[] = [
  ["srl", 0b101, "Shift right logically",      (l, r) => op.shrU(op.zext(l), op.and(r, 31))],
  ["sra", 0b110, "Shift right arithmetically", (l, r) => op.shrS(op.sext(l), op.and(r, 31))],
  ["sll", 0b111, "Shift left",                 (l, r) => op.shl(l, op.and(r, 31))],
];

/** An instruction for each operation. `%` in the pattern stands for its name. */
export function binaryFamily(
  pattern: string,
  format: Format<[ExpressionLike, ExpressionLike, To]>,
  operations: readonly Operation[],
): Form[] {
  return family(
    format,
    operations.map(([name, funct, summary, compute]) => [
      pattern.replace("%", name),
      { funct },
      summary,
      (l, r, to) => to(compute(l, r)),
    ]),
  );
}

/** The same operations, with the low word of the result sign-extended. */
function onWords(operations: readonly Operation[]): Operation[] {
  return operations.map(([name, funct, summary, compute]) => [
    name,
    funct,
    `${summary}, on the low word`,
    (l, r) => op.sext(compute(l, r)),
  ]);
}

export function arithmeticForms(dialect: Dialect): Form[] {
  const negated = modifiedRight(dialect, ["sw", "uw", "neg"], shamt);
  const inverted = modifiedRight(dialect, ["sw", "uw", "not"], shamt);
  const unsigned = immediate("imm");
  const signed = immediate("imm", "signed");
  const lowPart = immediate("imm", "unsigned", {
    relocations: { "%tpcrel_lo": "lowAdd", "@got": "gotLow" },
  });

  const longBits = `${immediateBits} | ${longImmediatePrefix}`;
  const shiftBits = "000000 shamt:6 SrcL:5 funct:3 RegDst:5 opcode:7";
  const wordShiftBits = "0000000 shamt:5 SrcL:5 funct:3 RegDst:5 opcode:7";

  // biome-ignore format: a table
  const table: [string, string, number, Operand<ExpressionLike>, readonly Operation[]][] = [
    ["%",      modifiedBits,  0b0000101, negated,  sums],
    ["%",      modifiedBits,  0b0000101, inverted, logic],
    ["%",      registerBits,  0b0000101, right,    shifts],
    ["%w",     modifiedBits,  0b0100101, negated,  onWords(sums)],
    ["%w",     modifiedBits,  0b0100101, inverted, onWords(logic)],
    ["%w",     registerBits,  0b0100101, right,    onWords(wordShifts)],
    ["%i",     immediateBits, 0b0010101, lowPart,  sums.slice(0, 1)],
    ["%i",     immediateBits, 0b0010101, unsigned, sums.slice(1)],
    ["%i",     immediateBits, 0b0010101, signed,   logic],
    ["%i",     shiftBits,     0b0010101, shamt,    shifts],
    ["%iw",    immediateBits, 0b0110101, unsigned, onWords(sums)],
    ["%iw",    immediateBits, 0b0110101, signed,   onWords(logic)],
    ["%iw",    wordShiftBits, 0b0110101, shamt,    onWords(wordShifts)],
    ["hl.%i",  longBits,      0b0010101, unsigned, sums],
    ["hl.%i",  longBits,      0b0010101, signed,   logic],
    ["hl.%iw", longBits,      0b0110101, unsigned, onWords(sums)],
    ["hl.%iw", longBits,      0b0110101, signed,   onWords(logic)],
  ];

  return table.flatMap(([pattern, bits, opcode, second, operations]) =>
    binaryFamily(
      pattern,
      { bits, fixed: { opcode }, operands: [left, second, result] },
      operations,
    ),
  );
}
