/**
 * What all lane instructions share. Each is a scalar format behind a prefix,
 * which holds the high five bits of every operand. The manual adds option
 * fields that the catalog fixes at zero, and gives most instructions a second
 * name, `l.*`, for their use on scalars.
 */
import type { Dialect } from "../../dialects.ts";
import {
  effectsOf,
  type Form,
  type Format,
  family,
  type Instruction,
  type Row,
} from "../../encoding/form.ts";
import { layout } from "../../encoding/layout.ts";
import { names } from "../../encoding/spelling.ts";
import {
  number,
  optional,
  type Syntax,
  sequence,
  word,
} from "../../encoding/syntax.ts";
import { refuse } from "../../meaning/expressions.ts";
import type { Effect } from "../../meaning/meaning.ts";
import { widthOf } from "../../operands/lanes.ts";
import { fieldOf } from "../../operands/numbers.ts";
import { roundingWords } from "../descriptors/attributes.ts";

/** `vlen` and `mode` are drawn in the manual's figures, and explained nowhere. */
const options = ["rm", "sat", "vlen", "mode"] as const;
type Option = (typeof options)[number];

const optionSyntax: Readonly<Record<Option, Syntax>> = {
  rm: word(names("a rounding mode such as RNE", "rm", roundingWords)),
  sat: word(names("`sat`", "sat", ["nosat", "sat"])),
  vlen: { kind: "keyword", key: "vlen", value: number("vlen") },
  mode: { kind: "keyword", key: "mode", value: number("mode") },
};

/** Why an instruction has no meaning, if it has none. A bare reason is an `illegal-instruction`. */
export type Check = (instruction: Instruction) => string | Effect | undefined;

export interface LaneFormat<Values extends readonly unknown[]>
  extends Format<Values> {
  /** The option fields that the manual leaves open. The figure's others are zero. */
  readonly options?: readonly Option[];
  /** Set where there is no `l.*` name. */
  readonly lanesOnly?: boolean;
  /** Set where the `v.*` name is another family's. */
  readonly scalarsOnly?: boolean;
  readonly checks?: readonly Check[];
}

/** The bits of a ten-bit operand in the main word, and in the prefix. */
export function laneBits(main: string, prefix: string): string {
  const operand = /\b(Src[LRD]|RegDst):5/g;
  return `${main.replace(operand, "$1[4:0]")} | ${prefix.replace(operand, "$1[9:5]")} 1111111`;
}

export const onePrefix = "000000000000 SrcL:5 vlen:2 sat:1 RegDst:5";
export const twoPrefix = "0000000 SrcR:5 SrcL:5 vlen:2 sat:1 RegDst:5";
export const threePrefix = "SrcD:5 00 SrcR:5 SrcL:5 vlen:2 sat:1 RegDst:5";

export function laneFamily<Values extends readonly unknown[]>(
  dialect: Dialect,
  format: LaneFormat<Values>,
  rows: NoInfer<readonly Row<Values>[]>,
): Form[] {
  const { hasLaneOptions, hasScalarLaneNames } = dialect.encoding;
  const open = hasLaneOptions ? (format.options ?? []) : [];
  const vector = format.scalarsOnly
    ? []
    : withOptions("v.", format, rows, open);
  if (!hasScalarLaneNames || format.lanesOnly) return vector;

  const scalarOptions = open.filter((option) => option !== "vlen");
  return vector.concat(withOptions("l.", format, rows, scalarOptions));
}

function withOptions<Values extends readonly unknown[]>(
  prefix: "v." | "l.",
  format: LaneFormat<Values>,
  rows: readonly Row<Values>[],
  open: readonly Option[],
): Form[] {
  const { bits, operands } = format;
  const { fields } = layout(bits);
  const fixed: Record<string, number> = {};
  for (const option of options)
    if (fields.has(option) && !open.includes(option)) fixed[option] = 0;
  Object.assign(fixed, format.fixed);

  const trailing = open.map((option) =>
    optional(optionSyntax[option], { [option]: 0 }),
  );
  const checks = [explainedFields, ...(format.checks ?? [])];

  return family({ bits, fixed, operands }, rows).map((form) => ({
    mnemonic: prefix + form.mnemonic,
    suffix: form.suffix,
    summary: form.summary,
    layout: form.layout,
    syntax: sequence(form.syntax, ...trailing),
    encodeOnly: prefix === "l.",
    role: {
      kind: "operation",
      class: "lane",
      mayRefuse: true,
      // A refused instruction keeps its effects, so that analyses still see what it reads and writes.
      meaning: (instruction) => [
        ...refusals(checks, instruction),
        ...effectsOf({ ...instruction, form }),
      ],
    },
  }));
}

function refusals(
  checks: readonly Check[],
  instruction: Instruction,
): Effect[] {
  return checks
    .flatMap((check) => check(instruction) ?? [])
    .map((reason) =>
      typeof reason === "string"
        ? refuse("illegal-instruction", reason)
        : reason,
    );
}

function explainedFields(instruction: Instruction): string | undefined {
  const field = ["vlen", "mode"].find((name) => fieldOf(instruction, name));
  return field && `the manual gives no meaning to a nonzero \`${field}\` field`;
}

/** The destination has room for a result of so many bits. */
export function holds(bitsOf: (instruction: Instruction) => number): Check {
  return (instruction) => {
    const [bits, width] = [bitsOf(instruction), widthOf(instruction)];
    return width < bits
      ? `the result needs ${bits} bits, and the destination has ${width}`
      : undefined;
  };
}
