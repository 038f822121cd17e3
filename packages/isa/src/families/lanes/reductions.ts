/** Reductions, which fold the active lanes into one scalar. */
import type { Dialect } from "../../dialects.ts";
import {
  add,
  and,
  maxS,
  maxU,
  minS,
  minU,
  or,
  xor,
} from "../../expressions.ts";
import type { Form } from "../../form.ts";
import type { Effect, Expression, Reduce } from "../../meaning.ts";
import { laneTarget } from "../../operands/lanes.ts";
import type { Destination } from "../../registers.ts";
import { laneBits, laneFamily, onePrefix } from "./family.ts";
import * as float from "./float.ts";
import * as integer from "./integer.ts";

function reduce(
  value: Expression,
  to: Destination,
  combine: Reduce["combine"],
): Effect {
  return { op: "reduce", to, value, combine };
}

export function reductionForms(dialect: Dialect): Form[] {
  const format = {
    bits: laneBits("000000000000 SrcL:5 funct:3 RegDst:5 0001101", onePrefix),
    options: ["vlen"],
    lanesOnly: true,
  } as const;

  // biome-ignore format: tables
  return [
    ...laneFamily(dialect, { ...format, operands: [integer.left, laneTarget, integer.bySign("SrcL")] }, [
      ["rdadd", { funct: 0b000 },         "Sum of the lanes",          (l, to) => reduce(l, to, add)],
      ["rdand", { funct: 0b001 },         "And of the lanes",          (l, to) => reduce(l, to, and)],
      ["rdor",  { funct: 0b010 },         "Or of the lanes",           (l, to) => reduce(l, to, or)],
      ["rdxor", { funct: 0b011 },         "Exclusive or of the lanes", (l, to) => reduce(l, to, xor)],
      ["rdmax", { funct: 0b000, sat: 1 }, "Maximum of the lanes",      (l, to, pick) => reduce(l, to, pick(maxS, maxU))],
      ["rdmin", { funct: 0b001, sat: 1 }, "Minimum of the lanes",      (l, to, pick) => reduce(l, to, pick(minS, minU))],
    ]),
    ...laneFamily(dialect, { ...format, operands: [float.precision, float.left, laneTarget] }, [
      ["rdfadd", { funct: 0b100 },         "Floating-point sum of the lanes",     (f, l, to) => reduce(l, to, (a, b) => f("add", a, b))],
      ["rdfmax", { funct: 0b010, sat: 1 }, "Floating-point maximum of the lanes", (f, l, to) => reduce(l, to, (a, b) => f("max", a, b))],
      ["rdfmin", { funct: 0b011, sat: 1 }, "Floating-point minimum of the lanes", (f, l, to) => reduce(l, to, (a, b) => f("min", a, b))],
    ]),
  ];
}
