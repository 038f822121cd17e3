/** Statements that stand for more than one instruction. */
import {
  type InstructionSet,
  isTileOperation,
  oneLineHeaders,
} from "@linx/isa";
import type { InstructionStatement } from "@linx/parser";
import { expandCall } from "./fused-calls.ts";
import type { Mismatch } from "./mismatch.ts";
import { Fault } from "./one-line/fault.ts";
import { expandLaneHeader } from "./one-line/lane-header.ts";
import type { Constant } from "./operand-reader.ts";
import type { Piece } from "./piece.ts";

export type Expansion =
  { readonly ok: true; readonly pieces: readonly Piece[] } | Mismatch;

/** The instructions of a statement, which is nearly always itself. */
export function expand(
  isa: InstructionSet,
  statement: InstructionStatement,
  constant: Constant,
): Expansion {
  const header = oneLineHeaders.get(statement.mnemonic.name.toLowerCase());
  if (!header) {
    const pieces = expandCall(statement) ?? [statement];
    return refuseTileOperation(isa, statement) ?? { ok: true, pieces };
  }

  try {
    const pieces = expandLaneHeader(isa, header, statement, constant);
    return { ok: true, pieces };
  } catch (error) {
    if (error instanceof Fault) return error.mismatch;
    throw error;
  }
}

function refuseTileOperation(
  isa: InstructionSet,
  { mnemonic, operands }: InstructionStatement,
): Mismatch | undefined {
  const hasList = operands.some(({ kind }) => kind === "angles");
  if (!hasList || !isTileOperation(isa, mnemonic.name)) return undefined;
  return {
    ok: false,
    code: "unsupported",
    message: "the one-line forms of tile operations are not supported yet",
    span: mnemonic,
    help: "write a BSTART and its descriptors",
  };
}
