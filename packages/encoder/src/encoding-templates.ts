/**
 * An encoding template is an instruction's bits, with zeros where its fixups go, and the longer
 * forms that relaxation may grow it into. `C.BSTART COND, x` and `C.BSTART COND, y` share one,
 * so the assembler keeps only a template and a target for each, and not the statement.
 */
import { getOrInsert } from "@linx/diagnostics";
import type { Bits, Form, InstructionSet, RelocationTypes } from "@linx/isa";
import { type ExpandedInstruction, expanded } from "./expansion/expanded.ts";
import { type Match, match } from "./matching/match.ts";
import type { Slot } from "./matching/slot.ts";

export interface EncodingTemplate extends Readonly<Bits> {
  readonly form: Form;
  /** One for each fixup. */
  readonly slots: readonly Slot[];
  /** The relocations that can fill them. */
  readonly types: RelocationTypes;
  /** The same instruction in the next longer form. */
  readonly wider: EncodingTemplate | undefined;
}

/** The 8-byte forms are used only where the source asks for them. */
const maxGrownSize = 6;

/** Interns templates: a source has many instructions with fixups, and few templates. */
export class EncodingTemplates {
  /** The templates that have one slot and up to 32 bits, by slot and then by bits. */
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

    if (slot)
      getOrInsert(this.#shared, slot, () => new Map()).set(low, template);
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
