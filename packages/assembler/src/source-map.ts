/** Which statement made each byte of a code section. */
import { lastAtOrBefore, type Span } from "@linx/diagnostics";
import { type Side, sideBytes } from "@linx/isa";
import { withRoom } from "./columns.ts";
import type { SectionBuilder } from "./section-builder.ts";

export type SpanFinder = (offset: number) => Span | undefined;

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

  /** Those that made any bytes, in order, once the section is laid out. */
  *statements(): Generator<{ offset: number; span: Span }> {
    const offsets = this.#laidOut();
    for (const [row, offset] of offsets.entries()) {
      if (offset < (offsets[row + 1] ?? this.#section.size))
        yield { offset, span: spanOf(this.#cells, row) };
    }
  }

  /** Once the section is laid out. */
  finder(): SpanFinder {
    return finderOf(this.#laidOut(), this.#cells, this.#section.size);
  }

  #laidOut(): Uint32Array {
    const cells = this.#cells;
    const offsets = new Uint32Array(this.#rows);
    for (let row = 0; row < offsets.length; row++) {
      const at = row * rowWidth;
      const shift = this.#section.shiftAfter(
        cells[at + stretchesCell] as number,
      );
      offsets[row] = (cells[at + offsetCell] as number) + shift;
    }
    return offsets;
  }
}

function spanOf(cells: Int32Array, row: number): Span {
  const at = row * rowWidth;
  return {
    start: cells[at + startCell] as number,
    end: cells[at + endCell] as number,
  };
}

/** A function of its own, so that the closure holds on to nothing else. */
function finderOf(
  offsets: Uint32Array,
  cells: Int32Array,
  size: number,
): SpanFinder {
  return (offset) => {
    const row = lastAtOrBefore(offsets, offset, (each) => each);
    return row < 0 || offset >= size ? undefined : spanOf(cells, row);
  };
}
