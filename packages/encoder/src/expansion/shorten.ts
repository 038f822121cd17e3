import {
  type InstructionSet,
  isZeroRegister,
  type Shortening,
  shorteningsOf,
} from "@linx/isa";
import { isExpression, type Operand } from "@linx/parser";
import { type Match, match } from "../matching/match.ts";
import type { Constant } from "../matching/reading.ts";
import { type ExpandedInstruction, expanded, nameAt } from "./expanded.ts";

export interface Shortened {
  readonly statement: ExpandedInstruction;
  readonly matched: Match;
}

/** The shortest instruction that does the same. One with a label may have to grow again. */
export function shorten(
  isa: InstructionSet,
  written: Shortened,
  constant: Constant,
): Shortened {
  const { statement: original } = written;
  const { mnemonic, layout } = written.matched.form;

  for (const shortening of shorteningsOf(mnemonic)) {
    const operands = rewritten(original.operands, shortening, constant);
    if (!operands) continue;

    const shorter = nameAt(shortening.mnemonic, original.mnemonic);
    const statement = expanded(shorter, operands, original, original);
    const matched = match(isa, statement, constant);
    if (!matched.ok || matched.form.layout.size >= layout.size) continue;

    // A fixup may not fit, unless it is a label and the form can grow again.
    const { fixups, form } = matched;
    if (fixups.every(({ slot }) => slot.operand.relative && form.wider))
      return { statement, matched };
  }
  return written;
}

function rewritten(
  operands: readonly Operand[],
  { drops, negates }: Shortening,
  constant: Constant,
): readonly Operand[] | undefined {
  if (!drops && !negates) return operands;

  const [source, immediate, result] = operands;
  if (!source || !immediate || !result || !isExpression(immediate))
    return undefined;

  if (drops === "immediate")
    return constant(immediate) === 0n ? [source, result] : undefined;

  const { start, end } = immediate;
  const number: Operand = negates
    ? { kind: "unary", operator: "-", operand: immediate, start, end }
    : immediate;
  if (!drops) return [source, number, result];

  const isZero = source.kind === "name" && isZeroRegister(source.name);
  return isZero ? [number, result] : undefined;
}
