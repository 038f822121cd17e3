/**
 * An instruction with gaps for the values that are not known yet, and the longer
 * forms that it may grow into. With this, its statement need not be kept.
 */
import type { Bits, Form, InstructionSet } from "@linx/isa";
import { type Match, match } from "./match.ts";
import type { Piece } from "./piece.ts";
import type { Slot } from "./slot.ts";

export interface Blank extends Readonly<Bits> {
  readonly form: Form;
  /** One for each pending operand. */
  readonly slots: readonly Slot[];
  /** The same instruction in the next longer form. */
  readonly wider: Blank | undefined;
}

/** The 8-byte forms are used only where the source asks for them. */
const maxGrownSize = 6;

/** Those that grow, by their bits. They are shared, as they differ in a register at most. */
const growing = new Map<Form, Map<number, Blank>>();

export function blankOf(
  isa: InstructionSet,
  statement: Piece,
  matched: Match,
): Blank {
  const { form, low } = matched;
  if (!form.wider) return toBlank(matched, undefined);

  const known = growing.get(form)?.get(low);
  if (known) return known;

  // The only number in an instruction that grows is its target.
  const mnemonic = { ...statement.mnemonic, name: form.wider };
  const wider = match(isa, { ...statement, mnemonic }, () => undefined);
  const canGrow = wider.ok && wider.form.layout.size <= maxGrownSize;
  const blank = toBlank(
    matched,
    canGrow ? blankOf(isa, statement, wider) : undefined,
  );

  growing.set(form, (growing.get(form) ?? new Map()).set(low, blank));
  return blank;
}

function toBlank(
  { form, low, high, pending }: Match,
  wider: Blank | undefined,
): Blank {
  return { form, low, high, slots: pending.map(({ slot }) => slot), wider };
}
