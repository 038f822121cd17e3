/** A CALL header and its setret, written as one statement. */
import { fusedCalls } from "@linx/isa";
import type { InstructionStatement } from "@linx/parser";
import { type ExpandedInstruction, expanded, nameAt } from "./expanded.ts";

/** `BSTART CALL, target, ra=return`, if the statement is of that shape. */
export function splitAtReturn(
  statement: InstructionStatement,
): ExpandedInstruction[] | undefined {
  const { mnemonic, operands } = statement;
  const last = operands.at(-1);
  if (last?.kind !== "keyword") return undefined;

  const { anyHeader, key, setret } = fusedCalls;
  if (last.key !== key || !anyHeader.test(mnemonic.name)) return undefined;

  const header = expanded(mnemonic, operands.slice(0, -1), statement);
  return [header, expanded(setret, [last.value], last)];
}

/** `BSTART.CALL target, return, ->ra`, whose mnemonic stands for `header`. */
export function splitCall(
  statement: InstructionStatement,
  header: string,
): ExpandedInstruction[] {
  const { mnemonic, operands } = statement;
  const { branch, setret } = fusedCalls;

  const call = [nameAt(branch, mnemonic), ...operands.slice(0, 1)];
  return [
    expanded(nameAt(header, mnemonic), call, statement),
    expanded(setret, operands.slice(1), statement),
  ];
}
