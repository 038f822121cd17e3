/** Conversions of lanes. A type may pack several elements, each of which is converted alone. */
import type { Dialect } from "../../dialects.ts";
import type {
  Form,
  Instruction,
  Operand,
  Written,
} from "../../encoding/form.ts";
import type { FieldValues } from "../../encoding/layout.ts";
import {
  joined,
  literal,
  names,
  type Spelling,
} from "../../encoding/spelling.ts";
import {
  choice,
  implied,
  optional,
  refused,
  word,
} from "../../encoding/syntax.ts";
import * as op from "../../meaning/expressions.ts";
import type { Expression, NumberType } from "../../meaning/meaning.ts";
import {
  floatBitsOf,
  integerTypeOf,
  laneResult,
  laneTarget,
  registerOf,
  typedZero,
  widthOf,
  zeroIndex,
} from "../../operands/lanes.ts";
import { fieldOf } from "../../operands/numbers.ts";
import { laneBits, laneFamily, onePrefix } from "./family.ts";
import * as float from "./float.ts";
import * as integer from "./integer.ts";

/** `bits` is the room for one element. An element that the manual leaves undefined has no type. */
type Packing = readonly [
  name: string,
  element: NumberType | undefined,
  bits: number,
  count: number,
];

// biome-ignore format: a table, by type code
const floatPackings: readonly Packing[] = [
  ["fp64",   "fp64",    64, 1],
  ["fp32",   "fp32",    32, 1],
  ["tf32",   "tf32",    32, 1],
  ["hf32",   "hf32",    32, 1],
  ["fp16",   "fp16",    16, 1],
  ["bf16",   "bf16",    16, 1],
  ["hif8",   "hif8",     8, 1],
  ["e4m3",   "e4m3",     8, 1],
  ["e5m2",   "e5m2",     8, 1],
  ["e3m2",   "e3m2",     8, 1],
  ["e2m3",   "e2m3",     8, 1],
  ["e2m1x2", "e2m1",     4, 2],
  ["e1m2x2", "e1m2",     4, 2],
  ["hif4x2", "e1m2",     4, 2],
  ["e8m0",   "e8m0",     8, 1],
  ["e6m2",   undefined,  8, 1],
  ["fp16x2", "fp16",    16, 2],
  ["bf16x2", "bf16",    16, 2],
  ["e4m3x4", "e4m3",     8, 4],
  ["e5m2x4", "e5m2",     8, 4],
  ["e4m3x2", "e4m3",     8, 2],
  ["e5m2x2", "e5m2",     8, 2],
  ["e6m2x2", undefined,  8, 2],
];

/** By type code, from the first unsigned or the first signed one. */
function integerPackings(signed: boolean): Packing[] {
  // biome-ignore format: one line
  const shapes = [[64, 1], [32, 1], [16, 1], [8, 1], [4, 2], [16, 2], [8, 4]] as const;

  return shapes.map(([bits, count]) => [
    `${signed ? "s" : "u"}${bits}${count > 1 ? `x${count}` : ""}`,
    { bits, signed },
    bits,
    count,
  ]);
}

/** One side of a conversion: its types by code, and how its registers are typed. */
interface Side {
  readonly packings: readonly (Packing | undefined)[];
  readonly sources: readonly [Written<Expression>, Written<Expression>];
  readonly bitsOf: (instruction: Instruction, field: string) => number;
}

const floats: Side = {
  packings: floatPackings,
  sources: [float.left, float.right],
  bitsOf: floatBitsOf,
};

const integers: Side = {
  packings: [...integerPackings(false), undefined, ...integerPackings(true)],
  sources: [integer.left, integer.right],
  bitsOf: (instruction, field) => integerTypeOf(instruction, field).bits,
};

