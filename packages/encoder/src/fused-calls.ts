/** A CALL header and its setret, written as one statement. */
import { fusedCalls } from "@linx/isa";
import type { InstructionStatement } from "@linx/parser";
import { nameAt, type Piece, piece } from "./piece.ts";

export function expandCall(
  statement: InstructionStatement,
): Piece[] | undefined {
  const { mnemonic, operands } = statement;
  const { headers, branch, anyHeader, key, setret } = fusedCalls;

  // BSTART CALL, target, ra=return
  const last = operands.at(-1);
  if (
    last?.kind === "keyword" &&
    last.key === key &&
    anyHeader.test(mnemonic.name)
  ) {
    const header = { ...statement, operands: operands.slice(0, -1) };
    return [header, piece(setret, [last.value], last)];
  }

  // BSTART.CALL target, return, ->ra
  const header = headers.get(mnemonic.name.toLowerCase());
  if (!header) return undefined;

  const call = [nameAt(branch, mnemonic), ...operands.slice(0, 1)];
  return [
    { ...statement, mnemonic: nameAt(header, mnemonic), operands: call },
    piece(setret, operands.slice(1), statement),
  ];
}
