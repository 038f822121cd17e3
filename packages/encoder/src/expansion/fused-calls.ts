/** A CALL header and its setret, written as one statement. */
import { fusedCalls } from "@linx/isa";
import type { InstructionStatement } from "@linx/parser";
import { nameAt, type Piece, piece } from "./expanded.ts";

/** `BSTART CALL, target, ra=return`, if the statement is of that shape. */
export function splitAtReturn(
  statement: InstructionStatement,
): Piece[] | undefined {
  const { mnemonic, operands } = statement;
  const last = operands.at(-1);
  if (last?.kind !== "keyword") return undefined;

  const { anyHeader, key, setret } = fusedCalls;
  if (last.key !== key || !anyHeader.test(mnemonic.name)) return undefined;

  const header = piece(mnemonic, operands.slice(0, -1), statement);
  return [header, piece(setret, [last.value], last)];
}

/** `BSTART.CALL target, return, ->ra`, whose mnemonic stands for `header`. */
export function splitCall(
  statement: InstructionStatement,
  header: string,
): Piece[] {
  const { mnemonic, operands } = statement;
  const { branch, setret } = fusedCalls;

  const call = [nameAt(branch, mnemonic), ...operands.slice(0, 1)];
  return [
    piece(nameAt(header, mnemonic), call, statement),
    piece(setret, operands.slice(1), statement),
  ];
}
