/** What a disassembler needs beyond `print`, if its text is to assemble again. */
import {
  type Instruction,
  type InstructionSet,
  immediatesOf,
  type RelocationTypes,
  runsOnce,
} from "@linx/isa";
import { type Expression, parse } from "@linx/parser";
import { print, printWith } from "./decoding/print.ts";
import { expand } from "./expansion/expand.ts";
import { encode } from "./matching/candidate.ts";
import { instructionOf, match } from "./matching/match.ts";

/**
 * Whether the assembler turns the printed instruction into the same bits. It
 * does not where several encodings have one spelling, and it prefers another.
 */
export function assemblesBack(
  isa: InstructionSet,
  instruction: Instruction,
): boolean {
  let isSame = false;
  parse(print(instruction), (statement) => {
    if (statement.kind !== "instruction") return;

    const expansion = expand(isa, statement, numberOf);
    const [expanded, ...more] = expansion.ok ? expansion.instructions : [];
    const matched = expanded && match(isa, expanded, numberOf);
    if (!matched?.ok || more.length > 0) return;
    // One with no `l.*` name would be marked as a mistake.
    if (runsOnce(instructionOf(matched))) return;

    // Only labels are left as fixups, and a distance has just one encoding, so copy it.
    const fields = { ...instructionOf(matched).fields };
    for (const { slot } of matched.fixups) {
      const { field = "" } = slot.operand;
      fields[field] = instruction.fields[field] ?? 0;
    }

    const again = encode(matched.form, fields);
    const { low, high } = encode(instruction.form, instruction.fields);
    isSame = again.low === low && again.high === high;
  });
  return isSame;
}

function numberOf(expression: Expression): bigint | undefined {
  if (expression.kind === "number") return expression.value;
  if (expression.kind !== "unary") return undefined;

  const operand = numberOf(expression.operand);
  return operand === undefined ? undefined : -operand;
}

/**
 * The instruction with the operand that asks for a relocation. Nothing if it
 * has no such operand, or if the field holds something already.
 */
export function printRelocated(
  instruction: Instruction,
  types: RelocationTypes,
  type: number,
  symbol: string,
  addend: string,
): string | undefined {
  for (const immediate of immediatesOf(instruction.form.syntax)) {
    const { field = "", relocations = {} } = immediate;
    const modifiers = Object.entries(relocations)
      .filter(([, role]) => types.forRole(role)?.number === type)
      .map(([modifier]) => modifier);
    const prefix = modifiers.find((each) => each.startsWith("%"));
    if (modifiers.length === 0 || instruction.fields[field] !== 0) continue;

    const operand = prefix
      ? `${prefix}(${symbol}${addend})`
      : `${symbol}${modifiers[0]}${addend}`;
    // An operand that is optional would be left out at zero.
    const fields = { ...instruction.fields, [field]: 1 };
    return printWith({ ...instruction, fields }, (each) =>
      each.field === field ? operand : undefined,
    );
  }
  return undefined;
}
