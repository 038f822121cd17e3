/** What the descriptors' tables are made of. */
import type { Descriptor, Form, Instruction } from "../../encoding/form.ts";
import { type FieldValues, layout } from "../../encoding/layout.ts";
import { names, type Words } from "../../encoding/spelling.ts";
import { optional, type Syntax, word } from "../../encoding/syntax.ts";

export interface DescriptorRow {
  readonly mnemonic: string;
  readonly summary: string;
  readonly bits: string;
  readonly fixed?: FieldValues;
  readonly syntax: Syntax;
  readonly aliases?: readonly string[];
  readonly meaning: (instruction: Instruction) => Descriptor;
}

export function formOf({ bits, fixed, meaning, ...row }: DescriptorRow): Form {
  const role = { kind: "descriptor", meaning } as const;
  return { ...row, layout: layout(bits, fixed), role };
}

/** A word that is left out while its field has the value `absent`. */
export function attribute(
  expected: string,
  field: string,
  words: Words,
  absent = 0,
): Syntax {
  return optional(word(names(expected, field, words)), { [field]: absent });
}

export const flag = (text: string, field = text): Syntax =>
  attribute(`\`${text}\``, field, { 1: text });
