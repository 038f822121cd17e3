/** A CALL header and its setret, written as one statement. */
import { type FusedPart, returnKeyword } from "@linx/isa";
import type { InstructionStatement } from "@linx/parser";
import { type ExpandedInstruction, expanded, nameAt } from "./expanded.ts";

/** `BSTART CALL, target, ra=return`, if the statement is of that shape. */
export function splitAtReturn(
  statement: InstructionStatement,
): ExpandedInstruction[] | undefined {
  const { mnemonic, operands } = statement;
  const last = operands.at(-1);
  if (last?.kind !== "keyword") return undefined;

  const { headers, key, setret } = returnKeyword;
  if (last.key !== key || !headers.test(mnemonic.name)) return undefined;

  const header = expanded(mnemonic, operands.slice(0, -1), statement);
  return [header, expanded(setret, [last.value], last)];
}

/** `BSTART.CALL target, return, ->ra`. */
export function splitCall(
  statement: InstructionStatement,
  parts: readonly FusedPart[],
): ExpandedInstruction[] {
  const implied = (word: string) => nameAt(word, statement.mnemonic);
  return parts.map(({ mnemonic, word, operands }) => {
    const given = statement.operands.slice(...operands);
    return word
      ? expanded(implied(mnemonic), [implied(word), ...given], statement)
      : expanded(mnemonic, given, statement);
  });
}
