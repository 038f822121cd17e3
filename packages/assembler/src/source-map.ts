/** Which statement made each byte of the code sections. */
import { lastAtOrBefore, type Span } from "@linx/diagnostics";
import { type Side, sideBytes } from "@linx/isa";
import type { Place, SectionBuilder } from "./section-builder.ts";

export type SpanFinder = (offset: number) => Span | undefined;

export class SourceMap {
  /** Four numbers a statement, where an object would take several times the room. */
  readonly #records = new Map<SectionBuilder, number[]>();

  add({ section, offset, stretches }: Place, { start, end }: Span): void {
    const records = this.#records.get(section);
    if (records) records.push(offset, stretches, start, end);
    else this.#records.set(section, [offset, stretches, start, end]);
  }

  /** For the descriptor that was added last, which starts at `place`. */
  addSides(place: Place, sides: Readonly<Record<Side, Span>>): void {
    for (const side of ["inputs", "output"] as const)
      this.add(
        { ...place, offset: place.offset + sideBytes[side] },
        sides[side],
      );
  }

  /** Those that made any bytes of a section that has been laid out, in order. */
  *statementsOf(
    section: SectionBuilder,
  ): Generator<{ offset: number; span: Span }> {
    const records = this.#records.get(section) ?? [];
    const offsetAt = (at: number): number => {
      const [offset, stretches = 0] = records.slice(at, at + 2);
      return offset === undefined
        ? section.size
        : section.offsetOf({ offset, stretches });
    };

    for (let at = 0; at < records.length; at += 4) {
      const [start = 0, end = 0] = records.slice(at + 2, at + 4);
      const offset = offsetAt(at);
      if (offset < offsetAt(at + 4)) yield { offset, span: { start, end } };
    }
  }

  /** For a section that has been laid out. */
  finder(section: SectionBuilder): SpanFinder {
    const records = this.#records.get(section) ?? [];
    const column = (index: number): Uint32Array =>
      new Uint32Array(records.length / 4).map(
        (_, row) => records[4 * row + index] ?? 0,
      );

    const stretches = column(1);
    const offsets = column(0).map((offset, row) =>
      section.offsetOf({ offset, stretches: stretches[row] ?? 0 }),
    );
    return finderOf(offsets, column(2), column(3), section.size);
  }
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
