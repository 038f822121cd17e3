/** Which statement made each byte of a section. */
import { lastAtOrBefore, type Span, withCapacity } from "@linx/diagnostics";

const rowWidth = 4;

/**
 * Places in a section, each with a span of source. A row is four integers in a typed array,
 * where an object for each instruction would keep the garbage collector busy.
 */
export class SpanTable {
  length = 0;
  #cells = new Int32Array(0);

  add(offset: number, fragments: number, { start, end }: Span): void {
    const at = rowWidth * this.length++;
    if (at === this.#cells.length)
      this.#cells = withCapacity(this.#cells, at + rowWidth);

    const cells = this.#cells;
    cells[at] = offset;
    cells[at + 1] = fragments;
    cells[at + 2] = start;
    cells[at + 3] = end;
  }

  endsWith({ start }: Span): boolean {
    return this.length > 0 && this.#cell(this.length - 1, 2) === start;
  }

  offset(row: number): number {
    return this.#cell(row, 0);
  }

  fragments(row: number): number {
    return this.#cell(row, 1);
  }

  span(row: number): Span {
    return { start: this.#cell(row, 2), end: this.#cell(row, 3) };
  }

  #cell(row: number, column: number): number {
    return this.#cells[row * rowWidth + column] as number;
  }
}

/** Of a section that is laid out. It outlives the assembly, so it does not hold the section. */
export class SourceMap {
  readonly #table: SpanTable;
  readonly #shifts: readonly number[];
  readonly #size: number;
  /** By row. Computed on first use, since most sources get no diagnostic. */
  #offsets: Uint32Array | undefined;

  constructor(table: SpanTable, shifts: readonly number[], size: number) {
    this.#table = table;
    this.#shifts = shifts;
    this.#size = size;
  }

  at(offset: number): Span | undefined {
    const row = lastAtOrBefore(this.#allOffsets(), offset, (each) => each);
    return row < 0 || offset >= this.#size ? undefined : this.#table.span(row);
  }

  /** The statements that made any bytes, in order. */
  *[Symbol.iterator](): Generator<{ offset: number; span: Span }> {
    const offsets = this.#allOffsets();
    for (const [row, offset] of offsets.entries()) {
      if (offset < (offsets[row + 1] ?? this.#size))
        yield { offset, span: this.#table.span(row) };
    }
  }

  #allOffsets(): Uint32Array {
    const table = this.#table;
    this.#offsets ??= new Uint32Array(table.length).map(
      (_, row) => table.offset(row) + (this.#shifts[table.fragments(row)] ?? 0),
    );
    return this.#offsets;
  }
}
