/** Which statement made each byte of a code section. */
import { lastAtOrBefore, type Span } from "@linx/diagnostics";
import { type Side, sideBytes } from "@linx/isa";
import { withRoom } from "./cells.ts";
import type { SectionBuilder } from "./section-builder.ts";

// A row for each statement, where an object would take several times the room.
const offsetCell = 0;
const stretchesCell = 1;
const startCell = 2;
const endCell = 3;
const rowWidth = 4;

export class SourceMap {
  readonly #section: SectionBuilder;
  #cells: Int32Array = new Int32Array(0);
  #rows = 0;

  constructor(section: SectionBuilder) {
    this.#section = section;
  }

  /** For what comes next in the section, from its byte `from` on. */
  add({ start, end }: Span, from = 0): void {
    const at = rowWidth * this.#rows++;
    const { offset, stretches } = this.#section.here();
    const cells = withRoom(this.#cells, at + rowWidth);
    cells[at + offsetCell] = offset + from;
    cells[at + stretchesCell] = stretches;
    cells[at + startCell] = start;
    cells[at + endCell] = end;
    this.#cells = cells;
  }

  /** For the descriptor that was added last. */
  addSides(sides: Readonly<Record<Side, Span>>): void {
    for (const side of ["inputs", "output"] as const)
      this.add(sides[side], sideBytes[side]);
  }

  /** Once the section is laid out. The result does not keep it in memory. */
  laidOut(): Statements {
    const cells = this.#cells.subarray(0, this.#rows * rowWidth);
    return new Statements(cells, this.#section.shifts, this.#section.size);
  }
}

export class Statements {
  readonly #cells: Int32Array;
  readonly #shifts: readonly number[];
  readonly #size: number;
  /** By row. Most sources have no finding, and never ask. */
  #offsets: Uint32Array | undefined;

  constructor(cells: Int32Array, shifts: readonly number[], size: number) {
    this.#cells = cells;
    this.#shifts = shifts;
    this.#size = size;
  }

  at(offset: number): Span | undefined {
    const row = lastAtOrBefore(this.#allOffsets(), offset, (each) => each);
    return row < 0 || offset >= this.#size ? undefined : this.#spanOf(row);
  }

  /** Those that made any bytes, in order. */
  *[Symbol.iterator](): Generator<{ offset: number; span: Span }> {
    const offsets = this.#allOffsets();
    for (const [row, offset] of offsets.entries()) {
      if (offset < (offsets[row + 1] ?? this.#size))
        yield { offset, span: this.#spanOf(row) };
    }
  }

  #allOffsets(): Uint32Array {
    this.#offsets ??= new Uint32Array(this.#cells.length / rowWidth).map(
      (_, row) =>
        this.#cell(row, offsetCell) +
        (this.#shifts[this.#cell(row, stretchesCell)] as number),
    );
    return this.#offsets;
  }

  #spanOf(row: number): Span {
    return { start: this.#cell(row, startCell), end: this.#cell(row, endCell) };
  }

  #cell(row: number, cell: number): number {
    return this.#cells[row * rowWidth + cell] as number;
  }
}
