/** Instructions as statements that give the same bits. */

import { type CodeSection, startsBlock } from "@linx/blocks";
import { getOrInsert } from "@linx/diagnostics";
import { assemblesBack, print, printRelocated } from "@linx/encoder";
import type { Instruction, InstructionSet } from "@linx/isa";
import type { Item } from "../items.ts";
import { digitsOf, rawInstruction } from "../raw-text.ts";
import type { Labels } from "./labels.ts";
import type { Relocations, Statement } from "./relocations.ts";

/** Gives a function that spells the items of a section. The data between them is left out. */
export function codeWriter(isa: InstructionSet, labels: Labels) {
  // By bits, whether the printed text assembles back to them. Finding out takes a parse.
  const roundTrips = new Map<string, boolean>();
  const isSpellable = (instruction: Instruction, bytes: Uint8Array) =>
    getOrInsert(roundTrips, digitsOf(bytes), () =>
      assemblesBack(isa, instruction),
    );

  function spell(
    code: CodeSection,
    item: Item,
    relocations: Relocations,
  ): Pick<Statement, "text" | "relocation"> {
    const { instruction, offset, bytes } = item;
    if (!instruction) return { text: rawInstruction(item) };
    if (item.isAmbiguous || !isSpellable(instruction, bytes))
      return { text: `${rawInstruction(item)}  # ${print(instruction)}` };

    // For a target that is left to the linker, the assembler takes the widest form.
    const sole = relocations.soleOf(offset, bytes.length);
    if (sole && !instruction.form.wider) {
      const { type, base, addend, relocation } = sole;
      const types = isa.dialect.relocations;
      const text = printRelocated(
        instruction,
        types,
        type.number,
        base,
        addend,
      );
      if (text) return { text, relocation };
    }

    const isRelocated = relocations.references.after(offset - 1) === offset;
    const labelAt = (target: number) =>
      labels.at(code.section, target - code.address);
    return { text: print(instruction, isRelocated ? undefined : labelAt) };
  }

  return (code: CodeSection, items: Item[], relocations: Relocations) =>
    items
      .filter(({ isData }) => !isData)
      .map((item) => ({
        offset: item.offset,
        size: item.bytes.length,
        startsBlock: item.instruction && startsBlock(item.instruction),
        ...spell(code, item, relocations),
      }));
}
