/** The text of an instruction, where what is around it decides how it reads. */
import { print } from "@linx/encoder";
import type { Instruction } from "@linx/isa";
import { headerOf, skimBlock } from "./block.ts";
import type { Image } from "./image.ts";

export function textOf(image: Image, instruction: Instruction): string {
  return print(asRead(image, instruction), (target) => image.nameOf(target));
}

/** A lane header with no B.TEXT may have the bits of a tile operation, and is then that. */
export function asRead(image: Image, instruction: Instruction): Instruction {
  const {
    address,
    form: { role },
  } = instruction;
  const said = role.kind === "header" ? headerOf(instruction) : undefined;
  const { kindWithoutBody: kind, fieldsWithoutBody: fields } = said ?? {};
  if (!kind || !fields || skimBlock(image, address).kind !== kind)
    return instruction;

  const form = image.isa.forms.find(
    ({ mnemonic }) => mnemonic === `BSTART.${kind.name}`,
  );
  return form ? { form, fields, address } : instruction;
}
