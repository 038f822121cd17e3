/** Integer lane instructions. A source is extended by its type, so one opcode serves both signs. */
import type { Dialect } from "../../dialects.ts";
import type { Form, Instruction, Operand } from "../../encoding/form.ts";
import type { Binary, ExpressionLike } from "../../meaning/expressions.ts";
import * as op from "../../meaning/expressions.ts";
import {
  integerSource,
  integerTypeOf,
  laneResult,
  modifiedSource,
  readInteger,
  testResult,
  unmaskedResult,
} from "../../operands/lanes.ts";
import { immediate } from "../../operands/numbers.ts";
import { shamt } from "../../operands/scalar.ts";
import { logic, type Operation, shifts, sums } from "../arithmetic.ts";
import { bitTests, signedTests, unsignedTests } from "../compare.ts";
import { compareOpcode } from "../float.ts";
import {
  immediateBits,
  modifiedBits,
  registerBits,
  threeRegisterBits,
} from "../formats.ts";
import { divideOpcode, multiplyOpcode } from "../multiply.ts";
import {
  laneBits,
  laneFamily,
  onePrefix,
  threePrefix,
  twoPrefix,
} from "./family.ts";
import { saturatedSum } from "./saturation.ts";

export const left = integerSource("SrcL");
export const right = integerSource("SrcR");
export const third = integerSource("SrcD");

const isSigned = (instruction: Instruction, field: string): boolean =>
  integerTypeOf(instruction, field).signed;

/** Picks the signed operation if either source is signed. */
const bySign: Operand<(signed: Binary, unsigned: Binary) => Binary> = {
  value: (instruction) => (signed, unsigned) =>
    isSigned(instruction, "SrcL") || isSigned(instruction, "SrcR")
      ? signed
      : unsigned,
};

function sameSign(instruction: Instruction): string | undefined {
  return isSigned(instruction, "SrcL") === isSigned(instruction, "SrcR")
    ? undefined
    : "the sources of a division must be both signed or both unsigned";
}

const twoBits = laneBits(registerBits, twoPrefix);
const threeBits = laneBits(threeRegisterBits, threePrefix);

export function integerLaneForms(dialect: Dialect): Form[] {
  return [
    ...binaryForms(dialect),
    ...multiplyForms(dialect),
    ...movingForms(dialect),
  ];
}

function binaryForms(dialect: Dialect): Form[] {
  const modified = laneBits(modifiedBits, twoPrefix);
  const withImmediate = laneBits(immediateBits, onePrefix);
  const withShift = laneBits(
    "000000 shamt:6 SrcL:5 funct:3 RegDst:5 opcode:7",
    onePrefix,
  );
  const signed = immediate("imm", "signed");
  const unsigned = immediate("imm");

  const [srl, otherShifts] = [shifts.slice(0, 1), shifts.slice(1)];
  const srlLeft =
    dialect.laneSrlExtension === "zero"
      ? { ...left, ...readInteger("SrcL", false) }
      : left;

  type Source = Operand<ExpressionLike>;
  type Line = [string, string, number, Source, Source, readonly Operation[]];
  // biome-ignore format: a table
  const table: Line[] = [
    ["%",      modified,      0b0000101, left,    modifiedSource("not", shamt), logic],
    ["%",      twoBits,       0b0000101, srlLeft, right,                        srl],
    ["%",      twoBits,       0b0000101, left,    right,                        otherShifts],
    ["%i",     withImmediate, 0b0010101, left,    unsigned,                     sums],
    ["%i",     withImmediate, 0b0010101, left,    signed,                       logic],
    ["%i",     withShift,     0b0010101, srlLeft, shamt,                        srl],
    ["%i",     withShift,     0b0010101, left,    shamt,                        otherShifts],
    ["cmp.%",  twoBits,       0b1000101, left,    right,                        [...signedTests, ...bitTests]],
    ["cmp.%",  twoBits,       0b1000101, left,    right,                        unsignedTests],
    ["cmp.%i", withImmediate, 0b1010101, left,    signed,                       [...signedTests, ...bitTests]],
    ["cmp.%i", withImmediate, 0b1010101, left,    unsigned,                     unsignedTests],
  ];

  // biome-ignore format: tables
  return [
    ...laneFamily(dialect, {
      bits: modified,
      fixed: { opcode: 0b0000101 },
      options: ["sat", "vlen"],
      operands: [left, modifiedSource("neg", shamt), laneResult, saturatedSum],
    }, sums.map(([name, funct, summary, compute]) =>
      [name, { funct }, summary, (l, r, to, saturated) => to(saturated?.(name === "sub") ?? compute(l, r))],
    )),
    ...table.flatMap(([pattern, bits, opcode, first, second, operations]) => laneFamily(dialect, {
      bits,
      fixed: { opcode },
      options: ["vlen"],
      operands: [first, second, pattern.startsWith("cmp") ? testResult : laneResult],
    }, operations.map(([name, funct, summary, compute]) =>
      [pattern.replace("%", name), { funct }, summary, (l, r, to) => to(compute(l, r))],
    ))),
  ];
}

