/** Integer lane instructions. A source is extended by its type, so one opcode serves both signs. */
import type { Dialect } from "../../dialects.ts";
import {
  add,
  and,
  type Binary,
  divS,
  divU,
  intrinsic,
  maxS,
  maxU,
  minS,
  minU,
  mul,
  read,
  remS,
  remU,
  select,
  shrU,
  type Value,
} from "../../expressions.ts";
import type { Form, Operand } from "../../form.ts";
import {
  integerSource,
  integerTypeOf,
  laneResult,
  modifiedSource,
  testResult,
  unmaskedResult,
} from "../../operands/lanes.ts";
import {
  fieldLength,
  fieldStart,
  groupBits,
  immediate,
  unitBits,
} from "../../operands/numbers.ts";
import { shamt } from "../../operands/scalar.ts";
import { logic, type Operation, shifts, sums } from "../arithmetic.ts";
import { bitFieldRows, reverseRow } from "../bit-fields.ts";
import { bitTests, signedTests, unsignedTests } from "../compare.ts";
import { compareOpcode } from "../float.ts";
import {
  bitFieldBits,
  immediateBits,
  modifiedBits,
  registerBits,
  threeRegisterBits,
} from "../formats.ts";
import { divideOpcode, multiplyOpcode } from "../multiply.ts";
import {
  type LaneFormat,
  laneBits,
  laneFamily,
  onePrefix,
  threePrefix,
  twoPrefix,
} from "./family.ts";

export const left = integerSource("SrcL");
export const right = integerSource("SrcR");
export const third = integerSource("SrcD");

/** Picks the signed or the unsigned operation, by the type of a source. */
export function bySign(
  field: string,
): Operand<(signed: Binary, unsigned: Binary) => Binary> {
  return {
    value: (instruction) => (signed, unsigned) =>
      integerTypeOf(instruction, field).signed ? signed : unsigned,
  };
}

const twoBits = laneBits(registerBits, twoPrefix);
const threeBits = laneBits(threeRegisterBits, threePrefix);

