/** Operands that are numbers: immediates, offsets and labels. */
import type { Instruction, Operand } from "../encoding/form.ts";
import { type Immediate, number } from "../encoding/syntax.ts";
import { type RelocationRole, relocationRoles } from "../relocation-roles.ts";

export interface NumberOperand extends Operand<number> {
  readonly syntax: Immediate;
}

export function fieldOf({ fields }: Instruction, name: string): number {
  return fields[name] ?? 0;
}

/** The number that an immediate stands for. For a label, its distance. */
export function immediateValue(
  { field = "", range, unit, bias, shiftField = "" }: Immediate,
  instruction: Instruction,
): number {
  const count = 2 ** (instruction.form.layout.fields.get(field)?.width ?? 0);
  const bits = fieldOf(instruction, field);
  const value = range !== "unsigned" && bits >= count / 2 ? bits - count : bits;
  return value * unit * 2 ** fieldOf(instruction, shiftField) + bias;
}

export function immediate(
  ...description: Parameters<typeof number>
): NumberOperand {
  const syntax = number(...description);
  return {
    syntax,
    value: (instruction) => immediateValue(syntax, instruction),
  };
}

/** A label in the field `offset`. Its value is the address. */
export function label(
  relocation: RelocationRole,
  others: Immediate["relocations"] = {},
): NumberOperand {
  const [, unit, range] = relocationRoles[relocation];
  const sign = range === "unsigned" ? range : "signed";
  const { syntax, value } = immediate("offset", sign, {
    unit,
    relative: true,
    relocations: { "": relocation, ...others },
  });
  return {
    syntax,
    value: (instruction) => instruction.address + value(instruction),
  };
}

/** A bit field's first bit M and its length N, which is stored less one. */
export const fieldStart = immediate("imms");
export const fieldLength = immediate("imml", "unsigned", { bias: 1 });

/** `rev`'s M, which is stored less one, and its N. */
export const groupBits = immediate("imms", "unsigned", { bias: 1 });
export const unitBits = immediate("imml");
