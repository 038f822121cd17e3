/** The contents of the sections once they are laid out. */
import type { Span } from "@linx/diagnostics";
import type {
  RelocationRole,
  RelocationType,
  RelocationTypes,
} from "@linx/isa";
import type { Address, Value } from "../expressions/evaluator.ts";
import type { Place, SectionBuilder } from "../sections/section-builder.ts";

/** A relocation whose symbol is still one of the source. */
export interface Reference {
  readonly place: Place;
  readonly type: RelocationType;
  readonly target: Address | undefined;
  readonly addend: bigint;
  /** Absent from a `.reloc` that gives the type, whose target is taken as it stands. */
  readonly role: RelocationRole | undefined;
  readonly span: Span;
  /** Of a low part, once it is paired: the `addtpc` that it completes. */
  high?: Reference;
}

export class Output {
  readonly references: Reference[] = [];
  readonly #bytes = new Map<SectionBuilder, Uint8Array>();
  readonly #types: RelocationTypes;

  constructor(types: RelocationTypes) {
    this.#types = types;
  }

  /** Leaves a value to the linker. The dialect must have a relocation for the role. */
  refer(
    place: Place,
    role: RelocationRole,
    { plus, addend }: Value,
    span: Span,
  ): void {
    const type = this.#types.forRole(role) as RelocationType;
    this.references.push({
      place,
      type,
      target: plus,
      addend,
      role,
      span,
      high: undefined,
    });
  }

  bytesOf(section: SectionBuilder): Uint8Array {
    const known = this.#bytes.get(section);
    if (known) return known;

    const bytes = section.spread();
    this.#bytes.set(section, bytes);
    return bytes;
  }
}
