/**
 * A section while it is being assembled: a buffer of fixed bytes, and a list of fragments.
 *
 * A fragment is a part whose size depends on the layout: a relaxable instruction, alignment
 * padding, a gap or a LEB128 number. Unlike in LLVM MC, fixed bytes are in no fragment, and
 * fragments take no room in the buffer. A place is an offset in the buffer and the number of
 * fragments before it, so no label has to be updated when a fragment grows:
 *
 *         .word 1           buffer 0 to 3
 *         BSTART COND, far  fragment 0, which relaxation grows to 6 bytes
 *     x:                    { offset: 4, fragments: 1 }, laid out at 4 + 6
 */
import type { Span } from "@linx/diagnostics";
import { copyOverZeros, type Section } from "@linx/elf";
import { SourceMap, SpanTable } from "./source-map.ts";

export type SectionHeader = Pick<
  Section,
  "name" | "type" | "typeNumber" | "flags" | "entrySize" | "group"
>;

export interface SectionPlace {
  readonly section: SectionBuilder;
  readonly offset: number;
  readonly fragments: number;
}

/** Its size, or a function from its offset in the section to its size. */
export type Fragment = number | ((offset: number) => number);

/** The fragment that pads to an alignment, or is empty if that takes more than `limit` bytes. */
export function paddingTo(
  alignment: number,
  limit = alignment,
): (offset: number) => number {
  return (offset) => {
    const size = -offset & (alignment - 1);
    return size <= limit ? size : 0;
  };
}

/** A run of instructions or of data, up to the next run. */
export interface Run {
  readonly content: "code" | "data";
  readonly place: SectionPlace;
  /** Its first statement. */
  readonly span: Span;
}

export class SectionBuilder {
  readonly header: SectionHeader;
  /** The directive that made it, if one did. */
  readonly declaration: Span | undefined;
  readonly hasBytes: boolean;

  alignment: number;
  /** Whether a header has begun a block that has not ended. Other instructions are of separated bodies. */
  isInBlock = false;

  readonly #statements = new SpanTable();
  readonly #runs: Run[] = [];
  #buffer = new Uint8Array(0);
  #contents: Uint8Array | undefined;
  #length = 0;

  #lastContent: Run["content"] | undefined;

  readonly #fragments: Fragment[] = [];
  /** Where each stands in the buffer. */
  readonly #fragmentOffsets: number[] = [];
  /** The total size of the first n fragments, at index n. */
  readonly #shifts = [0];
  /** How many leading fragments have their final size. */
  #settled = 0;

  constructor(header: SectionHeader, declaration: Span | undefined) {
    this.header = header;
    this.declaration = declaration;
    this.hasBytes = header.type !== "nobits";
    this.alignment = header.flags.execute ? 2 : 1;
  }

  get size(): number {
    return this.#length + (this.#shifts[this.#fragments.length] ?? 0);
  }

  here(): SectionPlace {
    const fragments = this.#fragments.length;
    return { section: this, offset: this.#length, fragments };
  }

  /** As of the last layout. */
  offsetOf({ offset, fragments }: SectionPlace): number {
    return offset + (this.#shifts[fragments] ?? 0);
  }

  /** As of the last layout. */
  sourceMap(): SourceMap {
    return new SourceMap(this.#statements, this.#shifts, this.size);
  }

  /** As of the last layout. */
  runs(): (Run & { start: number; end: number })[] {
    return this.#runs.map((run, index) => ({
      ...run,
      start: offsetOf(run.place),
      end: offsetOf(this.#runs[index + 1]?.place ?? this.here()),
    }));
  }

  /** Records the source of what comes next, from its byte `from` on. */
  noteSource(span: Span, from = 0): void {
    // One row serves all the values of a statement in a data section.
    if (!this.header.flags.execute && this.#statements.endsWith(span)) return;
    this.#statements.add(this.#length + from, this.#fragments.length, span);
  }

  /** Whether no layout can change the distance between two places. */
  isFixedBetween(a: SectionPlace, b: SectionPlace): boolean {
    return (
      a.fragments === b.fragments ||
      Math.max(a.fragments, b.fragments) <= this.#settled
    );
  }

  /** Starts a new run if the statement at `span` changes between code and data. */
  expect(content: Run["content"], span: Span): void {
    if (this.#lastContent === content) return;
    this.#lastContent = content;
    this.#runs.push({ content, place: this.here(), span });
  }

  /** Adds zeros, and returns their offset in `buffer`. */
  reserve(size: number): number {
    const offset = this.#length;
    this.#length += size;

    if (this.hasBytes && this.#length > this.#buffer.length) {
      const longer = new Uint8Array(
        Math.max(this.#length, 2 * this.#buffer.length),
      );
      copyOverZeros(longer, this.#buffer);
      this.#buffer = longer;
    }
    return offset;
  }

  /** Valid until the next `reserve`. */
  get buffer(): Uint8Array {
    return this.#buffer;
  }

  /** `grows` is false for a fragment whose size depends on its offset alone. */
  addFragment(fragment: Fragment, grows: boolean): void {
    if (!grows && this.#settled === this.#fragments.length) this.#settled++;

    const { size } = this;
    this.#fragments.push(fragment);
    this.#fragmentOffsets.push(this.#length);
    this.#shifts.push(size - this.#length + sizeOf(fragment, size));
  }

  /** Sets the size of a relaxable instruction, given the index of its fragment. */
  resize(fragment: number, size: number): void {
    this.#fragments[fragment] = size;
  }

  /** Brings every offset up to date with the sizes of the fragments, and tells whether any has moved. */
  layOut(): boolean {
    let hasMoved = false;
    let shift = 0;
    for (let index = 0; index < this.#fragments.length; index++) {
      const fragment = this.#fragments[index] as Fragment;
      const offset = this.#fragmentOffsets[index] ?? 0;
      shift += sizeOf(fragment, offset + shift);
      hasMoved ||= this.#shifts[index + 1] !== shift;
      this.#shifts[index + 1] = shift;
    }
    return hasMoved;
  }

  /** The final bytes, in which fixups are applied. Use it only after relaxation. */
  get contents(): Uint8Array {
    this.#contents ??= this.#copyAroundFragments();
    return this.#contents;
  }

  #copyAroundFragments(): Uint8Array {
    if (!this.hasBytes) return new Uint8Array(0);

    const bytes = new Uint8Array(this.size);
    let start = 0;
    for (let index = 0; index < this.#shifts.length; index++) {
      const end = this.#fragmentOffsets[index] ?? this.#length;
      copy(this.#buffer, start, end, bytes, this.#shifts[index] ?? 0);
      start = end;
    }
    return bytes;
  }
}

function sizeOf(fragment: Fragment, offset: number): number {
  return typeof fragment === "number" ? fragment : fragment(offset);
}

/** Most ranges have a few bytes, for which a loop is faster than making a `subarray`. */
function copy(
  from: Uint8Array,
  start: number,
  end: number,
  to: Uint8Array,
  shift: number,
): void {
  if (end - start > 64)
    copyOverZeros(to, from.subarray(start, end), start + shift);
  else for (let at = start; at < end; at++) to[at + shift] = from[at] ?? 0;
}

export function offsetOf(place: SectionPlace): number {
  return place.section.offsetOf(place);
}
