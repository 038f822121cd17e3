/**
 * The instructions that wait for the layout, a row each, in the order of the source.
 *
 * Every branch is one, and nearly all of those go to a bare label of their own section.
 * Such a distance is worked out here, from a typed array. For any other target,
 * and for whatever is wrong, a row becomes a `PendingInstruction`.
 */
import type { EncodingTemplate, Slot } from "@linx/encoder";
import { type Form, storeBits } from "@linx/isa";
import type { Evaluator } from "../expressions/evaluator.ts";
import type { SourceSymbol } from "../expressions/symbol-table.ts";
import type { Term } from "../expressions/terms.ts";
import type { Problem } from "../problems.ts";
import { withRoom } from "../sections/cells.ts";
import {
  offsetOf,
  type Place,
  type SectionBuilder,
} from "../sections/section-builder.ts";
import type { Output } from "./output.ts";
import { type Demands, measures, PendingInstruction } from "./resolver.ts";

// The cells of a row: its place, the span of a bare symbol, and the place of that symbol if it is near.
const offsetCell = 0;
const stretchesCell = 1;
const startCell = 2;
const endCell = 3;
const labelOffsetCell = 4;
const labelStretchesCell = 5;
const rowWidth = 6;

/** In place of a label's stretches. */
const notNear = -1;

/** What is kept of a statement that has more than a bare symbol. */
interface Operands {
  readonly terms: readonly Term[];
  readonly demands: Demands | undefined;
}

export class PendingTable {
  #cells: Int32Array = new Int32Array(0);
  readonly #sections: SectionBuilder[] = [];
  readonly #blanks: EncodingTemplate[] = [];
  readonly #operands: (SourceSymbol | Operands)[] = [];

  get length(): number {
    return this.#blanks.length;
  }

  /** It comes next in `section`. Gives its row. */
  add(
    section: SectionBuilder,
    blank: EncodingTemplate,
    terms: readonly Term[],
    demands?: Demands,
  ): number {
    const row = this.length;
    const term = terms[0] as Term;
    const isBare = term.kind === "symbol" && terms.length === 1 && !demands;
    this.#sections.push(section);
    this.#blanks.push(blank);
    this.#operands.push(isBare ? term.symbol : { terms, demands });

    const at = row * rowWidth;
    const { offset, stretches } = section.here();
    const cells = withRoom(this.#cells, at + rowWidth);
    cells[at + offsetCell] = offset;
    cells[at + stretchesCell] = stretches;
    cells[at + startCell] = term.start;
    cells[at + endCell] = term.end;
    cells[at + labelStretchesCell] = notNear;
    this.#cells = cells;

    const { wider, layout } = blank.form;
    if (wider) section.addStretch(layout.size, true);
    else section.reserve(layout.size);
    return row;
  }

  form(row: number): Form {
    return this.#blank(row).form;
  }

  /** Gives it the next longer form, and tells whether there is one. */
  grow(row: number): boolean {
    const { wider } = this.#blank(row);
    if (!wider) return false;

    this.#blanks[row] = wider;
    const stretch = this.#cell(row, stretchesCell);
    this.#section(row).resize(stretch, wider.form.layout.size);
    return true;
  }

  /** Once every symbol has its definition. */
  findLabels(): void {
    for (let row = 0; row < this.length; row++) {
      const symbol = this.#operands[row] as SourceSymbol | Operands;
      if ("terms" in symbol) continue;

      const label = symbol.definition;
      const { operand } = this.#slot(row);
      const isNear =
        label?.kind === "place" &&
        operand.relocations?.[""] &&
        measures(operand, this.#section(row), symbol, label);
      if (!isNear) continue;

      this.#cells[row * rowWidth + labelOffsetCell] = label.offset;
      this.#cells[row * rowWidth + labelStretchesCell] = label.stretches;
    }
  }

  /** The rows that can grow, and are not `margin` bytes within reach. */
  shortBy(margin: bigint, evaluator: Evaluator): number[] {
    const isExact = margin === 0n;
    const rows: number[] = [];
    for (let row = 0; row < this.length; row++) {
      if (!this.#blank(row).wider) continue;

      const isShort =
        isExact && this.#isNear(row)
          ? !this.#slot(row).fit(this.#distance(row))
          : this.instruction(row).fallsShort(evaluator, margin);
      if (isShort) rows.push(row);
    }
    return rows;
  }

  finish(
    row: number,
    evaluator: Evaluator,
    output: Output,
  ): Problem | undefined {
    const { low, high, form } = this.#blank(row);
    const bits = { low, high };
    if (!this.#isNear(row) || !this.#slot(row).fit(this.#distance(row), bits))
      return this.instruction(row).finish(evaluator, output);

    const bytes = output.bytesOf(this.#section(row));
    storeBits(bytes, offsetOf(this.place(row)), form.layout.size, bits);
    return undefined;
  }

  instruction(row: number): PendingInstruction {
    const place = this.place(row);
    const blank = this.#blank(row);
    const kept = this.#operands[row] as SourceSymbol | Operands;
    if ("terms" in kept)
      return new PendingInstruction(place, blank, kept.terms, kept.demands);

    const start = this.#cell(row, startCell);
    const end = this.#cell(row, endCell);
    const term: Term = { kind: "symbol", symbol: kept, start, end };
    return new PendingInstruction(place, blank, [term], undefined);
  }

  #isNear(row: number): boolean {
    return this.#cell(row, labelStretchesCell) !== notNear;
  }

  #distance(row: number): number {
    const label = this.#section(row).offsetOf({
      offset: this.#cell(row, labelOffsetCell),
      stretches: this.#cell(row, labelStretchesCell),
    });
    return label - offsetOf(this.place(row));
  }

  place(row: number): Place {
    return {
      section: this.#section(row),
      offset: this.#cell(row, offsetCell),
      stretches: this.#cell(row, stretchesCell),
    };
  }

  #blank(row: number): EncodingTemplate {
    return this.#blanks[row] as EncodingTemplate;
  }

  #slot(row: number): Slot {
    return this.#blank(row).slots[0] as Slot;
  }

  #section(row: number): SectionBuilder {
    return this.#sections[row] as SectionBuilder;
  }

  #cell(row: number, cell: number): number {
    return this.#cells[row * rowWidth + cell] as number;
  }
}
