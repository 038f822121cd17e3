/** Statements that stand for more than one instruction. */
import {
  type FusedPart,
  fusedCalls,
  type InstructionSet,
  laneHeaders,
  pseudoInstructions,
  returnKeyword,
  tileHeaderOf,
} from "@linx/isa";
import type { InstructionStatement } from "@linx/parser";
import { Fault, type Mismatch } from "../matching/mismatch.ts";
import { candidatesFor } from "../matching/mnemonics.ts";
import { perMnemonic } from "../matching/per-mnemonic.ts";
import type { Constant } from "../matching/reading.ts";
import { type ExpandedInstruction, expanded, nameAt } from "./expanded.ts";
import { expandLaneHeader, expandTileHeader } from "./one-line/headers.ts";
import { expandPseudo } from "./pseudo-instructions.ts";

export type Expansion =
  | { readonly ok: true; readonly instructions: readonly ExpandedInstruction[] }
  | Mismatch;

type Expander = (
  statement: InstructionStatement,
  constant: Constant,
  isInBody: boolean,
) => ExpandedInstruction[];

const knownExpander = perMnemonic(findExpander);

/** The instructions of a statement, which is nearly always itself. */
export function expand(
  isa: InstructionSet,
  statement: InstructionStatement,
  constant: Constant,
  isInBody = false,
): Expansion {
  const expander = knownExpander(isa, statement.mnemonic.name) ?? asInstruction;
  try {
    return { ok: true, instructions: expander(statement, constant, isInBody) };
  } catch (error) {
    if (error instanceof Fault) return error.mismatch;
    throw error;
  }
}

function findExpander(
  isa: InstructionSet,
  mnemonic: string,
): Expander | undefined {
  const { dialect } = isa;
  const lowerCase = mnemonic.toLowerCase();

  const pseudo = pseudoInstructions.get(lowerCase);
  if (pseudo)
    return (statement, constant, isInBody) =>
      expandPseudo({ dialect, isInBody }, pseudo, statement, constant);

  const lanes = laneHeaders.get(lowerCase);
  if (lanes)
    return (statement, constant) =>
      expandLaneHeader(dialect, lanes, statement, constant);

  const isInstruction = candidatesFor(isa, mnemonic).length > 0;
  const tile = tileHeaderOf(dialect, mnemonic);
  if (tile) {
    const { header, suffix } = tile;
    // ESAVE and ERCOV are instructions too, which have no `<>`.
    return (statement, constant) =>
      isInstruction && !statement.operands.some(({ kind }) => kind === "angles")
        ? asInstruction(statement)
        : expandTileHeader(dialect, header, suffix, statement, constant);
  }

  const call = fusedCalls.get(lowerCase);
  if (call)
    return (statement) =>
      splitAtReturn(statement) ?? splitCall(statement, call);
  return isInstruction ? asInstruction : undefined;
}

function asInstruction(statement: InstructionStatement): ExpandedInstruction[] {
  return splitAtReturn(statement) ?? [statement];
}

/** `BSTART CALL, target, ra=return` as a header and its setret, if the statement is of that shape. */
function splitAtReturn(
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

/** `BSTART.CALL target, return, ->ra`, likewise. */
function splitCall(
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
