/** Multiplication and division. The 48-bit forms give both halves of the result. */

import { type Form, family } from "../encoding/form.ts";
import * as op from "../meaning/expressions.ts";
import { immediate } from "../operands/numbers.ts";
import {
  left,
  result,
  right,
  secondResult,
  third,
} from "../operands/scalar.ts";
import { binaryFamily, type Operation } from "./arithmetic.ts";
import {
  registerBits,
  secondResultPrefix,
  threeRegisterBits,
} from "./formats.ts";

export const multiplyOpcode = 0b1000111;
export const divideOpcode = 0b1010111;

// biome-ignore format: a table
const products: readonly Operation[] = [
  ["mul",   0b000, "Multiply",                         op.mul],
  ["mulu",  0b001, "Multiply unsigned",                op.mul],
  ["mulw",  0b010, "Multiply words",                   (l, r) => op.sext(op.mul(l, r))],
  ["muluw", 0b011, "Multiply words, and zero-extend",  (l, r) => op.zext(op.mul(l, r))],
];

/** The top bit of `funct` turns a quotient into its remainder. */
// biome-ignore format: a table
const divisions: readonly Operation[] = [
  ["div",   0b000, "Quotient",                    op.divS],
  ["divu",  0b001, "Unsigned quotient",           op.divU],
  ["divw",  0b010, "Quotient of words",           (l, r) => op.sext(op.divS(op.sext(l), op.sext(r)))],
  ["divuw", 0b011, "Unsigned quotient of words",  (l, r) => op.sext(op.divU(op.zext(l), op.zext(r)))],
  ["rem",   0b100, "Remainder",                   op.remS],
  ["remu",  0b101, "Unsigned remainder",          op.remU],
  ["remw",  0b110, "Remainder of words",          (l, r) => op.sext(op.remS(op.sext(l), op.sext(r)))],
  ["remuw", 0b111, "Unsigned remainder of words", (l, r) => op.sext(op.remU(op.zext(l), op.zext(r)))],
];

export function multiplyForms(): Form[] {
  return [...singleResults(), ...doubleResults(), ...byImmediate()];
}

function singleResults(): Form[] {
  const format = {
    bits: registerBits,
    operands: [left, right, result],
  } as const;

  // biome-ignore format: tables
  return [
    ...binaryFamily("%", { ...format, fixed: { opcode: multiplyOpcode } }, products),
    ...binaryFamily("%", { ...format, fixed: { opcode: divideOpcode } }, divisions),
    ...family({
      bits: threeRegisterBits,
      fixed: { opcode: multiplyOpcode, SrcRType: 0 },
      operands: [left, right, third, result],
    }, [
      ["madd",  { funct: 0b110 }, "Multiply and add",       (l, r, d, to) => to(op.add(op.mul(l, r), d))],
      ["maddw", { funct: 0b111 }, "Multiply and add words", (l, r, d, to) => to(op.sext(op.add(op.mul(l, r), d)))],
    ]),
  ];
}

function doubleResults(): Form[] {
  const format = {
    bits: `${registerBits} | ${secondResultPrefix}`,
    operands: [left, right, result, secondResult],
  } as const;

  // biome-ignore format: tables
  return [
    ...family({ ...format, fixed: { opcode: multiplyOpcode } }, [
      ["hl.mul",  { funct: 0b000 }, "Multiply to 128 bits",          (l, r, low, high) => [low(op.mul(l, r)), high(op.mulHighS(l, r))]],
      ["hl.mulu", { funct: 0b001 }, "Multiply unsigned to 128 bits", (l, r, low, high) => [low(op.mul(l, r)), high(op.mulHighU(l, r))]],
    ]),
    ...family(
      { ...format, fixed: { opcode: divideOpcode } },
      divisions.map(([name, funct, summary, compute]) => {
        const [, , otherSummary, other] = divisions[funct ^ 0b100] as Operation;
        return [
          `hl.${name}`, { funct }, `${summary}, and ${otherSummary.toLowerCase()}`,
          (l, r, first, second) => [first(compute(l, r)), second(other(l, r))],
        ];
      }),
    ),
    ...family({
      bits: `${threeRegisterBits} | ${secondResultPrefix}`,
      fixed: { opcode: multiplyOpcode, SrcRType: 0 },
      operands: [left, right, third, result, secondResult],
    }, [
      ["hl.madd", { funct: 0b110 }, "Multiply and add to 128 bits", (l, r, d, low, high) => {
        const sum = op.add(op.mul(l, r), d);
        const carry = op.ltU(sum, d);
        return [low(sum), high(op.add(op.add(op.mulHighS(l, r), op.shrS(d, 63)), carry))];
      }],
      ["hl.maddw", { funct: 0b111 }, "Multiply and add words to two words", (l, r, d, low, high) => {
        const sum = op.add(op.mul(op.sext(l), op.sext(r)), op.sext(d));
        return [low(op.sext(sum)), high(op.shrS(sum, 32))];
      }],
    ]),
  ];
}

function byImmediate(): Form[] {
  // biome-ignore format: a table
  return family({
    bits: "imm[6:0] SrcR:5 SrcL:5 funct:3 RegDst:5 1001101 | imm[18:7] 1110",
    operands: [left, right, immediate("imm"), result],
  }, [
    ["hl.miadd", { funct: 0b000 }, "Add a multiple",      (l, r, n, to) => to(op.add(l, op.mul(r, n)))],
    ["hl.misub", { funct: 0b001 }, "Subtract a multiple", (l, r, n, to) => to(op.sub(l, op.mul(r, n)))],
  ]);
}
