/** Reductions, which fold the active lanes into one scalar. */
import type { Dialect } from "../../dialects.ts";
import type { Form, Operand, Written } from "../../encoding/form.ts";
import type { Binary, ExpressionLike } from "../../meaning/expressions.ts";
import * as op from "../../meaning/expressions.ts";
import type {
  Effect,
  Expression,
  FloatOperator,
  FloatType,
  IntegerType,
} from "../../meaning/meaning.ts";
import {
  floatBitsOf,
  floatTypeOf,
  integerTypeOf,
  laneTarget,
  widthOf,
} from "../../operands/lanes.ts";
import { holds, laneBits, laneFamily, onePrefix } from "./family.ts";
import * as float from "./float.ts";
import * as integer from "./integer.ts";

const sourceType: Operand<IntegerType> = {
  value: (instruction) => integerTypeOf(instruction, "SrcL"),
};

/** A narrow destination holds the running value cut to its width. */
const integerFold: Written<
  (value: Expression, combine: Binary, initial: ExpressionLike) => Effect
> = {
  syntax: laneTarget.syntax,
  value: (instruction) => (value, combine, initial) => {
    const width = widthOf(instruction);
    const { signed } = sourceType.value(instruction);
    return {
      op: "reduce",
      to: laneTarget.value(instruction),
      value,
      initial: op.zext(initial, width),
      combine: (sum, next) =>
        op.zext(combine(op.extend(sum, width, signed), next), width),
    };
  },
};

/** The pattern of infinity, or of the largest number where there is none. */
const greatest: Readonly<Record<FloatType, bigint>> = {
  fp64: 0x7ff0_0000_0000_0000n,
  fp32: 0x7f80_0000n,
  tf32: 0x7f80_0000n,
  hf32: 0x7f80_0000n,
  fp16: 0x7c00n,
  bf16: 0x7f80n,
  e5m2: 0x7cn,
  e4m3: 0x7en,
};

type Folding = Extract<FloatOperator, "add" | "min" | "max">;

const floatFold: Written<(value: Expression, operator: Folding) => Effect> = {
  syntax: laneTarget.syntax,
  value: (instruction) => (value, operator) => {
    const compute = float.precision.value(instruction);
    const top = greatest[floatTypeOf(instruction, "SrcL")];
    const sign = 1n << BigInt(floatBitsOf(instruction, "SrcL") - 1);
    return {
      op: "reduce",
      to: laneTarget.value(instruction),
      value,
      initial: op.expression({ add: 0n, min: top, max: sign | top }[operator]),
      combine: (sum, next) => compute(operator, sum, next),
    };
  },
};

export function reductionForms(dialect: Dialect): Form[] {
  const format = {
    bits: laneBits("000000000000 SrcL:5 funct:3 RegDst:5 0001101", onePrefix),
    options: ["vlen"],
    lanesOnly: true,
  } as const;
  const holdsInteger = holds(
    (instruction) => sourceType.value(instruction).bits,
  );
  const holdsFloat = holds((instruction) => floatBitsOf(instruction, "SrcL"));

  // biome-ignore format: tables
  return [
    ...laneFamily(dialect, { ...format, checks: [holdsInteger], operands: [integer.left, integerFold, sourceType] }, [
      ["rdadd", { funct: 0b000 },         "Sum of the lanes",          (l, fold) => fold(l, op.add, 0)],
      ["rdand", { funct: 0b001 },         "And of the lanes",          (l, fold) => fold(l, op.and, -1)],
      ["rdor",  { funct: 0b010 },         "Or of the lanes",           (l, fold, type) => fold(op.zext(l, type.bits), op.or, 0)],
      ["rdxor", { funct: 0b011 },         "Exclusive or of the lanes", (l, fold, type) => fold(op.zext(l, type.bits), op.xor, 0)],
      ["rdmax", { funct: 0b000, sat: 1 }, "Maximum of the lanes",      (l, fold, type) => fold(l, type.signed ? op.maxS : op.maxU, op.rangeOf(type)[0])],
      ["rdmin", { funct: 0b001, sat: 1 }, "Minimum of the lanes",      (l, fold, type) => fold(l, type.signed ? op.minS : op.minU, op.rangeOf(type)[1])],
    ]),
    ...laneFamily(dialect, { ...format, checks: [holdsFloat], operands: [float.left, floatFold] }, [
      ["rdfadd", { funct: 0b100 },         "Floating-point sum of the lanes",     (l, fold) => fold(l, "add")],
      ["rdfmax", { funct: 0b010, sat: 1 }, "Floating-point maximum of the lanes", (l, fold) => fold(l, "max")],
      ["rdfmin", { funct: 0b011, sat: 1 }, "Floating-point minimum of the lanes", (l, fold) => fold(l, "min")],
    ]),
  ];
}
