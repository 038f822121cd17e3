/** Instructions as statements that give the same bits. */

import { type CodeSection, startsBlock } from "@linx/blocks";
import { getOrInsert } from "@linx/diagnostics";
import { assemblesBack, print, printRelocated } from "@linx/encoder";
import type { Instruction, InstructionSet } from "@linx/isa";
import type { Item } from "../items.ts";
import { digitsOf, rawInstruction } from "../raw-text.ts";
import type { Labels } from "./labels.ts";
import type { Relocations } from "./relocations.ts";
import type { Statement } from "./statement.ts";

export class CodeWriter {
  readonly #isa: InstructionSet;
  readonly #labels: Labels;
  /** By bits, whether the printed text assembles back to them. Finding out takes a parse. */
  readonly #roundTrips = new Map<string, boolean>();

  constructor(isa: InstructionSet, labels: Labels) {
    this.#isa = isa;
    this.#labels = labels;
  }

  /** The data between them is left out. */
  statements(
    code: CodeSection,
    items: readonly Item[],
    relocations: Relocations,
  ): Statement[] {
    return items
      .filter(({ isData }) => !isData)
      .map((item) => ({
        offset: item.offset,
        size: item.bytes.length,
        startsBlock: item.instruction && startsBlock(item.instruction),
        ...this.#spell(code, item, relocations),
      }));
  }

  #spell(
    code: CodeSection,
    item: Item,
    relocations: Relocations,
  ): Pick<Statement, "text" | "relocation"> {
    const { instruction, offset, bytes } = item;
    if (!instruction) return { text: rawInstruction(item) };
    if (item.isAmbiguous || !this.#assemblesBack(instruction, bytes))
      return { text: `${rawInstruction(item)}  # ${print(instruction)}` };

    // For a target that is left to the linker, the assembler takes the widest form.
    const sole = relocations.soleOf(offset, bytes.length);
    const text =
      sole &&
      !instruction.form.wider &&
      printRelocated(
        instruction,
        this.#isa.dialect.relocations,
        sole.type.number,
        sole.base,
        sole.addend,
      );
    if (text) return { text, relocation: sole.relocation };

    const isRelocated = relocations.references.after(offset - 1) === offset;
    return {
      text: print(instruction, (target) =>
        isRelocated
          ? undefined
          : this.#labels.at(code.section, target - code.address),
      ),
    };
  }

  #assemblesBack(instruction: Instruction, bytes: Uint8Array): boolean {
    return getOrInsert(this.#roundTrips, digitsOf(bytes), () =>
      assemblesBack(this.#isa, instruction),
    );
  }
}
