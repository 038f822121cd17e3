/** Which statement made each byte of a code section. */
import { lastAtOrBefore, type Span } from "@linx/diagnostics";
import { type Side, sideBytes } from "@linx/isa";
import type { SectionBuilder } from "./section-builder.ts";

export type SpanFinder = (offset: number) => Span | undefined;

export class SourceMap {
  readonly #section: SectionBuilder;

  // A row for each statement, where an object would take several times the room.
  #offsets: Uint32Array = none;
  #stretches: Uint32Array = none;
  #starts: Uint32Array = none;
  #ends: Uint32Array = none;
  #rows = 0;

  constructor(section: SectionBuilder) {
    this.#section = section;
  }

  /** For what comes next in the section, from its byte `from` on. */
  add({ start, end }: Span, from = 0): void {
    const row = this.#rows++;
    if (row === this.#offsets.length) {
      this.#offsets = doubled(this.#offsets);
      this.#stretches = doubled(this.#stretches);
      this.#starts = doubled(this.#starts);
      this.#ends = doubled(this.#ends);
    }

    const { offset, stretches } = this.#section.here();
    this.#offsets[row] = offset + from;
    this.#stretches[row] = stretches;
    this.#starts[row] = start;
    this.#ends[row] = end;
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
      const span = { start: this.#starts[row] ?? 0, end: this.#ends[row] ?? 0 };
      if (offset < (offsets[row + 1] ?? this.#section.size))
        yield { offset, span };
    }
  }

  /** Once the section is laid out. */
  finder(): SpanFinder {
    const { size } = this.#section;
    return finderOf(this.#laidOut(), this.#starts, this.#ends, size);
  }

  #laidOut(): Uint32Array {
    const offsets = new Uint32Array(this.#rows);
    for (let row = 0; row < offsets.length; row++) {
      offsets[row] = this.#section.offsetOf({
        offset: this.#offsets[row] ?? 0,
        stretches: this.#stretches[row] ?? 0,
      });
    }
    return offsets;
  }
}

const none = new Uint32Array(0);

function doubled(column: Uint32Array): Uint32Array {
  const longer = new Uint32Array(Math.max(16, 2 * column.length));
  longer.set(column);
  return longer;
}

/** A function of its own, so that the closure holds on to nothing else. */
function finderOf(
  offsets: Uint32Array,
  starts: Uint32Array,
  ends: Uint32Array,
  size: number,
): SpanFinder {
  return (offset) => {
    const row = lastAtOrBefore(offsets, offset, (each) => each);
    if (row < 0 || offset >= size) return undefined;
    return { start: starts[row] ?? 0, end: ends[row] ?? 0 };
  };
}
