/** Every word that may start a statement, with where it may stand. */
import {
  type Form,
  fusedCalls,
  type InstructionSet,
  laneHeaders,
  memoize,
  pseudoInstructions,
  tileOperations,
} from "@linx/isa";
import { explain } from "./explain.ts";
import { variantOf } from "./meanings.ts";
import { entriesOf } from "./notation.ts";
import { type Placement, placesOf } from "./places.ts";

export interface Mnemonic {
  /** With its suffix, if it has one. */
  readonly name: string;
  /** Without its suffix. */
  readonly stem: string;
  readonly summary: string;
  readonly places: Placement;
}

/** A name comes once for each form that has it. */
export const mnemonicsOf = memoize(
  (isa: InstructionSet): readonly Mnemonic[] => [
    ...isa.forms.flatMap(mnemonicsOfForm),
    ...shorthandsOf(isa),
  ],
);

function mnemonicsOfForm(form: Form): Mnemonic[] {
  const { mnemonic: stem, summary, suffix } = form;
  const suffixes = suffix ? entriesOf(suffix).map(([text]) => text) : [""];
  const placesWith = (text: string): Placement =>
    placesOf(variantOf(form, text).instruction);

  // No other suffix changes where a form may stand.
  const local = ".local";
  const usual = placesWith("");
  const ofLocal = suffixes.includes(local) ? placesWith(local) : usual;
  return suffixes.map((text) => ({
    name: stem + text,
    stem,
    summary,
    places: text.includes(local) ? ofLocal : usual,
  }));
}

/** The statements that stand for several instructions. */
function shorthandsOf({ dialect }: InstructionSet): Mnemonic[] {
  const headers = [...laneHeaders.keys(), ...fusedCalls.keys()];
  const names = [
    ...headers.map((name) => name.toUpperCase()),
    ...pseudoInstructions.keys(),
  ];
  const instructions = names.flatMap((name) => {
    const [found] = explain(name, dialect.name);
    const form = found?.kind === "instruction" ? found.forms[0] : undefined;
    if (!form) return [];
    const { summary } = pseudoInstructions.get(name) ?? form;
    return { name, stem: name, summary, places: form.places };
  });

  const places: Placement = { relation: "begins", blocks: [] };
  const operations = Array.from(tileOperations, ([name, { summary }]) => ({
    name,
    stem: name,
    summary,
    places,
  }));
  return [...instructions, ...operations];
}
