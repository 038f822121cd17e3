import type { FieldValues, Spelling, Syntax } from "@linx/isa";
import { fits } from "./reserved.ts";

/** The spellings of the registers and keywords that an instruction is printed with, in order. */
export function spellingsOf(syntax: Syntax, fields: FieldValues): Spelling[] {
  if (syntax.kind === "word" || syntax.kind === "arrow")
    return [syntax.spelling];
  if (!("items" in syntax)) return [];

  const items =
    syntax.kind === "choice"
      ? syntax.items.filter((item) => fits(item, fields)).slice(0, 1)
      : syntax.items;
  return items.flatMap((item) => spellingsOf(item, fields));
}
