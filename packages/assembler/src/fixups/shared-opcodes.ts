/**
 * Some headers have one opcode for DIRECT and CALL, which means CALL exactly when a setret
 * comes next, descriptors aside. Such a header written as CALL with no setret after it would thus
 * silently become a jump. It is relaxed to a form that encodes its branch type, so that the
 * validator sees the mistake, and not a different program.
 */
import type { Role } from "@linx/isa";
import type { SectionBuilder } from "../sections/builder.ts";
import type { InstructionFixups } from "./instructions.ts";

interface Watched {
  /** Its row among the fixups. */
  readonly header: number;
  /** Whether data or padding follows it, even if that turns out to be empty. */
  isInterrupted: boolean;
}

export class SharedOpcodeCheck {
  readonly #table: InstructionFixups;
  readonly #watched = new Map<SectionBuilder, Watched>();

  constructor(table: InstructionFixups) {
    this.#table = table;
  }

  watch(section: SectionBuilder, header: number): void {
    if (this.#sharedCodeOf(header))
      this.#watched.set(section, { header, isInterrupted: false });
  }

  interrupt(section: SectionBuilder): void {
    const watched = this.#watched.get(section);
    if (watched) watched.isInterrupted = true;
  }

  /** Takes note of the next instruction, or of the end of the section. */
  follow(section: SectionBuilder, next?: Role): void {
    if (this.#watched.size === 0) return;

    const watched = this.#watched.get(section);
    if (!watched || next?.kind === "descriptor") return;
    this.#watched.delete(section);

    const { header, isInterrupted } = watched;
    const isSetret = next?.kind === "setret";
    const decodesAsWritten =
      this.#sharedCodeOf(header) === "CALL"
        ? isSetret && !isInterrupted
        : !isSetret;
    if (decodesAsWritten) return;

    while (this.#sharedCodeOf(header)) {
      if (!this.#table.grow(header)) return;
    }
  }

  finish(): void {
    for (const section of this.#watched.keys()) this.follow(section);
  }

  #sharedCodeOf(header: number): "DIRECT" | "CALL" | undefined {
    const { role } = this.#table.form(header);
    return role.kind === "header" ? role.sharedCode : undefined;
  }
}
