/** Floating-point lane instructions, and conversions. */
import type { Dialect } from "../../dialects.ts";
import { type Arithmetic, arithmetic, intrinsic } from "../../expressions.ts";
import type { Form, Operand } from "../../form.ts";
import type { Expression, Rounding } from "../../meaning.ts";
import {
  floatSource,
  floatTypeOf,
  laneResult,
  testResult,
  zeroIndex,
} from "../../operands/lanes.ts";
import { fieldOf } from "../../operands/numbers.ts";
import type { Written } from "../../operands/scalar.ts";
import { joined, literal, names, type Words } from "../../spelling.ts";
import { optional } from "../../syntax.ts";
import {
  binaryRows,
  compareOpcode,
  floatTests,
  fusedRows,
  unaryRows,
} from "../float.ts";
import { immediateBits, registerBits } from "../formats.ts";
import { runs } from "../tile-headers.ts";
import { laneBits, laneFamily, onePrefix, twoPrefix } from "./family.ts";
import * as integer from "./integer.ts";

/** By `rm` code. */
const roundings: readonly Rounding[] = [
  "dynamic",
  "nearestEven",
  "towardZero",
  "down",
  "up",
  "nearestAway",
  "toOdd",
  "nearestUp",
];

/** An instruction computes in the type of its left source. */
export const precision: Operand<Arithmetic> = {
  value: (instruction) =>
    arithmetic(
      floatTypeOf(instruction, "SrcL"),
      roundings[fieldOf(instruction, "rm")],
    ),
};

export const left = floatSource("SrcL");
const right = floatSource("SrcR");
const third = floatSource("SrcD");

export function floatLaneForms(dialect: Dialect): Form[] {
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
  } as const;

  // biome-ignore format: tables
  return [
    ...laneFamily(dialect, { ...rounded, fixed: { SrcD: 0, SrcR: 0 }, operands: [precision, left, laneResult] }, unaryRows),
    ...laneFamily(dialect, { ...rounded, fixed: { SrcD: 0 }, operands: [precision, left, right, laneResult] }, binaryRows),
    ...laneFamily(dialect, { ...rounded, operands: [precision, left, right, third, laneResult] }, fusedRows),
    ...laneFamily(dialect, { ...exact, operands: [precision, left, right, testResult] }, floatTests.flatMap(([test, summary], funct) => [
      [`f${test}`,  { funct },            summary,                  (f, l, r, to) => to(f(test, l, r))],
      [`f${test}s`, { funct: funct + 4 }, `${summary}, signalling`, (f, l, r, to) => to(f(test, l, r))],
    ])),
    ...laneFamily(dialect, { ...exact, operands: [precision, left, right, laneResult] }, [
      ["fmax", { funct: 0b010, sat: 1 }, "Maximum", (f, l, r, to) => to(f("max", l, r))],
      ["fmin", { funct: 0b011, sat: 1 }, "Minimum", (f, l, r, to) => to(f("min", l, r))],
    ]),
    ...laneFamily(dialect, { bits: laneBits(immediateBits, onePrefix), options: ["vlen"], operands: [left, laneResult] }, [
      ["fclass", { opcode: 0b1111011, funct: 0b111, imm: 0 }, "Classify", (l, to) => to(intrinsic("classify", l))],
    ]),
    ...conversionForms(dialect),
  ];
}

/** One side of a conversion: its type codes, and how its registers are typed. */
interface Side {
  readonly types: Words;
  readonly sources: readonly [Written<Expression>, Written<Expression>];
}

const floats: Side = {
  types: runs({
    0: "fp64 fp32 tf32 hf32 fp16 bf16 hif8 e4m3 e5m2 e3m2 e2m3 e2m1x2 e1m2x2 hif4x2 e8m0 e6m2",
    16: "fp16x2 bf16x2 e4m3x4 e5m2x4 e4m3x2 e5m2x2 e6m2x2",
  }),
  sources: [left, right],
};

const integers: Side = {
  types: runs({
    0: "u64 u32 u16 u8 u4x2 u16x2 u8x4",
    8: "s64 s32 s16 s8 s4x2 s16x2 s8x4",
  }),
  sources: [integer.left, integer.right],
};

function conversionForms(dialect: Dialect): Form[] {
  const isManual = dialect.figures === "manual";
  const bits = isManual
    ? laneBits(
        "DstType:5 rm[1:0] SrcR:5 SrcL:5 funct:3 RegDst:5 1101011",
        "SrcType:5 rm[3:2] SrcR:5 SrcL:5 mode:2 sat:1 RegDst:5",
      )
    : laneBits(
        "DstType:5 00 SrcType:5 SrcL:5 funct:3 RegDst:5 1101011",
        onePrefix,
      );

  // biome-ignore format: a table
  const table = [
    ["fcvt",  0b000, floats,   floats,   "Convert between floating-point types"],
    ["fcvti", 0b001, floats,   integers, "Convert to an integer type"],
    ["icvt",  0b110, integers, integers, "Convert between integer types"],
    ["icvtf", 0b111, integers, floats,   "Convert from an integer type"],
  ] as const;

  return table.flatMap(([mnemonic, funct, from, to, summary]) => {
    const types: Operand<number[]> = {
      suffix: joined(
        literal(".", "two types joined by 2, such as .fp322fp16 or .s322fp32"),
        names("", "SrcType", from.types),
        literal("2"),
        names("", "DstType", to.types),
      ),
      value: (instruction) =>
        ["SrcType", "DstType", "rm"].map((field) =>
          fieldOf(instruction, field),
        ),
    };
    // A second source fills the high half of a packed result.
    const [first, second] = from.sources;
    const more: Operand<Expression[]> = isManual
      ? {
          syntax: optional(second.syntax, { SrcR: zeroIndex }),
          value: (instruction) => [second.value(instruction)],
        }
      : { value: () => [] };

    // biome-ignore format: a table
    return laneFamily(dialect, { bits, options: ["rm", "sat", "mode"], operands: [types, first, more, laneResult] }, [
      [mnemonic, { funct }, summary, (codes, l, r, write) => write(intrinsic("convertLanes", funct, ...codes, l, ...r))],
    ]);
  });
}
