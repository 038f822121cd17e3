/** The instructions of FP blocks. Floating-point values live in the ordinary registers. */
import type { Dialect } from "../dialects.ts";
import { type Form, family, type Operand, type Row } from "../encoding/form.ts";
import { joined, literal, names, type Spelling } from "../encoding/spelling.ts";
import type { Arithmetic } from "../meaning/expressions.ts";
import * as op from "../meaning/expressions.ts";
import type { Expression, NumberType, Rounding } from "../meaning/meaning.ts";
import {
  floatTypes,
  integerTypes,
  type Named,
} from "../operands/number-types.ts";
import { fieldOf } from "../operands/numbers.ts";
import { left, result, right, type To, third } from "../operands/scalar.ts";

/** Rows that the scalar and the lane formats share. */
export type FloatRow<Sources extends Expression[]> = Row<
  [Arithmetic, ...Sources, To]
>;

// biome-ignore format: a table
export const unaryRows: readonly FloatRow<[Expression]>[] = [
  ["fabs",   { opcode: 0b1111011, funct: 0b000 }, "Absolute value", (f, l, to) => to(f("abs", l))],
  ["fsqrt",  { opcode: 0b1111011, funct: 0b001 }, "Square root",    (f, l, to) => to(f("sqrt", l))],
  ["frecip", { opcode: 0b1111011, funct: 0b010 }, "Reciprocal",     (f, l, to) => to(f("reciprocal", l))],
  ["fexp",   { opcode: 0b1111011, funct: 0b011 }, "Exponential",    (f, l, to) => to(f("exp", l))],
];

// biome-ignore format: a table
export const binaryRows: readonly FloatRow<[Expression, Expression]>[] = [
  ["fadd", { opcode: 0b1001011, funct: 0b000 }, "Add",      (f, l, r, to) => to(f("add", l, r))],
  ["fsub", { opcode: 0b1001011, funct: 0b001 }, "Subtract", (f, l, r, to) => to(f("sub", l, r))],
  ["fmul", { opcode: 0b1001011, funct: 0b010 }, "Multiply", (f, l, r, to) => to(f("mul", l, r))],
  ["fdiv", { opcode: 0b1001011, funct: 0b011 }, "Divide",   (f, l, r, to) => to(f("div", l, r))],
];

// biome-ignore format: a table
export const fusedRows: readonly FloatRow<[Expression, Expression, Expression]>[] = [
  ["fmadd",  { opcode: 0b1001011, funct: 0b100 }, "Fused multiply-add",               (f, l, r, a, to) => to(f("fma", l, r, a))],
  ["fmsub",  { opcode: 0b1001011, funct: 0b101 }, "Fused multiply-subtract",          (f, l, r, a, to) => to(f("fma", l, r, f("neg", a)))],
  ["fnmadd", { opcode: 0b1001011, funct: 0b110 }, "Fused multiply-add, negated",      (f, l, r, a, to) => to(f("neg", f("fma", l, r, a)))],
  ["fnmsub", { opcode: 0b1001011, funct: 0b111 }, "Fused multiply-subtract, negated", (f, l, r, a, to) => to(f("neg", f("fma", l, r, f("neg", a))))],
];

/** In the order of their `funct` codes. Each has a twin, ending in `s`, that signals on any NaN. */
export const floatTests = [
  ["eq", "Test for equal"],
  ["ne", "Test for not equal"],
  ["lt", "Test for less"],
  ["ge", "Test for greater or equal"],
] as const;

export const compareOpcode = 0b1011011;

const bits = "SrcD:5 SrcType:2 SrcR:5 SrcL:5 funct:3 RegDst:5 opcode:7";

/** The types of one field, by code. */
interface Types<Type> {
  readonly spelling: Spelling;
  readonly value: Operand<Type>["value"];
}

function typesOf<Type>(
  field: string,
  byCode: readonly (Named<Type> | undefined)[],
): Types<Type> {
  const words = byCode.map((named) => named?.[0]);
  return {
    spelling: names(words.filter(Boolean).join(", "), field, words),
    value: (instruction) =>
      (byCode[fieldOf(instruction, field)] as Named<Type>)[1],
  };
}

const sourceFloat = typesOf("SrcType", floatTypes);

const precision: Operand<Arithmetic> = {
  suffix: joined(literal(".", ".fd, .fs, .fh or .fb"), sourceFloat.spelling),
  value: (instruction) => op.arithmetic(sourceFloat.value(instruction)),
};

