/**
 * Pairs each `%tpcrel_lo` with the `addtpc` whose result it completes.
 *
 * As with RISC-V's `%pcrel_lo`, the relocation of a low part names a label on the instruction
 * with the high part. Source may give that label, or repeat the target:
 *
 *     addtpc %tpcrel_hi(x), ->a0       A
 *     addtpc %tpcrel_hi(x), ->a1       B
 *     addi a0, %tpcrel_lo(x), ->a0     pairs with A, the reaching definition of a0
 *
 * If the register cannot be traced, as after a spill, the target must have only one `addtpc`.
 */
import { groupBy } from "@linx/diagnostics";
import { isThroughGot } from "@linx/isa";
import type {
  RelocationList,
  SourceRelocation,
} from "../fixups/relocations.ts";
import { controlFlowOf } from "../flow/control-flow.ts";
import { ReachingDefinitions } from "../flow/reaching-definitions.ts";
import type { Problem } from "../problems.ts";
import { offsetOf, type SectionBuilder } from "../sections/builder.ts";
import type { Assembly } from "../state/assembly.ts";

export function pairLowParts(
  assembly: Assembly,
  relocations: RelocationList,
): void {
  let pairing: Pairing | undefined;
  for (const low of relocations.all) {
    if (!low.role || low.type.formula !== "low") continue;

    pairing ??= new Pairing(assembly, relocations);
    const found = pairing.highOf(low);
    if ("code" in found) assembly.problems.add(found);
    else low.high = found;
  }
}

interface Code {
  /** By offset. */
  readonly highs: Map<number, SourceRelocation>;
  readonly flow: ReachingDefinitions;
}

class Pairing {
  readonly #code = new Map<SectionBuilder, Code>();
  /** The high parts by target. Only the slow path needs them. */
  #byTarget: Map<string, SourceRelocation[]> | undefined;

  constructor(assembly: Assembly, relocations: RelocationList) {
    for (const [section, graph] of controlFlowOf(assembly, relocations)) {
      const flow = new ReachingDefinitions(graph);
      this.#code.set(section, { highs: new Map(), flow });
    }
    for (const relocation of relocations.all) {
      const { place, type } = relocation;
      if (type.formula === "high")
        this.#of(place.section).highs.set(offsetOf(place), relocation);
    }
  }

  highOf(low: SourceRelocation): SourceRelocation | Problem {
    const { highs, flow } = this.#of(low.place.section);
    const offset = offsetOf(low.place);
    // The first test is a fast path for the last.
    const matches = (high: SourceRelocation): boolean =>
      (isSpelledAlike(high, low) && isOfGot(high) === isOfGot(low)) ||
      high === this.#labelledBy(low) ||
      targetOf(high) === targetOf(low);

    // Fast path: the `addtpc` comes just before, so no control-flow graph is needed.
    const previous = highs.get(offset - 4);
    if (
      previous?.type.size === 4 &&
      matches(previous) &&
      flow.feeds(offset - 4, offset)
    )
      return previous;

    const labelled = this.#labelledBy(low);
    const origins = flow.originsOfBase(offset).map((each) => highs.get(each));
    const known = origins.filter((high) => high !== undefined);
    const isComplete = known.length > 0 && known.length === origins.length;
    const sameTarget = this.#highsWithTargetOf(low);

    // In `f: addtpc x` ... `%tpcrel_lo(f)`, `f` means that `addtpc`, unless some `addtpc` has `f` for its target.
    const meansLabel = !sameTarget.some((high) => isSpelledAlike(high, low));
    const hasNoRival = known.every((high) => high === labelled);
    if (labelled && meansLabel && hasNoRival) return labelled;

    // Where a definition is unknown, any `addtpc` with this target or label is a candidate.
    const [high, other] = new Set(
      isComplete
        ? known
        : [...known, ...sameTarget.slice(0, 2), labelled ?? []].flat(),
    );
    if (other) return problemAt(low, ambiguous);
    return high && matches(high) ? high : problemAt(low, unpaired);
  }

  #of(section: SectionBuilder): Code {
    return this.#code.get(section) as Code;
  }

  #labelledBy(low: SourceRelocation): SourceRelocation | undefined {
    const place = isOfGot(low) ? undefined : low.target?.place;
    return (
      place &&
      this.#of(place.section).highs.get(offsetOf(place) + Number(low.addend))
    );
  }

  #highsWithTargetOf(low: SourceRelocation): readonly SourceRelocation[] {
    this.#byTarget ??= groupBy(
      [...this.#code.values()].flatMap(({ highs }) => [...highs.values()]),
      targetOf,
    );
    return this.#byTarget.get(targetOf(low)) ?? [];
  }
}

/** A key that is equal for two spellings of one address. A weak symbol goes by name, as it may be replaced. */
function targetOf(relocation: SourceRelocation): string {
  const { target, addend } = relocation;
  const place = target?.symbol.binding === "weak" ? undefined : target?.place;
  const { name, group } = place?.section.header ?? {};
  const sum = addend + BigInt(place ? offsetOf(place) : 0);
  const base = place ? [name, group] : target?.symbol.name;
  return JSON.stringify([isOfGot(relocation), base, `${sum}`]);
}

function isOfGot({ role, type }: SourceRelocation): boolean {
  return isThroughGot(role ?? type.role);
}

function isSpelledAlike(a: SourceRelocation, b: SourceRelocation): boolean {
  return a.target?.symbol === b.target?.symbol && a.addend === b.addend;
}

const unpaired =
  "has no high part: its register does not come from an `addtpc` with this target or this label";
const ambiguous =
  "is ambiguous: its register may come from more than one `addtpc`, and each needs a low part of its own";

function problemAt({ span }: SourceRelocation, complaint: string): Problem {
  const message = `this low part ${complaint}`;
  const help =
    "put a label on the `addtpc` and name that: `1: addtpc %tpcrel_hi(x), ->t`, then `addi t#1, %tpcrel_lo(1b), ->a0`";
  return { code: "expression", message, span, help };
}
