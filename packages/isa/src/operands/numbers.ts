/** Operands that are numbers: immediates, offsets and labels. */

import type { Instruction, Operand, Written } from "../encoding/form.ts";
import {
  type RelocationRole,
  relocationRoles,
} from "../encoding/relocation-roles.ts";
import { type Immediate, number } from "../encoding/syntax.ts";
import { type ExpressionLike, symbol } from "../meaning/expressions.ts";

/** Its value is a symbol in a symbolic instruction, so a meaning computes with it only by builders. */
export interface NumberOperand extends Operand<ExpressionLike> {
  readonly syntax: Immediate;
  readonly number: (instruction: Instruction) => number;
}

/** For a meaning whose shape depends on the number. */
export function asNumber({ syntax, number }: NumberOperand): Written<number> {
  return { syntax, value: number };
}

/** What explanations call an immediate. */
export function immediateName({ field, relative, bias }: Immediate): string {
  return relative ? "label" : (field ?? `${bias}`);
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

/** For a label, the number is the address. */
export function immediate(
  ...description: Parameters<typeof number>
): NumberOperand {
  const syntax = number(...description);
  const numberIn = (instruction: Instruction): number =>
    immediateValue(syntax, instruction) +
    (syntax.relative ? instruction.address : 0);
  return {
    syntax,
    number: numberIn,
    value: (instruction) =>
      instruction.isSymbolic && syntax.field
        ? symbol(immediateName(syntax))
        : numberIn(instruction),
  };
}

/** A label in the field `offset`. */
export function label(
  relocation: RelocationRole,
  others: Immediate["relocations"] = {},
): NumberOperand {
  const [, unit, range] = relocationRoles[relocation];
  const sign = range === "unsigned" ? range : "signed";
  return immediate("offset", sign, {
    unit,
    relative: true,
    relocations: { "": relocation, ...others },
  });
}

/** A bit field's first bit M and its length N, which is stored less one. */
export const fieldStart = immediate("imms");
export const fieldLength = immediate("imml", "unsigned", { bias: 1 });

/** `rev`'s M, which is stored less one, and its N. */
export const groupBits = asNumber(immediate("imms", "unsigned", { bias: 1 }));
export const unitBits = asNumber(immediate("imml"));
