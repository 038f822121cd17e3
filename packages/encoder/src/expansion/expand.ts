/** Statements that stand for more than one instruction. */
import {
  fusedCalls,
  type InstructionSet,
  laneHeaders,
  pseudoInstructions,
  tileHeaderOf,
} from "@linx/isa";
import type { InstructionStatement } from "@linx/parser";
import type { Mismatch } from "../matching/mismatch.ts";
import { candidatesFor } from "../matching/mnemonics.ts";
import { perMnemonic } from "../matching/per-mnemonic.ts";
import type { Constant } from "../matching/reading.ts";
import type { ExpandedInstruction } from "./expanded.ts";
import { splitAtReturn, splitCall } from "./fused-calls.ts";
import { Fault } from "./one-line/fault.ts";
import { expandLaneHeader } from "./one-line/lane-header.ts";
import { expandTileHeader } from "./one-line/tile-header.ts";
import { expandPseudo } from "./pseudo-instructions.ts";

export type Expansion =
  | { readonly ok: true; readonly instructions: readonly ExpandedInstruction[] }
  | Mismatch;

type Expander = (
  statement: InstructionStatement,
  constant: Constant,
) => Expansion;

const knownExpander = perMnemonic(findExpander);

/** The instructions of a statement, which is nearly always itself. */
export function expand(
  isa: InstructionSet,
  statement: InstructionStatement,
  constant: Constant,
): Expansion {
  const expander = knownExpander(isa, statement.mnemonic.name);
  return expander ? expander(statement, constant) : asInstruction(statement);
}

function findExpander(
  isa: InstructionSet,
  mnemonic: string,
): Expander | undefined {
  const { dialect } = isa;
  const lowerCase = mnemonic.toLowerCase();

  const pseudo = pseudoInstructions.get(lowerCase);
  if (pseudo)
    return (statement, constant) =>
      expandPseudo(dialect, pseudo, statement, constant);

  const lanes = laneHeaders.get(lowerCase);
  if (lanes)
    return (statement, constant) =>
      attempt(() => expandLaneHeader(dialect, lanes, statement, constant));

  const isInstruction = candidatesFor(isa, mnemonic).length > 0;
  const tile = tileHeaderOf(dialect, mnemonic);
  if (tile) {
    const { header, suffix } = tile;
    // ESAVE and ERCOV are instructions too, which have no `<>`.
    return (statement, constant) =>
      isInstruction && !statement.operands.some(({ kind }) => kind === "angles")
        ? asInstruction(statement)
        : attempt(() =>
            expandTileHeader(dialect, header, suffix, statement, constant),
          );
  }

  const call = fusedCalls.get(lowerCase);
  if (call)
    return (statement) => ({
      ok: true,
      instructions: splitAtReturn(statement) ?? splitCall(statement, call),
    });
  return isInstruction ? asInstruction : undefined;
}

function asInstruction(statement: InstructionStatement): Expansion {
  return { ok: true, instructions: splitAtReturn(statement) ?? [statement] };
}

function attempt(expandHeader: () => ExpandedInstruction[]): Expansion {
  try {
    return { ok: true, instructions: expandHeader() };
  } catch (error) {
    if (error instanceof Fault) return error.mismatch;
    throw error;
  }
}
