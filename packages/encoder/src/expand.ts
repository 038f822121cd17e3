/** Statements that stand for more than one instruction. */
import {
  type InstructionSet,
  laneHeaders,
  pseudoInstructions,
  tileHeaderOf,
} from "@linx/isa";
import type { InstructionStatement } from "@linx/parser";
import { expandCall } from "./fused-calls.ts";
import type { Mismatch } from "./mismatch.ts";
import { candidatesFor } from "./mnemonics.ts";
import { Fault } from "./one-line/fault.ts";
import { expandLaneHeader } from "./one-line/lane-header.ts";
import { expandTileHeader } from "./one-line/tile-header.ts";
import type { Constant } from "./operand-reader.ts";
import type { Piece } from "./piece.ts";
import { expandPseudo } from "./pseudo-instructions.ts";

export type Expansion =
  { readonly ok: true; readonly pieces: readonly Piece[] } | Mismatch;

/** The instructions of a statement, which is nearly always itself. */
export function expand(
  isa: InstructionSet,
  statement: InstructionStatement,
  constant: Constant,
): Expansion {
  const pseudo = pseudoInstructions.get(statement.mnemonic.name.toLowerCase());
  if (pseudo) return expandPseudo(isa.dialect, pseudo, statement, constant);

  try {
    const pieces =
      expandHeader(isa, statement, constant) ?? expandCall(statement);
    return { ok: true, pieces: pieces ?? [statement] };
  } catch (error) {
    if (error instanceof Fault) return error.mismatch;
    throw error;
  }
}

function expandHeader(
  isa: InstructionSet,
  statement: InstructionStatement,
  constant: Constant,
): Piece[] | undefined {
  const { dialect } = isa;
  const { name } = statement.mnemonic;

  const lanes = laneHeaders.get(name.toLowerCase());
  if (lanes) return expandLaneHeader(dialect, lanes, statement, constant);

  const tile = tileHeaderOf(dialect, name);
  if (!tile) return undefined;

  // ESAVE and ERCOV are instructions too, which have no `<>`.
  const hasList = statement.operands.some(({ kind }) => kind === "angles");
  if (!hasList && candidatesFor(isa, name).length > 0) return undefined;

  const { header, suffix } = tile;
  return expandTileHeader(dialect, header, suffix, statement, constant);
}