export function conversionForms(dialect: Dialect): Form[] {
  const { hasLaneOptions } = dialect.encoding;
  const bits = hasLaneOptions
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
    const [first, second] = from.sources;
    const pairs = joined(
      literal(".", "two types joined by 2, such as .fp322fp16 or .s322fp32"),
      typeNames("SrcType", from),
      literal("2"),
      typeNames("DstType", to),
    );
    const packingsOf = ({ SrcType = 0, DstType = 0 }: FieldValues) => ({
      from: from.packings[SrcType] as Packing,
      to: to.packings[DstType] as Packing,
    });
    const conversionOf = (instruction: Instruction): Conversion => ({
      instruction,
      ...packingsOf(instruction.fields),
    });
    const hasEqualCounts = (fields: FieldValues): boolean => {
      const packings = packingsOf(fields);
      return packings.from[3] === packings.to[3];
    };

    // The types decide whether SrcR is a source.
    // biome-ignore format: a table
    const variants: [Spelling, Operand<Expression>, string][] = hasLaneOptions
      ? [
          [pairs.where(hasEqualCounts), unusedSource(second), summary],
          [pairs.where((fields) => !hasEqualCounts(fields)), optionalSource(second), `${summary}, and pack two sources`],
        ]
      : [[pairs, { value: () => op.expression(0) }, summary]];
    const check = (instruction: Instruction): string | undefined =>
      mismatch(conversionOf(instruction), from);

    // biome-ignore format: a table
    return variants.flatMap(([suffix, more, text]) =>
      laneFamily(dialect, { bits, options: ["rm", "sat", "mode"], checks: [check], operands: [{ suffix, value: conversionOf }, first, more, laneResult] }, [
        [mnemonic, { funct }, text, (conversion, l, r, write) => write(convertAll(conversion, [l, r]))],
      ]),
    );
  });
}

function optionalSource(source: Written<Expression>): Written<Expression> {
  return { ...source, syntax: optional(source.syntax, { SrcR: zeroIndex }) };
}

/** SrcR is written as 0, and any value of it is ignored. The text may name `zero` there. */
function unusedSource({ syntax }: Written<Expression>): Written<Expression> {
  const refusal = refused(
    syntax,
    "illegal-instruction",
    "remove it, or convert to a type with twice as many elements",
    "the result has no room for a second source",
  );
  return {
    syntax: choice(implied(), word(typedZero), refusal),
    value: () => op.expression(0),
  };
}

function typeNames(field: string, { packings }: Side): Spelling {
  const words = packings.map((packing) => packing?.[0]);
  return names("", field, words);
}

interface Conversion {
  readonly instruction: Instruction;
  readonly from: Packing;
  readonly to: Packing;
}

function mismatch(
  { instruction, from, to }: Conversion,
  side: Side,
): string | undefined {
  const [fromName, fromElement, fromBits, fromCount] = from;
  const [toName, toElement, toBits, toCount] = to;
  if (!fromElement || !toElement)
    return "the manual gives e6m2 no exponent bias, so its values are unknown";

  const hasSecond =
    toCount !== fromCount &&
    "SrcR" in instruction.fields &&
    registerOf(instruction, "SrcR") !== undefined;
  if (toCount !== fromCount && toCount !== 2 * fromCount)
    return `${toName} has neither as many elements as ${fromName} nor twice as many`;

  for (const field of hasSecond ? ["SrcL", "SrcR"] : ["SrcL"]) {
    const bits = side.bitsOf(instruction, field);
    if (bits !== fromBits * fromCount)
      return `${fromName} has ${fromBits * fromCount} bits, and is read from a source of ${bits}`;
  }

  const [needed, width] = [toBits * toCount, widthOf(instruction)];
  const isVector = laneTarget.value(instruction).file === "vector";
  return width < needed || (isVector && width > needed)
    ? `${toName} has ${needed} bits, and the destination has ${width}`
    : undefined;
}

/** The elements of the first source fill the result from its low end, and those of the second follow. */
function convertAll(
  conversion: Conversion,
  sources: readonly Expression[],
): Expression {
  const [, , fromBits, fromCount] = conversion.from;
  const [, , toBits, toCount] = conversion.to;
  const elements = sources
    .flatMap((source) =>
      Array.from({ length: fromCount }, (_, at) =>
        op.shrU(source, at * fromBits),
      ),
    )
    .slice(0, toCount)
    .map((element) => convertOne(conversion, element));

  const mask = (1n << BigInt(toBits)) - 1n;
  return elements
    .map((element, at) =>
      toCount === 1 ? element : op.shl(op.and(element, mask), at * toBits),
    )
    .reduce(op.or);
}

/** Converts the element in the low bits of a value. */
function convertOne(
  { instruction, from: [, from], to: [, to] }: Conversion,
  value: Expression,
): Expression {
  if (!from || !to) return value;

  const saturate = fieldOf(instruction, "sat") === 1;
  if (typeof from === "string" || typeof to === "string") {
    // As in a scalar block, CSTATE's mode has no say in a conversion to an integer.
    const asked = float.roundingOf(instruction);
    const rounding =
      asked === "dynamic" && typeof to === "object" ? "nearestEven" : asked;
    return { op: "convert", from, to, rounding, saturate, value };
  }

  const whole = op.extend(value, from.bits, from.signed);
  return saturate
    ? op.clamp(whole, from.signed, to)
    : op.extend(whole, to.bits, to.signed);
}
