/** An instruction as text that assembles back to it. */
import {
  type Immediate,
  type Instruction,
  immediateValue,
  type Syntax,
} from "@linx/isa";
import { fits } from "./reserved.ts";

/** Gives an address a name, if it has one. */
export type Labeller = (address: number) => string | undefined;

/** A label that has no name is printed by its distance, as in `.+8`. */
export function print(instruction: Instruction, labeller?: Labeller): string {
  return printWith(instruction, (immediate) =>
    numberText(immediate, instruction, labeller),
  );
}

/** `textOf` may give something else to stand in place of a number. */
export function printWith(
  instruction: Instruction,
  textOf: (immediate: Immediate) => string | undefined,
): string {
  const { mnemonic, suffix, syntax } = instruction.form;
  const name = mnemonic + (suffix?.spell(instruction.fields) ?? "");
  const operands = write(syntax, instruction, textOf);
  return operands.length > 0 ? `${name} ${operands.join(", ")}` : name;
}

function write(
  syntax: Syntax,
  instruction: Instruction,
  textOf: (immediate: Immediate) => string | undefined,
): string[] {
  const { fields } = instruction;
  const writeAll = (items: readonly Syntax[]): string[] =>
    items.flatMap((item) => write(item, instruction, textOf));

  switch (syntax.kind) {
    case "immediate":
      return [textOf(syntax) ?? numberText(syntax, instruction)];
    case "keyword":
      return [`${syntax.key}=${numberText(syntax.value, instruction)}`];
    case "word": {
      const shift = syntax.shift && immediateValue(syntax.shift, instruction);
      return [`${syntax.spelling.spell(fields)}${shift ? `<<${shift}` : ""}`];
    }
    case "arrow": {
      const size = syntax.size ? `<${syntax.size.spell(fields)}>` : "";
      return [`->${syntax.spelling.spell(fields)}${size}`];
    }
    case "range":
      return [`${syntax.first.spell(fields)} ~ ${syntax.last.spell(fields)}`];
    case "writeback":
      return [`${syntax.spelling.spell(fields)}!`];
    case "sequence":
    case "anyOrder":
      return writeAll(syntax.items);
    case "brackets":
      return [`[${writeAll(syntax.items).join(", ")}]`];
    case "choice":
      return writeAll(
        syntax.items.filter((item) => fits(item, fields)).slice(0, 1),
      );
    case "implied":
    case "refusal":
      return [];
  }
}

function numberText(
  immediate: Immediate,
  instruction: Instruction,
  labeller?: Labeller,
): string {
  const value = immediateValue(immediate, instruction);
  if (!immediate.relative) return `${BigInt(value)}`;
  return (
    labeller?.(instruction.address + value) ??
    `.${value < 0 ? "" : "+"}${value}`
  );
}
