/** Instructions, headers and descriptors. */
import {
  classOf,
  descriptorTexts,
  either,
  type Form,
  type InstructionSet,
  laneRefusal,
} from "@linx/isa";
import { type BitRange, bitRangesOf } from "./bits.ts";
import {
  type Meaning,
  meaningOf,
  type Variant,
  variantOf,
} from "./meanings.ts";
import { type Notation, notationOf } from "./notation.ts";
import { type Placement, placesOf } from "./places.ts";

export interface FormExplanation extends Notation {
  readonly summary: string;
  /** In bytes. */
  readonly size: number;
  readonly bits: readonly BitRange[];
  readonly places: Placement;
  readonly meaning: Meaning;
}

export interface InstructionExplanation {
  readonly kind: "instruction";
  readonly name: string;
  readonly forms: readonly FormExplanation[];
  readonly notes: readonly string[];
}

/** A mnemonic in lower case, with or without a suffix. */
export function explainInstruction(
  isa: InstructionSet,
  word: string,
): InstructionExplanation | undefined {
  const stem = word.slice(0, Math.max(0, word.lastIndexOf(".")));
  const suffix = word.slice(stem.length);
  const named = (name: string): Form[] =>
    isa.forms.filter(({ mnemonic, aliases = [] }) =>
      [mnemonic, ...aliases].some((each) => each.toLowerCase() === name),
    );

  const found = [
    ...named(word).map((form) => ({ form, suffix: "" })),
    ...named(stem)
      .filter((form) => form.suffix?.read(suffix))
      .map((form) => ({ form, suffix })),
  ];
  const first =
    found.find(({ form }) => form.mnemonic.toLowerCase() === word) ?? found[0];
  if (!first) return undefined;

  const { form } = first;
  const refusal = classOf(form) === "lane" && laneRefusal(isa.dialect);
  const notes = [
    form.aliases && `It may also be written ${form.aliases.join(" or ")}.`,
    form.wider &&
      `Where its target is too far, the assembler makes it ${form.wider}.`,
    localNote(form, first.suffix),
    refusal && `Note that ${refusal}.`,
  ];
  return {
    kind: "instruction",
    name: form.mnemonic,
    forms: found.map((each) => explainForm(each.form, each.suffix)),
    notes: notes.filter((note) => typeof note === "string"),
  };
}

/** `.local` changes where an access may stand. */
function localNote(form: Form, suffix: string): string | undefined {
  const local = ".local";
  if (suffix || !form.suffix?.read(local)) return undefined;

  const { blocks } = placesOf(variantOf(form, local).instruction);
  return `With ${local} it reaches a tile, and stands in ${either(blocks)} blocks.`;
}

function explainForm(form: Form, suffix: string): FormExplanation {
  const variant = variantOf(form, suffix);
  return {
    ...notationOf(form),
    summary: form.summary,
    size: form.layout.size,
    bits: bitRangesOf(form.layout),
    places: placesOf(variant.instruction),
    meaning: meaningInRole(variant),
  };
}

function meaningInRole(variant: Variant): Meaning {
  const { instruction } = variant;
  const { role } = instruction.form;
  if ("class" in role) return meaningOf(variant);

  const notes =
    role.kind === "descriptor"
      ? [descriptorTexts[role.meaning(instruction).kind]]
      : [];
  return { code: [], notes };
}
