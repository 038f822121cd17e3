/** Floating-point lane instructions. */
import type { Dialect } from "../../dialects.ts";
import type { Form, Instruction, Operand } from "../../encoding/form.ts";
import type { Arithmetic } from "../../meaning/expressions.ts";
import * as op from "../../meaning/expressions.ts";
import type { Rounding } from "../../meaning/meaning.ts";
import {
  floatSource,
  floatTypeOf,
  laneResult,
  testResult,
} from "../../operands/lanes.ts";
import { fieldOf } from "../../operands/numbers.ts";
import { roundings } from "../../tiles/attributes.ts";
import {
  binaryRows,
  compareOpcode,
  floatTests,
  fusedRows,
  unaryRows,
} from "../float.ts";
import { immediateBits, registerBits } from "../formats.ts";
import {
  type Check,
  holds,
  laneBits,
  laneFamily,
  onePrefix,
  twoPrefix,
} from "./family.ts";

/** The codes are those of B.DATR, except that 0 means the mode in CSTATE. */
export function roundingOf(instruction: Instruction): Rounding {
  const code = fieldOf(instruction, "rm");
  return code === 0 ? "dynamic" : (roundings[code]?.[1] as Rounding);
}

/** An instruction computes in the type of its sources. */
export const precision: Operand<Arithmetic> = {
  value: (instruction) => op.arithmetic(floatTypeOf(instruction, "SrcL")),
};

/** The same with `rm` and `sat`. Formats that lack them use the bit of `sat` as opcode. */
const withOptions: Operand<Arithmetic> = {
  value: (instruction) =>
    op.arithmetic(
      floatTypeOf(instruction, "SrcL"),
      roundingOf(instruction),
      fieldOf(instruction, "sat") === 1,
    ),
};

function sameType(field: string): Check {
  return (instruction) => {
    const first = floatTypeOf(instruction, "SrcL");
    const other = floatTypeOf(instruction, field);
    return first === other
      ? undefined
      : `the sources mix ${first} and ${other}; convert one with \`v.fcvt\``;
  };
}

export const left = floatSource("SrcL");
export const right = floatSource("SrcR");
const third = floatSource("SrcD");

export function floatLaneForms(dialect: Dialect): Form[] {
  const two = [sameType("SrcR")];
  const three = [...two, sameType("SrcD")];
  const rounded = {
    bits: laneBits(
      "SrcD:5 rm[1:0] SrcR:5 SrcL:5 funct:3 RegDst:5 opcode:7",
      "SrcD:5 rm[3:2] SrcR:5 SrcL:5 vlen:2 sat:1 RegDst:5",
    ),
    options: ["rm", "sat", "vlen"],
  } as const;
  const exact = {
    bits: laneBits(registerBits, twoPrefix),
    fixed: { opcode: compareOpcode },
    options: ["vlen"],
    checks: two,
  } as const;

  // biome-ignore format: tables
  return [
    ...laneFamily(dialect, { ...rounded, fixed: { SrcD: 0, SrcR: 0 }, operands: [withOptions, left, laneResult] }, unaryRows),
    ...laneFamily(dialect, { ...rounded, fixed: { SrcD: 0 }, checks: two, operands: [withOptions, left, right, laneResult] }, binaryRows),
    ...laneFamily(dialect, { ...rounded, checks: three, operands: [withOptions, left, right, third, laneResult] }, fusedRows),
    ...laneFamily(dialect, { ...exact, operands: [precision, left, right, testResult] }, floatTests.flatMap(([test, summary], funct) => [
      [`f${test}`,  { funct },            summary,                  (f, l, r, to) => to(f(test, l, r))],
      [`f${test}s`, { funct: funct + 4 }, `${summary}, signalling`, (f, l, r, to) => to(op.signalling(f(test, l, r)))],
    ])),
    ...laneFamily(dialect, { ...exact, operands: [precision, left, right, laneResult] }, [
      ["fmax", { funct: 0b010, sat: 1 }, "Maximum", (f, l, r, to) => to(f("max", l, r))],
      ["fmin", { funct: 0b011, sat: 1 }, "Minimum", (f, l, r, to) => to(f("min", l, r))],
    ]),
    ...laneFamily(dialect, { bits: laneBits(immediateBits, onePrefix), options: ["vlen"], checks: [holds(() => 16)], operands: [precision, left, laneResult] }, [
      ["fclass", { opcode: 0b1111011, funct: 0b111, imm: 0 }, "Classify", (f, l, to) => to(f("classify", l))],
    ]),
  ];
}
