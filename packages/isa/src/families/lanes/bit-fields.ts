/** Bit fields of lanes. They are the scalar ones, but wrap round at the width of the source. */
import type { Dialect } from "../../dialects.ts";
import type { Form, Instruction, Operand, Row } from "../../encoding/form.ts";
import type { ExpressionLike } from "../../meaning/expressions.ts";
import * as op from "../../meaning/expressions.ts";
import type { Effect, Expression } from "../../meaning/meaning.ts";
import { integerTypeOf, laneResult } from "../../operands/lanes.ts";
import {
  fieldLength,
  fieldStart,
  groupBits,
  unitBits,
} from "../../operands/numbers.ts";
import type { To } from "../../operands/scalar.ts";
import type { RuleCode } from "../../rules/index.ts";
import { type BitFieldRow, bitFieldRows, reverseRow } from "../bit-fields.ts";
import { bitFieldBits } from "../formats.ts";
import { laneBits, laneFamily, onePrefix } from "./family.ts";
import { left } from "./integer.ts";

const sourceBits: Operand<number> = {
  value: (instruction) => integerTypeOf(instruction, "SrcL").bits,
};

export function bitFieldLaneForms(dialect: Dialect): Form[] {
  const bits = laneBits(bitFieldBits, onePrefix);
  const [name, fixed, summary, reverse] = reverseRow;

  // biome-ignore format: tables
  return [
    ...laneFamily(dialect, { bits, checks: [fieldFits], operands: [left, fieldStart, fieldLength, laneResult, wrap] }, bitFieldRows.map(wrapping)),
    ...laneFamily(dialect, { bits, checks: [groupFits], operands: [left, groupBits, unitBits, laneResult, sourceBits] }, [
      [name, fixed, summary, (l, group, unit, to, width) => reverse(op.zext(l, width), group, unit, to)],
    ]),
  ];
}

/** Of a field that runs past the top of a narrow source: its bits, and the source's width. */
type Wrap = { readonly mask: bigint; readonly width: number } | undefined;

const wrap: Operand<Wrap> = {
  value(instruction) {
    const width = sourceBits.value(instruction);
    const m = fieldStart.number(instruction);
    const n = fieldLength.number(instruction);
    if (width === 64 || m + n <= width) return undefined;

    const bits = ((1n << BigInt(n)) - 1n) << BigInt(m);
    return {
      mask: BigInt.asUintN(width, bits | (bits >> BigInt(width))),
      width,
    };
  },
};

function wrapping([name, fixed, summary, meaning]: BitFieldRow): Row<
  [Expression, ExpressionLike, ExpressionLike, To, Wrap]
> {
  return [
    name,
    fixed,
    summary,
    (l, m, n, to, wrap) => {
      if (!wrap) return meaning(l, m, n, to);
      if (name === "bic") return to(op.and(l, ~wrap.mask));
      if (name === "bis") return to(op.or(l, wrap.mask));

      // The others only read the field, and find its end in a second copy of the source.
      const doubled = op.or(op.zext(l, wrap.width), op.shl(l, wrap.width));
      return meaning(doubled, m, n, to);
    },
  ];
}

// biome-ignore format: a table
const fieldRules: Readonly<Record<string, RuleCode>> = {
  bxu: "C9", bxs: "C10", bic: "C11", bis: "C12", clz: "C13", ctz: "C14", bcnt: "C15",
};

const widthHelp =
  "keep within the width of the source, or read the source with a wider type";

function fieldFits(instruction: Instruction): Effect | undefined {
  const rule = fieldRules[instruction.form.mnemonic.replace(/^[vl]\./, "")];
  const width = sourceBits.value(instruction);
  const m = fieldStart.number(instruction);
  const n = fieldLength.number(instruction);
  const reason = `a source of ${width} bits has no field of ${n} bits from bit ${m}`;
  return rule && (m >= width || n > width)
    ? op.refuse(rule, reason, widthHelp)
    : undefined;
}

function groupFits(instruction: Instruction): Effect | undefined {
  const width = sourceBits.value(instruction);
  const group = groupBits.value(instruction);
  const reason = `a source of ${width} bits has no group of ${group} bits`;
  return group > width ? op.refuse("C16", reason, widthHelp) : undefined;
}