export function integerLaneForms(dialect: Dialect): Form[] {
  return [
    ...binaryForms(dialect),
    ...multiplyForms(dialect),
    ...movingForms(dialect),
    ...shuffleForms(dialect),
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
  const bitFields = laneBits(bitFieldBits, onePrefix);

  type Line = [
    string,
    string,
    number,
    Operand<Value>,
    readonly Operation[],
    LaneFormat<[]>["options"],
  ];
  // biome-ignore format: a table
  const table: Line[] = [
    ["%",      modified,      0b0000101, modifiedSource("neg", shamt), sums,                          ["sat", "vlen"]],
    ["%",      modified,      0b0000101, modifiedSource("not", shamt), logic,                         ["vlen"]],
    ["%",      twoBits,       0b0000101, right,                        shifts,                        ["vlen"]],
    ["%i",     withImmediate, 0b0010101, unsigned,                     sums,                          ["vlen"]],
    ["%i",     withImmediate, 0b0010101, signed,                       logic,                         ["vlen"]],
    ["%i",     withShift,     0b0010101, shamt,                        shifts,                        ["vlen"]],
    ["cmp.%",  twoBits,       0b1000101, right,                        [...signedTests, ...bitTests], ["vlen"]],
    ["cmp.%",  twoBits,       0b1000101, right,                        unsignedTests,                 ["vlen"]],
    ["cmp.%i", withImmediate, 0b1010101, signed,                       [...signedTests, ...bitTests], ["vlen"]],
    ["cmp.%i", withImmediate, 0b1010101, unsigned,                     unsignedTests,                 ["vlen"]],
  ];

  // biome-ignore format: tables
  return [
    ...table.flatMap(([pattern, bits, opcode, second, operations, options]) => laneFamily(dialect, {
      bits,
      fixed: { opcode },
      options,
      operands: [left, second, pattern.startsWith("cmp") ? testResult : laneResult],
    }, operations.map(([name, funct, summary, compute]) =>
      [pattern.replace("%", name), { funct }, summary, (l, r, to) => to(compute(l, r))],
    ))),
    ...laneFamily(dialect, { bits: bitFields, operands: [left, fieldStart, fieldLength, laneResult] }, bitFieldRows),
    ...laneFamily(dialect, { bits: bitFields, operands: [left, groupBits, unitBits, laneResult] }, [reverseRow]),
  ];
}

function multiplyForms(dialect: Dialect): Form[] {
  const options = ["vlen"] as const;

  // biome-ignore format: tables
  return [
    ...laneFamily(dialect, { bits: twoBits, options, operands: [left, right, laneResult, bySign("SrcL")] }, [
      ["mul", { opcode: multiplyOpcode, funct: 0b000 },        "Multiply",  (l, r, to) => to(mul(l, r))],
      ["div", { opcode: divideOpcode, funct: 0b000 },          "Quotient",  (l, r, to, pick) => to(pick(divS, divU)(l, r))],
      ["rem", { opcode: divideOpcode, funct: 0b100 },          "Remainder", (l, r, to, pick) => to(pick(remS, remU)(l, r))],
      ["max", { opcode: compareOpcode, funct: 0b000, sat: 1 }, "Maximum",   (l, r, to, pick) => to(pick(maxS, maxU)(l, r))],
      ["min", { opcode: compareOpcode, funct: 0b001, sat: 1 }, "Minimum",   (l, r, to, pick) => to(pick(minS, minU)(l, r))],
    ]),
    ...laneFamily(dialect, { bits: threeBits, options, operands: [left, right, third, laneResult] }, [
      ["madd", { opcode: multiplyOpcode, funct: 0b110, SrcRType: 0 }, "Multiply and add", (l, r, d, to) => to(add(mul(l, r), d))],
    ]),
  ];
}

function movingForms(dialect: Dialect): Form[] {
  const negated = modifiedSource("neg");
  const one = laneBits(immediateBits, onePrefix);
  const laneNumber = read({ file: "laneNumber" });

  // biome-ignore format: tables
  return [
    ...laneFamily(dialect, { bits: threeBits, operands: [third, left, negated, laneResult] }, [
      ["csel", { opcode: 0b1110111, funct: 0b000 }, "Select by a condition", (p, l, r, to) => to(select(p, l, r))],
    ]),
    ...laneFamily(dialect, { bits: threeBits, lanesOnly: true, operands: [third, left, negated, unmaskedResult] }, [
      ["psel", { opcode: 0b1110111, funct: 0b001 }, "Select by each lane's bit of a mask",
        (mask, l, r, to) => to(select(and(shrU(mask, laneNumber), 1), l, r))],
    ]),
    ...(dialect.figures === "manual" ? laneFamily(dialect, { bits: one, lanesOnly: true, operands: [left, unmaskedResult] }, [
      ["mov", { opcode: 0b0111101, funct: 0, imm: 0 }, "Copy every lane, active or not", (l, to) => to(l)],
    ]) : []),
    ...laneFamily(dialect, { bits: twoBits, operands: [left, right, laneResult] }, [
      ["qpush", { opcode: 0b1111101, funct: 0b001 }, "Push onto a hardware queue", (queue, r, to) => to(intrinsic("queuePush", queue, r))],
    ]),
    ...laneFamily(dialect, { bits: one, operands: [left, laneResult] }, [
      ["qpop", { opcode: 0b1111101, funct: 0b010, imm: 0 }, "Pop from a hardware queue", (queue, to) => to(intrinsic("queuePop", queue))],
    ]),
  ];
}

function shuffleForms(dialect: Dialect): Form[] {
  const ways = [
    [
      "shfl",
      laneBits(threeRegisterBits, threePrefix),
      { opcode: 0b0011101, SrcRType: 0 },
      0b000,
      third,
    ],
    [
      "shfli",
      laneBits(
        "imm[6:0] SrcR:5 SrcL:5 funct:3 RegDst:5 opcode:7",
        "imm[13:7] SrcR:5 SrcL:5 000 RegDst:5",
      ),
      { opcode: 0b0101101 },
      0b100,
      immediate("imm"),
    ],
  ] as const;

  return ways.flatMap(([stem, bits, fixed, first, amount]) => {
    const format = { bits, fixed, lanesOnly: true };
    const by: Operand<Value> = amount;

    // biome-ignore format: tables
    return [
      ...laneFamily(dialect, { ...format, operands: [left, right, by, unmaskedResult] }, [
        [`${stem}.up`,   { funct: first },     "Read a lower lane of the segment",  (l, size, n, to) => to(intrinsic("shuffle", 0, l, size, n))],
        [`${stem}.down`, { funct: first + 1 }, "Read a higher lane of the segment", (l, size, n, to) => to(intrinsic("shuffle", 1, l, size, n))],
        [`${stem}.idx`,  { funct: first + 3 }, "Read one lane of the segment",      (l, size, n, to) => to(intrinsic("shuffle", 3, l, size, n))],
      ]),
      ...laneFamily(dialect, { ...format, operands: [left, by, laneResult] }, [
        [`${stem}.bfly`, { funct: first + 2, SrcR: 0 }, "Read the lane whose number differs in some bits", (l, n, to) => to(intrinsic("shuffle", 2, l, 0, n))],
      ]),
    ];
  });
}
