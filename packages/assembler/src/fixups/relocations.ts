/** The relocations that fixups leave to the linker. */
import type { Span } from "@linx/diagnostics";
import type {
  RelocationRole,
  RelocationType,
  RelocationTypes,
} from "@linx/isa";
import type {
  Address,
  Evaluator,
  RelocatableValue,
} from "../expressions/evaluator.ts";
import type { SourceSymbol } from "../expressions/symbols.ts";
import type { Problem } from "../problems.ts";
import type { SectionPlace } from "../sections/builder.ts";

/** A relocation whose symbol is still one of the source. */
export interface SourceRelocation {
  readonly place: SectionPlace;
  readonly type: RelocationType;
  readonly target: Address | undefined;
  readonly addend: bigint;
  /** Absent if `.reloc` gave the type. Such a relocation is emitted as written, and is not paired. */
  readonly role: RelocationRole | undefined;
  readonly span: Span;
  /** Of a low part, once it is paired: the `addtpc` that it completes. */
  high?: SourceRelocation;
}

/** Writes something that had to wait for the layout: data, padding or a relocation. */
export type Fixup = (
  evaluator: Evaluator,
  relocations: RelocationList,
) => Problem | undefined;

export class RelocationList {
  readonly all: SourceRelocation[] = [];

  /** The symbols that an `addtpc` has named so far. */
  readonly withHighPart = new Set<SourceSymbol>();

  readonly #types: RelocationTypes;

  constructor(types: RelocationTypes) {
    this.#types = types;
  }

  /** Leaves a value to the linker. The dialect must have a relocation for the role. */
  add(
    place: SectionPlace,
    role: RelocationRole,
    { plus, addend }: RelocatableValue,
    span: Span,
  ): void {
    const type = this.#types.forRole(role) as RelocationType;
    if (
      plus &&
      !type.throughGot &&
      (type.formula === "high" || type.formula === "page")
    )
      this.withHighPart.add(plus.symbol);
    this.all.push({
      place,
      type,
      target: plus,
      addend,
      role,
      span,
      high: undefined,
    });
  }
}
