/**
 * A section while it is being assembled.
 *
 * Bytes of a known length go straight into a buffer. What may still change in
 * length, a growable instruction or alignment padding, is a stretch, which
 * takes no room in the buffer. A place is an offset in the buffer and a count
 * of the stretches before it, so no label has to move when a stretch does.
 */
import type { Span } from "@linx/diagnostics";
import type { Section } from "@linx/elf";
import { SourceMap } from "./source-map.ts";

export type SectionHeader = Pick<
  Section,
  "name" | "type" | "flags" | "entrySize" | "group"
>;

export interface Place {
  readonly section: SectionBuilder;
  readonly offset: number;
  readonly stretches: number;
}

export interface Stretch {
  /** The length that it has when it starts at this offset in the section. */
  sizeAt(offset: number): number;
}

/** Where instructions give way to data, or data to instructions. */
export interface Run {
  readonly content: "code" | "data";
  readonly place: Place;
  /** Its first statement. */
  readonly span: Span;
}

export class SectionBuilder {
  readonly header: SectionHeader;
  /** The directive that made it, if one did. */
  readonly declaration: Span | undefined;
  readonly hasBytes: boolean;
  readonly runs: Run[] = [];
  /** Is kept for code only. */
  readonly sourceMap = new SourceMap(this);
  alignment: number;

  #buffer = new Uint8Array(0);
  #length = 0;
  /** Of the last run. */
  #content: Run["content"] | undefined;

  /** A growable instruction is just its present size. */
  readonly #stretches: (Stretch | number)[] = [];
  /** Where each stands in the buffer. */
  readonly #stretchOffsets: number[] = [];
  /** The total size of the first n stretches, at index n. */
  readonly #shifts = [0];
  /** How many of the first stretches already have their final size. */
  #settled = 0;

  constructor(header: SectionHeader, declaration: Span | undefined) {
    this.header = header;
    this.declaration = declaration;
    this.hasBytes = header.type !== "nobits";
    this.alignment = header.flags.execute ? 2 : 1;
  }

  get size(): number {
    return this.#length + (this.#shifts[this.#stretches.length] ?? 0);
  }

  here(): Place {
    const stretches = this.#stretches.length;
    return { section: this, offset: this.#length, stretches };
  }

  /** As of the last layout. */
  offsetOf({ offset, stretches }: Omit<Place, "section">): number {
    return offset + (this.#shifts[stretches] ?? 0);
  }

  /** As of the last layout. */
  get shifts(): readonly number[] {
    return this.#shifts;
  }

  /** Whether no layout can change the distance between two places. */
  isRigidBetween(a: Place, b: Place): boolean {
    return (
      a.stretches === b.stretches ||
      Math.max(a.stretches, b.stretches) <= this.#settled
    );
  }

  /** Says what the statement at `span` is about to add. */
  expect(content: Run["content"], span: Span): void {
    if (this.#content === content) return;
    this.#content = content;
    this.runs.push({ content, place: this.here(), span });
  }

  /** Adds zeros, and returns their offset in `buffer`. */
  reserve(size: number): number {
    const offset = this.#length;
    this.#length += size;

    if (this.hasBytes && this.#length > this.#buffer.length) {
      const larger = new Uint8Array(Math.max(this.#length, 2 * offset));
      larger.set(this.#buffer);
      this.#buffer = larger;
    }
    return offset;
  }

  /** Valid until the next `reserve`. */
  get buffer(): Uint8Array {
    return this.#buffer;
  }

  /** `grows` is false for a stretch whose size depends on its offset alone. */
  addStretch(stretch: Stretch | number, grows: boolean): void {
    if (!grows && this.#settled === this.#stretches.length) this.#settled++;

    const { size } = this;
    this.#stretches.push(stretch);
    this.#stretchOffsets.push(this.#length);
    this.#shifts.push(size - this.#length + sizeOf(stretch, size));
  }

  /** Of the growable instruction that has so many stretches before it. */
  resize(stretch: number, size: number): void {
    this.#stretches[stretch] = size;
  }

  /** Brings every offset up to date with the sizes of the stretches. */
  layOut(): void {
    let shift = 0;
    for (let index = 0; index < this.#stretches.length; index++) {
      const stretch = this.#stretches[index] as Stretch | number;
      const offset = this.#stretchOffsets[index] ?? 0;
      shift += sizeOf(stretch, offset + shift);
      this.#shifts[index + 1] = shift;
    }
  }

  /** The contents as laid out, with zeros in place of the stretches. */
  spread(): Uint8Array {
    if (!this.hasBytes) return new Uint8Array(0);

    const bytes = new Uint8Array(this.size);
    let start = 0;
    for (let index = 0; index < this.#shifts.length; index++) {
      const end = this.#stretchOffsets[index] ?? this.#length;
      copy(this.#buffer, start, end, bytes, this.#shifts[index] ?? 0);
      start = end;
    }
    return bytes;
  }
}

function sizeOf(stretch: Stretch | number, offset: number): number {
  return typeof stretch === "number" ? stretch : stretch.sizeAt(offset);
}

/** Between two branches there are a few bytes, for which a view would cost more than a loop. */
function copy(
  from: Uint8Array,
  start: number,
  end: number,
  to: Uint8Array,
  shift: number,
): void {
  if (end - start > 64) to.set(from.subarray(start, end), start + shift);
  else for (let at = start; at < end; at++) to[at + shift] = from[at] ?? 0;
}

export function offsetOf(place: Place): number {
  return place.section.offsetOf(place);
}
