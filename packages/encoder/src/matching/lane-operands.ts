/** In a body it is easy to give a scalar instruction a register that only lane instructions have. */
import {
  bodyRegisterNamed,
  type InstructionSet,
  laneTwinOf,
  variesByLane,
} from "@linx/isa";
import type { InstructionStatement, Name, Operand } from "@linx/parser";
import type { Mismatch } from "./mismatch.ts";
import { candidatesFor } from "./mnemonics.ts";

/** If a scalar instruction failed to match because of such a register, says so instead. */
export function blamingLaneRegister(
  isa: InstructionSet,
  { mnemonic, operands }: InstructionStatement,
  mismatch: Mismatch,
): Mismatch {
  const register = operands
    .flatMap(namesIn)
    .find(({ start }) => start === mismatch.span.start);
  const named = bodyRegisterNamed(register?.name.split(".")[0] ?? "");
  if (!register || !named || named.file === "queue") return mismatch;

  const isPerLane = variesByLane(named, false);
  const twin = laneTwinOf(mnemonic.name.toLowerCase(), isPerLane);
  const help =
    candidatesFor(isa, twin).length > 0
      ? `in a body, write \`${twin}\`, and give each register its type, as in ri0.ud and ->t.d`
      : "in a body, copy the value to t first, as in `l.addi ri0.ud, 0, ->t.d`";
  const message = `\`${mnemonic.name}\` cannot name ${register.name}: only \`l.*\` and \`v.*\` instructions can`;
  return { ...mismatch, message, help };
}

function namesIn(operand: Operand): Name[] {
  if (operand.kind === "brackets") return operand.items.flatMap(namesIn);
  if (operand.kind === "destination") return [operand.register];
  if (operand.kind === "binary") return namesIn(operand.left);
  return operand.kind === "name" ? [operand] : [];
}
