/**
 * Some headers have one code for DIRECT and CALL, and are read as CALL exactly
 * when a setret comes next, descriptors aside. Where that reading would not be
 * what the source says, the header grows into a form that spells out its branch
 * type. The validator then sees the mistake, and not a different program.
 */
import type { Role } from "@linx/isa";
import type { SectionBuilder } from "../sections/section-builder.ts";
import type { PendingTable } from "./instruction-table.ts";

interface Watched {
  /** Its row. */
  readonly header: number;
  /** Whether data or padding, which may come to nothing, stands after it. */
  isInterrupted: boolean;
}

export class SharedCodeWatch {
  readonly #table: PendingTable;
  readonly #watched = new Map<SectionBuilder, Watched>();

  constructor(table: PendingTable) {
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
    const isTruthful =
      this.#sharedCodeOf(header) === "CALL"
        ? isSetret && !isInterrupted
        : !isSetret;
    if (isTruthful) return;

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
