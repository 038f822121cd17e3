/**
 * Pairs each low part of an address with its high part, an `addtpc`.
 *
 * A low part depends on where its `addtpc` is, so the object must say which one that is.
 * The source may name the label of the `addtpc`, or repeat its target. Several may have
 * that target, and a target may itself be a label on one. So the choice goes by the
 * register that the low part adds to, and where that leaves a doubt it is an error.
 */
import { classOf, isThroughGot } from "@linx/isa";
import { isExported } from "../expressions/symbol-table.ts";
import type { Output, Reference } from "../fixups/output.ts";
import type { Problem } from "../problems.ts";
import { offsetOf, type SectionBuilder } from "../sections/section-builder.ts";
import type { Assembly } from "../state/assembly.ts";
import { ReachingDefinitions } from "./reaching-definitions.ts";

export function pairLowParts(assembly: Assembly, output: Output): void {
  const { references } = output;
  const lows = references.filter(
    ({ type, role }) => role && type.formula === "low",
  );
  if (lows.length === 0) return;

  const pairing = new Pairing(assembly, output);
  for (const low of lows) {
    const found = pairing.highOf(low);
    if ("code" in found) assembly.problems.add(found);
    else low.high = found;
  }
}

interface Code {
  /** By offset. */
  readonly highs: Map<number, Reference>;
  readonly flow: ReachingDefinitions;
}

class Pairing {
  readonly #code = new Map<SectionBuilder, Code>();
  /** The high parts by target, which few sources need. */
  #byTarget: Map<string, Reference[]> | undefined;

  constructor(
    { isa, sections, symbols, instructions }: Assembly,
    output: Output,
  ) {
    for (const section of sections.all()) {
      const flow = new ReachingDefinitions(isa, section, output);
      this.#code.set(section, { highs: new Map(), flow });
    }

    for (const reference of output.references) {
      const { place, type, target, addend } = reference;
      const { highs, flow } = this.#of(place.section);
      if (type.formula === "high") highs.set(offsetOf(place), reference);
      flow.relocated.add(offsetOf(place));

      // Neither a low part nor debugging information leads execution anywhere.
      const mayLead =
        type.formula !== "low" && place.section.header.flags.alloc;
      if (mayLead && target?.place?.section.header.flags.execute)
        this.#of(target.place.section).flow.entries.add(
          offsetOf(target.place) + Number(addend),
        );
    }
    for (const { definition } of symbols.all().filter(isExported)) {
      if (definition?.kind === "place")
        this.#of(definition.section).flow.entries.add(offsetOf(definition));
    }
    for (let row = 0; row < instructions.length; row++) {
      if (classOf(instructions.form(row)) !== "branch") continue;
      const place = instructions.place(row);
      this.#of(place.section).flow.noteBranch(offsetOf(place));
    }
  }

  highOf(low: Reference): Reference | Problem {
    const { highs, flow } = this.#of(low.place.section);
    const offset = offsetOf(low.place);
    const labelled = this.#labelledBy(low);
    const suits = (high: Reference): boolean =>
      high === labelled ||
      (isSpelledAlike(high, low) && isOfGot(high) === isOfGot(low)) ||
      targetOf(high) === targetOf(low);

    const previous = highs.get(offset - 4);
    if (
      previous?.type.size === 4 &&
      suits(previous) &&
      flow.feeds(offset - 4, offset)
    )
      return previous;

    const origins = flow.originsOfBase(offset).map((each) => highs.get(each));
    const known = origins.filter((high) => high !== undefined);
    const isComplete = known.length > 0 && known.length === origins.length;
    const sharers = this.#sharersOf(low);

    // A label that no `addtpc` has for its target can mean only the one that it is on.
    const isNamed = !sharers.some((high) => isSpelledAlike(high, low));
    const mayReach = !isComplete || known.some((high) => high === labelled);
    if (labelled && isNamed && mayReach) return labelled;

    const [high, rival] = new Set(
      isComplete
        ? known
        : [...known, ...sharers.slice(0, 2), labelled ?? []].flat(),
    );
    if (!high || (!rival && !suits(high))) return unpaired(low);
    return rival ? ambiguous(low) : high;
  }

  #of(section: SectionBuilder): Code {
    return this.#code.get(section) as Code;
  }

  #labelledBy(low: Reference): Reference | undefined {
    const place = isOfGot(low) ? undefined : low.target?.place;
    return (
      place &&
      this.#of(place.section).highs.get(offsetOf(place) + Number(low.addend))
    );
  }

  /** The high parts with the target of `low`. */
  #sharersOf(low: Reference): readonly Reference[] {
    if (!this.#byTarget) {
      this.#byTarget = new Map();
      for (const { highs } of this.#code.values()) {
        for (const high of highs.values()) {
          const sharers = this.#byTarget.get(targetOf(high)) ?? [];
          sharers.push(high);
          this.#byTarget.set(targetOf(high), sharers);
        }
      }
    }
    return this.#byTarget.get(targetOf(low)) ?? [];
  }
}

/** Equal for two spellings of one address. The linker may move a weak symbol. */
function targetOf(reference: Reference): string {
  const { target, addend } = reference;
  const place = target?.symbol.binding === "weak" ? undefined : target?.place;
  const { name, group } = place?.section.header ?? {};
  const sum = addend + BigInt(place ? offsetOf(place) : 0);
  const base = place ? [name, group] : target?.symbol.name;
  return JSON.stringify([isOfGot(reference), base, `${sum}`]);
}

function isOfGot({ role, type }: Reference): boolean {
  return isThroughGot(role ?? type.role);
}

function isSpelledAlike(a: Reference, b: Reference): boolean {
  return a.target?.symbol === b.target?.symbol && a.addend === b.addend;
}

const cure =
  "put a label on the `addtpc` and name that: `1: addtpc %tpcrel_hi(x), ->t`, then `addi t#1, %tpcrel_lo(1b), ->a0`";

function unpaired({ span }: Reference): Problem {
  const message =
    "this low part has no high part: its register does not come from an `addtpc` with this target or this label";
  return { code: "expression", message, span, help: cure };
}

function ambiguous({ span }: Reference): Problem {
  const message =
    "this low part is ambiguous: its register may come from more than one `addtpc`, and each needs a low part of its own";
  return { code: "expression", message, span, help: cure };
}
