/** The contents of the sections once they are laid out. */
import type { RelocationType } from "@linx/isa";
import type { Address } from "./evaluator.ts";
import type { Place, SectionBuilder } from "./section-builder.ts";

/** A relocation whose symbol is still one of the source. */
export interface Reference {
  readonly place: Place;
  readonly type: RelocationType;
  readonly target: Address | undefined;
  readonly addend: bigint;
}

export class Output {
  readonly references: Reference[] = [];
  readonly #bytes = new Map<SectionBuilder, Uint8Array>();

  bytesOf(section: SectionBuilder): Uint8Array {
    const known = this.#bytes.get(section);
    if (known) return known;

    const bytes = section.spread();
    this.#bytes.set(section, bytes);
    return bytes;
  }
}
