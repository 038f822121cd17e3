/** A CALL header and its setret, written as one statement. */
import { fusedCalls } from "@linx/isa";
import type { InstructionStatement, Name } from "@linx/parser";
import { nameAt, type Piece, piece } from "./piece.ts";

/** The shortest, which the assembler grows if it must. */
const setret = "c.setret";

export function expandCall(
  statement: InstructionStatement,
): Piece[] | undefined {
  const { mnemonic, operands } = statement;

  // BSTART CALL, target, ra=return
  const last = operands.at(-1);
  if (last?.kind === "keyword" && last.key === "ra" && isHeader(mnemonic)) {
    const header = { ...statement, operands: operands.slice(0, -1) };
    return [header, piece(setret, [last.value], last)];
  }

  // BSTART.CALL target, return, ->ra
  const header = fusedCalls.get(mnemonic.name.toLowerCase());
  if (!header) return undefined;

  const call = [nameAt("CALL", mnemonic), ...operands.slice(0, 1)];
  return [
    { ...statement, mnemonic: nameAt(header, mnemonic), operands: call },
    piece(setret, operands.slice(1), statement),
  ];
}

function isHeader({ name }: Name): boolean {
  return /\bbstart\b/i.test(name);
}
