/**
 * The instructions that have fixups, in source order. Each has an encoding template, whose
 * slots are filled after layout. One in five lines of a compiler's output is such an
 * instruction, so each is a row in parallel arrays, and not an object.
 */
import type {
  EncodingTemplate,
  ExpandedInstruction,
  Slot,
} from "@linx/encoder";
import { classOf, type Form, storeBits } from "@linx/isa";
import { type Evaluator, isProblem } from "../expressions/evaluator.ts";
import type { SourceSymbol } from "../expressions/symbols.ts";
import { isLiteral, type Term } from "../expressions/terms.ts";
import type { Problem } from "../problems.ts";
import {
  offsetOf,
  type SectionBuilder,
  type SectionPlace,
} from "../sections/builder.ts";
import { SpanTable } from "../sections/source-map.ts";
import type { RelocationList } from "./relocations.ts";
import { resolveFixup } from "./resolver.ts";

export interface Operands
  extends Pick<ExpandedInstruction, "check" | "isOfPseudo"> {
  /** One for each slot of the template. */
  readonly terms: readonly Term[];
}

export class InstructionFixups {
  /** The place of each instruction, and the span of its first term. */
  readonly #spans = new SpanTable();
  readonly #sections: SectionBuilder[] = [];
  readonly #templates: EncodingTemplate[] = [];
  /** The usual operand, a bare symbol, is stored without a term around it. */
  readonly #firstTerms: (SourceSymbol | Term)[] = [];
  /** Only where there is more to them than the first term. */
  readonly #operands: (Operands | undefined)[] = [];

  get length(): number {
    return this.#templates.length;
  }

  /** Appends an instruction to `section`, and gives its row. */
  add(
    section: SectionBuilder,
    template: EncodingTemplate,
    operands: Operands,
  ): number {
    const { terms, check, isOfPseudo } = operands;
    const term = terms[0] as Term;
    const hasMore = terms.length > 1 || check || isOfPseudo;
    const { offset, fragments } = section.here();
    this.#spans.add(offset, fragments, term);
    this.#sections.push(section);
    this.#templates.push(template);
    this.#firstTerms.push(term.kind === "symbol" ? term.symbol : term);
    this.#operands.push(hasMore ? operands : undefined);

    const { wider, layout } = template.form;
    if (wider) section.addFragment(layout.size, true);
    else section.reserve(layout.size);
    return this.length - 1;
  }

  form(row: number): Form {
    return this.#template(row).form;
  }

  place(row: number): SectionPlace {
    return {
      section: this.#sections[row] as SectionBuilder,
      offset: this.#spans.offset(row),
      fragments: this.#spans.fragments(row),
    };
  }

  /** Relaxes it to the next longer form, and tells whether there is one. */
  grow(row: number): boolean {
    const { wider } = this.#template(row);
    if (!wider) return false;

    this.#templates[row] = wider;
    const { section, fragments } = this.place(row);
    section.resize(fragments, wider.form.layout.size);
    return true;
  }

  /** Whether it can grow, and its target needs a relocation or is not in range by `margin` bytes. */
  mustGrow(row: number, evaluator: Evaluator, margin: bigint): boolean {
    const template = this.#template(row);
    if (!template.wider) return false;

    // A relaxable instruction has one fixup, its target.
    const slot = template.slots[0] as Slot;
    const term = this.#term(row, 0);
    const value = resolveFixup(template, 0, term, this.place(row), evaluator);
    if (typeof value === "object") return "role" in value;
    return !slot.fit(
      margin ? BigInt(value) + (value < 0 ? -margin : margin) : value,
    );
  }

  /** Writes the instruction. After an error its slots stay empty, so that a draft still decodes. */
  apply(
    row: number,
    evaluator: Evaluator,
    relocations: RelocationList,
  ): Problem | undefined {
    const template = this.#template(row);
    const { form, slots, low, high } = template;
    const place = this.place(row);
    const bits = { low, high };
    let problem: Problem | undefined;

    for (let index = 0; index < slots.length && !problem; index++) {
      const slot = slots[index] as Slot;
      const term = this.#term(row, index);
      const value = resolveFixup(
        template,
        index,
        term,
        place,
        evaluator,
        relocations,
      );

      if (typeof value !== "object") {
        problem = this.#operands[row]?.check?.(BigInt(value));
        if (!problem && !slot.fit(value, bits))
          problem = slot.misfit(value, term);
      } else if ("role" in value) {
        relocations.add(place, value.role, value.value, term);
      } else {
        problem = value;
      }
    }

    const bytes = place.section.contents;
    storeBits(
      bytes,
      offsetOf(place),
      form.layout.size,
      problem ? template : bits,
    );
    return problem;
  }

  /** A target such as `. + 8`, which counts bytes of code and so assumes the instructions' lengths. */
  countedTarget(row: number, evaluator: Evaluator): Term | undefined {
    const { form, slots } = this.#template(row);
    if (this.#operands[row]?.isOfPseudo || classOf(form) === "branch")
      return undefined;

    const terms = slots.map((_, index) => this.#term(row, index));
    return terms.find((term, index) => {
      const value = evaluator.evaluate(term);
      if (!slots[index]?.operand.relative || isProblem(value)) return false;

      const isInCode = value.plus?.place?.section.header.flags.execute;
      const isControl = form.role.kind !== "operation";
      return (
        value.addend !== 0n && (isLiteral(term) || (isInCode && isControl))
      );
    });
  }

  #template(row: number): EncodingTemplate {
    return this.#templates[row] as EncodingTemplate;
  }

  #term(row: number, index: number): Term {
    const stored = this.#firstTerms[row] as SourceSymbol | Term;
    if (index > 0) return this.#operands[row]?.terms[index] as Term;
    if ("kind" in stored) return stored;

    const { start, end } = this.#spans.span(row);
    return { kind: "symbol", symbol: stored, start, end };
  }
}
