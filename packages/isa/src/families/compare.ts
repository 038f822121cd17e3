/** Comparisons into a register or into the block's condition, selection, and branches in a body. */
import type { Dialect } from "../dialects.ts";
import { type Form, type Format, family } from "../encoding/form.ts";
import type { ExpressionLike } from "../meaning/expressions.ts";
import * as op from "../meaning/expressions.ts";
import { immediate, label } from "../operands/numbers.ts";
import {
  left,
  modifiedRight,
  result,
  right,
  third,
} from "../operands/scalar.ts";
import { binaryFamily, type Operation } from "./arithmetic.ts";
import {
  immediateBits,
  longImmediatePrefix,
  threeRegisterBits,
} from "./formats.ts";

// biome-ignore format: a table
export const signedTests: readonly Operation[] = [
  ["eq",  0b000, "Test for equal",            op.eq],
  ["ne",  0b001, "Test for not equal",        op.ne],
  ["lt",  0b100, "Test for less",             op.ltS],
  ["ge",  0b101, "Test for greater or equal", op.geS],
];

// biome-ignore format: a table
export const unsignedTests: readonly Operation[] = [
  ["ltu", 0b110, "Test for less, unsigned",             op.ltU],
  ["geu", 0b111, "Test for greater or equal, unsigned", op.geU],
];

// biome-ignore format: a table
export const bitTests: readonly Operation[] = [
  ["and", 0b010, "Test for a bit set in both",   (l, r) => op.ne(op.and(l, r), 0)],
  ["or",  0b011, "Test for a bit set in either", (l, r) => op.ne(op.or(l, r), 0)],
];

export function compareForms(dialect: Dialect): Form[] {
  return [
    ...registerTests(dialect),
    ...immediateTests(),
    ...selection(dialect),
    ...bodyBranches(),
  ];
}

function conditions(
  pattern: string,
  format: Format<[ExpressionLike, ExpressionLike]>,
  tests: readonly Operation[],
): Form[] {
  return family(
    { ...format, role: "setCondition" },
    tests.map(([name, funct, summary, test]) => [
      pattern.replace("%", name),
      { funct },
      `${summary}, and branch at commit if so`,
      (l, r) => op.setCondition(test(l, r)),
    ]),
  );
}

function registerTests(dialect: Dialect): Form[] {
  const bits = "00000 SrcRType:2 SrcR:5 SrcL:5 funct:3 RegDst:5 opcode:7";
  const groups = [
    [modifiedRight(dialect, ["sw", "uw"]), [...signedTests, ...unsignedTests]],
    [modifiedRight(dialect, ["sw", "uw", "not"]), bitTests],
  ] as const;

  // biome-ignore format: a table
  return groups.flatMap(([second, tests]) => [
    ...binaryFamily("cmp.%", { bits, fixed: { opcode: 0b1000101 },            operands: [left, second, result] }, tests),
    ...conditions("setc.%",  { bits, fixed: { opcode: 0b1100101, RegDst: 0 }, operands: [left, second] }, tests),
  ]);
}

function immediateTests(): Form[] {
  const conditionBits = "imm[11:0] SrcL:5 funct:3 shamt:5 1110101";
  const fixed = { opcode: 0b1010101 };
  const groups = [
    ["signed", [...signedTests, ...bitTests]],
    ["unsigned", unsignedTests],
  ] as const;

  return groups.flatMap(([range, tests]) => {
    const compare = [left, immediate("imm", range), result] as const;
    const shifted = immediate("imm", range, { shiftField: "shamt" });
    const condition = [left, shifted] as const;

    // biome-ignore format: a table
    return [
      ...binaryFamily("cmp.%i",    { bits: immediateBits, fixed, operands: compare }, tests),
      ...binaryFamily("hl.cmp.%i", { bits: `${immediateBits} | ${longImmediatePrefix}`, fixed, operands: compare }, tests),
      ...conditions("setc.%i",     { bits: conditionBits, operands: condition }, tests),
      ...conditions("hl.setc.%i",  { bits: `${conditionBits} | ${longImmediatePrefix}`, operands: condition }, tests),
    ];
  });
}

function selection(dialect: Dialect): Form[] {
  // biome-ignore format: a table
  return family({
    bits: threeRegisterBits,
    operands: [third, left, modifiedRight(dialect, ["neg"]), result],
  }, [
    ["csel", { opcode: 0b1110111, funct: 0 }, "Select by a condition", (p, l, r, to) =>
      to(dialect.cselWhenTrue === "left" ? op.select(p, l, r) : op.select(p, r, l))],
  ]);
}

function bodyBranches(): Form[] {
  const bits = "offset[6:0] SrcR:5 SrcL:5 funct:3 offset[11:7] 0100111";
  const mask = op.read({ file: "mask" });

  // biome-ignore format: tables
  return [
    ...family({ class: "branch", bits, operands: [left, right, label("branch")] }, [
      ["b.eq",  { funct: 0b000 }, "Branch if equal",                      (l, r, to) => op.branch(op.eq(l, r), to)],
      ["b.ne",  { funct: 0b001 }, "Branch if not equal",                  (l, r, to) => op.branch(op.ne(l, r), to)],
      ["b.lt",  { funct: 0b010 }, "Branch if less",                       (l, r, to) => op.branch(op.ltS(l, r), to)],
      ["b.ge",  { funct: 0b011 }, "Branch if greater or equal",           (l, r, to) => op.branch(op.geS(l, r), to)],
      ["b.ltu", { funct: 0b100 }, "Branch if less, unsigned",             (l, r, to) => op.branch(op.ltU(l, r), to)],
      ["b.geu", { funct: 0b101 }, "Branch if greater or equal, unsigned", (l, r, to) => op.branch(op.geU(l, r), to)],
    ]),
    ...family({ class: "branch", bits, operands: [left, immediate("offset", "signed", { unit: 2 })] }, [
      ["jr",    { funct: 0b110 }, "Jump to a register plus an offset", (l, offset) => op.branch(1, op.add(l, offset))],
    ]),
    ...family({ class: "branch", bits: "offset[16:0] funct:3 offset[21:17] 0110111", operands: [label("jump")] }, [
      ["j",     { funct: 0b000 }, "Jump",                         (to) => op.branch(1, to)],
      ["b.z",   { funct: 0b001 }, "Branch if no lane is active",  (to) => op.branch(op.eq(mask, 0), to)],
      ["b.nz",  { funct: 0b010 }, "Branch if any lane is active", (to) => op.branch(op.ne(mask, 0), to)],
    ]),
  ];
}
