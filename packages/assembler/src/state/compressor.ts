/**
 * Tracks where `--compress` may shorten an instruction: from the header of a scalar block to
 * its end. A separated body has no header of its own, so it is never shortened.
 */
import { instructionOf, type Match } from "@linx/encoder";
import type { SectionBuilder } from "../sections/builder.ts";

export class Compressor {
  readonly #inScalarBlock = new Set<SectionBuilder>();

  /** Takes note of the next instruction, and tells whether it is of a scalar block. */
  admits(matched: Match, section: SectionBuilder): boolean {
    const { role } = matched.form;
    const sections = this.#inScalarBlock;

    if (role.kind === "stop") return sections.delete(section);
    if (role.kind === "template") sections.delete(section);
    if (role.kind === "header") {
      const { kind } = role.meaning(instructionOf(matched));
      if (kind.model === "scalar") sections.add(section);
      else sections.delete(section);
    }
    return sections.has(section);
  }

  /** Data in code may be any instruction. */
  interrupt(section: SectionBuilder): void {
    this.#inScalarBlock.delete(section);
  }
}