function multiplyForms(dialect: Dialect): Form[] {
  const options = ["vlen"] as const;
  const two = {
    bits: twoBits,
    options,
    operands: [left, right, laneResult, bySign],
  } as const;

  // biome-ignore format: tables
  return [
    ...laneFamily(dialect, two, [
      ["mul", { opcode: multiplyOpcode, funct: 0b000 },        "Multiply", (l, r, to) => to(op.mul(l, r))],
      ["max", { opcode: compareOpcode, funct: 0b000, sat: 1 }, "Maximum",  (l, r, to, pick) => to(pick(op.maxS, op.maxU)(l, r))],
      ["min", { opcode: compareOpcode, funct: 0b001, sat: 1 }, "Minimum",  (l, r, to, pick) => to(pick(op.minS, op.minU)(l, r))],
    ]),
    ...laneFamily(dialect, { ...two, checks: [sameSign] }, [
      ["div", { opcode: divideOpcode, funct: 0b000 }, "Quotient",  (l, r, to, pick) => to(pick(op.divS, op.divU)(l, r))],
      ["rem", { opcode: divideOpcode, funct: 0b100 }, "Remainder", (l, r, to, pick) => to(pick(op.remS, op.remU)(l, r))],
    ]),
    ...laneFamily(dialect, { bits: threeBits, options, operands: [left, right, third, laneResult] }, [
      ["madd", { opcode: multiplyOpcode, funct: 0b110, SrcRType: 0 }, "Multiply and add", (l, r, d, to) => to(op.add(op.mul(l, r), d))],
    ]),
  ];
}

function movingForms(dialect: Dialect): Form[] {
  const negated = modifiedSource("neg");
  const one = laneBits(immediateBits, onePrefix);
  const laneNumber = op.read({ file: "laneNumber" });

  // biome-ignore format: tables
  return [
    ...laneFamily(dialect, { bits: threeBits, operands: [third, left, negated, laneResult] }, [
      ["csel", { opcode: 0b1110111, funct: 0b000 }, "Select by a condition", (p, l, r, to) => to(op.select(p, l, r))],
    ]),
    ...laneFamily(dialect, { bits: threeBits, lanesOnly: true, operands: [third, left, negated, unmaskedResult] }, [
      ["psel", { opcode: 0b1110111, funct: 0b001 }, "Select by each lane's bit of a mask",
        (mask, l, r, to) => to(op.select(op.and(op.shrU(mask, laneNumber), 1), l, r))],
    ]),
    ...(dialect.encoding.hasLaneMove ? laneFamily(dialect, { bits: one, lanesOnly: true, operands: [left, unmaskedResult] }, [
      ["mov", { opcode: 0b0111101, funct: 0, imm: 0 }, "Copy every lane, active or not", (l, to) => to(l)],
    ]) : []),
  ];
}
