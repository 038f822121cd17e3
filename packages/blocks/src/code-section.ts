/** A section of code at its address, with the relocations applied that need no other file. */
import type { Section } from "@linx/elf";
import { relocationType, tryRelocation } from "@linx/isa";
import type { Placer } from "./symbols.ts";

export class CodeSection {
  readonly section: Section;
  readonly address: number;
  readonly end: number;
  readonly bytes: Uint8Array;
  /** A bit for each byte, set where an instruction starts whose target is not known. */
  #unresolved: Uint8Array | undefined;

  constructor(section: Section, address: number, place: Placer) {
    const { bytes, relocations } = section;
    this.section = section;
    this.address = address;
    this.end = address + bytes.length;
    this.bytes = relocations.length > 0 ? new Uint8Array(bytes) : bytes;
    this.#relocate(place);
  }

  /** The shift keeps it a small integer, which an address from a table is not. */
  offsetOf(address: number): number {
    return (address - this.address) >>> 0;
  }

  isResolved(offset: number): boolean {
    const marks = this.#unresolved?.[offset >>> 3] ?? 0;
    return (marks & (1 << (offset & 7))) === 0;
  }

  markUnresolved(offset: number): void {
    if (offset >= this.bytes.length) return;
    this.#unresolved ??= new Uint8Array(Math.ceil(this.bytes.length / 8));
    (this.#unresolved[offset >>> 3] as number) |= 1 << (offset & 7);
  }

  #relocate(place: Placer): void {
    const { section, address, bytes } = this;
    for (const {
      offset,
      type: number,
      symbol,
      addend,
    } of section.relocations) {
      const type = relocationType(number);
      // Another file may override a weak symbol.
      const target =
        type?.formula === "relative" && symbol && symbol.binding !== "weak"
          ? place(symbol)
          : undefined;
      const isApplied =
        type &&
        target !== undefined &&
        offset + type.size <= bytes.length &&
        tryRelocation(
          type,
          bytes,
          offset,
          target + Number(addend),
          address + offset,
        );
      if (!isApplied) this.markUnresolved(offset);
    }
  }
}
