/**
 * A template is an instruction with gaps for the values that are not known yet, and
 * the longer forms that it may grow into. With it, a statement need not be kept.
 */
import type { Bits, Form, InstructionSet, RelocationTypes } from "@linx/isa";
import { type ExpandedInstruction, expanded } from "./expansion/expanded.ts";
import { type Match, match } from "./matching/match.ts";
import type { Slot } from "./matching/slot.ts";

export interface EncodingTemplate extends Readonly<Bits> {
  readonly form: Form;
  /** One for each fixups operand. */
  readonly slots: readonly Slot[];
  /** The relocations that can fill them. */
  readonly types: RelocationTypes;
  /** The same instruction in the next longer form. */
  readonly wider: EncodingTemplate | undefined;
}

/** The 8-byte forms are used only where the source asks for them. */
const maxGrownSize = 6;

/** A source has many fixups instructions and few blanks, so they are shared. */
export class EncodingTemplates {
  /** Those of one slot and one word, by both. */
  readonly #shared = new Map<Slot, Map<number, EncodingTemplate>>();

  of(
    isa: InstructionSet,
    statement: ExpandedInstruction,
    matched: Match,
  ): EncodingTemplate {
    const { form, low, fixups } = matched;
    const isShared = fixups.length === 1 && form.layout.size <= 4;
    const slot = isShared ? fixups[0]?.slot : undefined;
    const known = slot && this.#shared.get(slot)?.get(low);
    if (known) return known;

    const slots = fixups.map((each) => each.slot);
    const wider = this.#widerThan(isa, statement, form);
    const types = isa.dialect.relocations;
    const template = { form, low, high: matched.high, slots, types, wider };

    if (slot) {
      const byWord =
        this.#shared.get(slot) ?? new Map<number, EncodingTemplate>();
      this.#shared.set(slot, byWord.set(low, template));
    }
    return template;
  }

  #widerThan(
    isa: InstructionSet,
    statement: ExpandedInstruction,
    form: Form,
  ): EncodingTemplate | undefined {
    if (!form.wider) return undefined;

    // The only number in an instruction that grows is its target.
    const widened = expanded(form.wider, statement.operands, statement);
    const wider = match(isa, widened, () => undefined);
    const isShortEnough = wider.ok && wider.form.layout.size <= maxGrownSize;
    return isShortEnough ? this.of(isa, statement, wider) : undefined;
  }
}
