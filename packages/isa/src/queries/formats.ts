/** The floating-point formats that instructions read and write, and the wording of the rule `number-format`. */
import { effectsOf, type Instruction } from "../encoding/form.ts";
import type {
  Expression,
  FloatType,
  Reduce,
  StorageType,
  Write,
} from "../meaning/meaning.ts";
import { isComparison } from "../meaning/operators.ts";
import { nodesOf } from "../meaning/search.ts";
import { floatTypeOf, registerOf } from "../operands/lanes.ts";
import type { Violation } from "../rules/violations.ts";
import { allTypes, type DataType } from "../tiles/data-types.ts";

export type FloatFormat = FloatType | StorageType;

export function typeOfFormat(format: FloatFormat): DataType {
  return allTypes.find(({ number }) => number === format) as DataType;
}

/** The room that one element takes. */
export function bitsOfFormat(format: FloatFormat): number {
  return typeOfFormat(format).bits;
}

/** What an effect writes. For a reduction, that is one step of its fold. */
export function resultOf(effect: Write | Reduce): Expression {
  return effect.op === "reduce"
    ? effect.combine(effect.initial, effect.value)
    : effect.value;
}

/** The format of the float that an expression computes, if it computes one. */
export function formatComputedBy(node: Expression): FloatFormat | undefined {
  if (node.op === "extend") return formatComputedBy(node.value);
  if (node.op === "convert")
    return typeof node.to === "string" ? node.to : undefined;
  if (node.op !== "float") return undefined;
  return isComparison(node.operator) || node.operator === "classify"
    ? undefined
    : node.type;
}

function resultsOf(instruction: Instruction): Expression[] {
  return effectsOf(instruction)
    .filter((effect) => "to" in effect)
    .map(resultOf);
}

export function formatsWrittenBy(instruction: Instruction): FloatFormat[] {
  return resultsOf(instruction).flatMap((node) => formatComputedBy(node) ?? []);
}

export function formatsReadBy(instruction: Instruction): FloatFormat[] {
  return nodesOf(resultsOf(instruction)).flatMap((node) => {
    if (node.op === "float") return node.type;
    return node.op === "convert" && typeof node.from === "string"
      ? node.from
      : [];
  });
}

/** Whether the bits of one format are the same number in the other. TF32 and HF32 are the top bits of an FP32. */
export function sharesEncoding(a: FloatFormat, b: FloatFormat): boolean {
  return a === b || (bitsOfFormat(a) === 32 && bitsOfFormat(b) === 32);
}

/** Whether a register holds nothing above its low bits but zeros, or copies of their sign. */
export function isExtended(value: bigint, bits: number): boolean {
  return (
    BigInt.asUintN(bits, value) === value ||
    BigInt.asIntN(bits, value) === value
  );
}

/** By width, the format that a conversion most likely wants. */
const usualFormats: Readonly<Record<number, FloatFormat>> = {
  8: "e4m3",
  16: "fp16",
  32: "fp32",
  64: "fp64",
};

const conversion = (from?: FloatFormat, to?: FloatFormat): string =>
  `\`v.fcvt.${from}2${to}\``;

const violation = (message: string, help: string): Violation => ({
  code: "number-format",
  message,
  help: `${help}. \`--allow number-format\` or \`.allow number-format\` takes the bits as they are`,
});

export const formatViolations = {
  cut: (held: FloatFormat, bits: number) =>
    violation(
      `this keeps only the low ${bits} bits of a number in ${held}, and does not convert it`,
      `keep all ${bitsOfFormat(held)} bits, or convert it with ${conversion(held, usualFormats[bits])}`,
    ),
  storedWide: (held: FloatFormat, bits: number) =>
    violation(
      `this stores a number in ${held} as ${bits} bits, and does not convert it`,
      `store ${bitsOfFormat(held)} bits, or convert it with ${conversion(held, usualFormats[bits])}`,
    ),
  misread: (held: FloatFormat, read: FloatFormat) =>
    violation(
      `this reads a number in ${held} as ${read}`,
      `read it as ${held}, or convert it with ${conversion(held, read)}`,
    ),
  narrowLoad: (bits: number, read: FloatFormat) =>
    violation(
      `this reads a load of ${bits} bits as ${read}, which has ${bitsOfFormat(read)}`,
      `load all its bits, or convert what was loaded, as with ${conversion(usualFormats[bits], read)}`,
    ),
  integerAsFloat: (read: FloatFormat) =>
    violation(
      `this reads an integer as ${read}`,
      `convert it with \`v.icvtf\`, as in \`v.icvtf.s322${read}\``,
    ),
  contradiction: (typed: FloatFormat, read: FloatFormat) =>
    violation(
      `the source's type says ${typed}, and the conversion reads it as ${read}`,
      `name ${typed} first in the mnemonic, as in ${conversion(typed, "fp32")}, or change the source's type`,
    ),
  wideScalar: (name: string, { name: type, bits }: DataType, value: string) =>
    violation(
      `${name} takes the low ${bits} bits of its scalar as ${type}, and the scalar is ${value}`,
      `give the bits of the number in ${type}, which the operation does not convert`,
    ),
  wideInput: (name: string, read: FloatFormat, value: string) =>
    violation(
      `this takes the low ${bitsOfFormat(read)} bits of ${name} as ${read}, and ${name} is ${value}`,
      `pass the bits of the number in ${read}, or read it in the format that it has`,
    ),
};

/** The types that name one format, with the one that they rule out. Compilers write `.fh` and `.fb` for any format of their width. */
const lookalikes: Partial<Record<FloatType, FloatType>> = {
  bf16: "fp16",
  e5m2: "e4m3",
};

/** Whether a lane conversion names one format in its mnemonic, and another in the type of a source. */
export function contradictionIn(
  instruction: Instruction,
): Violation | undefined {
  if (!/^[lv]\.fcvt/.test(instruction.form.mnemonic)) return undefined;

  const nodes = nodesOf(effectsOf(instruction));
  const conversions = nodes.filter((node) => node.op === "convert");
  for (const field of conversions.length > 1 ? ["SrcL", "SrcR"] : ["SrcL"]) {
    if (!registerOf(instruction, field)) continue;

    const typed = floatTypeOf(instruction, field);
    const other = lookalikes[typed];
    if (other && conversions.some(({ from }) => from === other))
      return formatViolations.contradiction(typed, other);
  }
  return undefined;
}