export function floatForms(dialect: Dialect): Form[] {
  const format = { class: "float", bits } as const;
  const two = [precision, left, right, result] as const;

  // biome-ignore format: tables
  return [
    ...family({ ...format, fixed: { SrcD: 0, SrcR: 0 }, operands: [precision, left, result] }, unaryRows),
    ...family({ ...format, fixed: { SrcD: 0 }, operands: two }, binaryRows),
    ...family({ ...format, operands: [precision, left, right, third, result] }, fusedRows),
    ...family({ ...format, fixed: { opcode: compareOpcode }, operands: two }, floatTests.flatMap(([test, summary], funct) => [
      [`f${test}`,  { funct, SrcD: 0 }, summary,                  (f, l, r, to) => to(f(test, l, r))],
      [`f${test}s`, { funct, SrcD: 1 }, `${summary}, signalling`, (f, l, r, to) => to(op.signalling(f(test, l, r)))],
    ])),
    ...family({ ...format, fixed: { opcode: compareOpcode, SrcD: 0 }, operands: two }, [
      ["fmax", { funct: 0b110 }, "Maximum", (f, l, r, to) => to(f("max", l, r))],
      ["fmin", { funct: 0b111 }, "Minimum", (f, l, r, to) => to(f("min", l, r))],
    ]),
    // These four work on integers, yet the manual gives them to the FP block alone.
    ...family({ ...format, fixed: { opcode: compareOpcode, SrcType: 0 }, operands: [left, right, result] }, [
      ["max",  { funct: 0b100, SrcD: 0 }, "Signed maximum",   (l, r, to) => to(op.maxS(l, r))],
      ["maxu", { funct: 0b100, SrcD: 1 }, "Unsigned maximum", (l, r, to) => to(op.maxU(l, r))],
      ["min",  { funct: 0b101, SrcD: 0 }, "Signed minimum",   (l, r, to) => to(op.minS(l, r))],
      ["minu", { funct: 0b101, SrcD: 1 }, "Unsigned minimum", (l, r, to) => to(op.minU(l, r))],
    ]),
    ...conversionForms(dialect),
  ];
}

function conversionForms(dialect: Dialect): Form[] {
  const gap = Array<undefined>(dialect.firstSignedType - 4).fill(undefined);
  const float = typesOf("DstType", floatTypes);
  const integer = typesOf("DstType", [
    ...integerTypes(false),
    ...gap,
    ...integerTypes(true),
  ]);
  const signed = typesOf("SrcType", integerTypes(true));
  const unsigned = typesOf("SrcType", integerTypes(false));

  type Side = Types<NumberType>;
  type Conversion = [name: string, from: Side, to: Side, Rounding, string];
  // biome-ignore format: a table, in the order of the `funct` codes
  const table: Conversion[] = [
    ["fcvt",  sourceFloat, float,   "dynamic",     "Convert between floating-point types"],
    ["fcvta", sourceFloat, integer, "nearestAway", "Convert to the nearest integer, ties away from zero"],
    ["fcvtm", sourceFloat, integer, "down",        "Convert to an integer, rounding down"],
    ["fcvtn", sourceFloat, integer, "nearestEven", "Convert to the nearest integer, ties to even"],
    ["fcvtp", sourceFloat, integer, "up",          "Convert to an integer, rounding up"],
    ["fcvtz", sourceFloat, integer, "towardZero",  "Convert to an integer, rounding toward zero"],
    ["scvtf", signed,      float,   "dynamic",     "Convert from a signed integer"],
    ["ucvtf", unsigned,    float,   "dynamic",     "Convert from an unsigned integer"],
  ];

  return table.flatMap(([mnemonic, from, to, rounding, summary], funct) => {
    const expected = `.A2B, where A is one of ${from.spelling.expected} and B one of ${to.spelling.expected}`;
    const types: Operand<{ from: NumberType; to: NumberType }> = {
      suffix: joined(
        literal(".", expected),
        from.spelling,
        literal("2"),
        to.spelling,
      ),
      value: (instruction) => ({
        from: from.value(instruction),
        to: to.value(instruction),
      }),
    };

    // biome-ignore format: a table
    return family({
      class: "float",
      bits: "DstType:5 SrcType:2 00000 SrcL:5 funct:3 RegDst:5 1101011",
      operands: [types, left, result],
    }, [
      [mnemonic, { funct }, summary, (pair, value, write) => write({ op: "convert", ...pair, rounding, value })],
    ]);
  });
}
