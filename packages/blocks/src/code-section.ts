/** A section of code at its address, with the relocations applied that need no other file. */
import type { Relocation, Section } from "@linx/elf";
import {
  applyRelocation,
  type RelocationType,
  type RelocationTypes,
  storedSize,
} from "@linx/isa";
import type { SymbolResolver } from "./symbols.ts";

export class CodeSection {
  readonly section: Section;
  readonly address: number;
  readonly end: number;
  readonly bytes: Uint8Array;
  /** A bit for each byte, set where an instruction starts whose target is not known. */
  #unresolved: Uint8Array | undefined;

  constructor(
    section: Section,
    address: number,
    types: RelocationTypes,
    place: SymbolResolver,
  ) {
    const { bytes, relocations } = section;
    this.section = section;
    this.address = address;
    this.end = address + bytes.length;
    this.bytes = relocations.length > 0 ? new Uint8Array(bytes) : bytes;
    this.#relocate(types, place);
  }

  /** `>>> 0` makes it a small integer in V8, where an address from a Float64Array is a double. */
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

  #relocate(types: RelocationTypes, place: SymbolResolver): void {
    const { section, address, bytes } = this;
    for (const relocation of section.relocations) {
      const { offset } = relocation;
      const type = types.numbered(relocation.type);
      if (type?.formula === "none") continue;

      const target = type && targetOf(type, relocation, place);
      const isApplied =
        type &&
        target !== undefined &&
        offset + type.size <= bytes.length &&
        applyRelocation(type, bytes, offset, target, address + offset) ===
          undefined;
      if (!isApplied) this.markUnresolved(offset);
    }
  }
}

/** The target, if this file decides it. Another file may override a weak symbol. */
function targetOf(
  { formula }: RelocationType,
  { symbol, addend }: Relocation,
  place: SymbolResolver,
): number | undefined {
  if (!symbol || symbol.binding === "weak") return undefined;

  const { section, value } = symbol;
  if (formula === "sizeCode" && typeof section === "object")
    return storedSize(section.bytes, Number(value + addend));

  const address = formula === "relative" ? place(symbol) : undefined;
  return address === undefined ? undefined : address + Number(addend);
}
