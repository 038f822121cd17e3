import { type InstructionSet, type Rewrite, shorteningsOf } from "@linx/isa";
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

  for (const [name, rewrite] of shorteningsOf(mnemonic)) {
    const operands = rewritten(original.operands, rewrite, constant);
    if (!operands) continue;

    const shorter = nameAt(name, original.mnemonic);
    const statement = expanded(shorter, operands, original, original);
    const matched = match(isa, statement, constant);
    if (!matched.ok || matched.form.layout.size >= layout.size) continue;

    // A number that is known only later may not fit.
    const { fixups, form } = matched;
    if (fixups.every(({ slot }) => slot.operand.relative && form.wider))
      return { statement, matched };
  }
  return written;
}

function rewritten(
  operands: readonly Operand[],
  rewrite: Rewrite,
  constant: Constant,
): readonly Operand[] | undefined {
  if (rewrite === "same") return operands;

  const [source, immediate, result] = operands;
  if (!source || !immediate || !result || !isExpression(immediate))
    return undefined;

  const isOfZero = source.kind === "name" && /^(zero|r0)$/i.test(source.name);
  const { start, end } = immediate;
  const negated: Operand = {
    kind: "unary",
    operator: "-",
    operand: immediate,
    start,
    end,
  };

  switch (rewrite) {
    case "withoutZeroImmediate":
      return constant(immediate) === 0n ? [source, result] : undefined;
    case "withoutZeroSource":
      return isOfZero ? [immediate, result] : undefined;
    case "negated":
      return [source, negated, result];
    case "negatedWithoutZeroSource":
      return isOfZero ? [negated, result] : undefined;
  }
}
