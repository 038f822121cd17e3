/**
 * Lines that need not be parsed again.
 *
 * Most of a compiler's lines have the shape of an earlier one. Whoever has
 * read a statement, and knows what another of its shape will mean, may add it here
 * with a note of that meaning. For each such line, the note is then handed over in
 * place of a statement, with what the line has in its hole. Where the hole decides
 * more than a note can say, as in `2*4`, lines of that shape are kept as they are.
 *
 * A `Map` of shapes would cost more than it saves, in strings to cut, hash and
 * collect. So this is a hash table in typed arrays. It is only a cache: what
 * does not fit is left out.
 */
import type { Span } from "@linx/diagnostics";
import { endOfLine, LineShape } from "./line-shape.ts";
import type { Hole, Note, RepeatedStatement } from "./statement.ts";

const maxProbes = 8;

/** There is a slot for so many characters of source, within these bounds. */
const charactersPerSlot = 48;
const minSlotBits = 12;
const maxSlotBits = 17;

/** A record has these words, and then the key of its line. The length leaves out the hole. */
const indexAt = 0;
const lowAt = 1;
const highAt = 2;
const lengthAt = 3;
const keyAt = 4;

/** That of a shape whose lines are kept as they are. */
const asWritten: Note = { index: -1, low: 0, high: 0 };

/** A text, and where its spans count from. */
export interface PlacedText {
  readonly text: string;
  readonly base: number;
}

export interface Repeater {
  /** Tells whether it has taken the statement. If not, the line is parsed. */
  repeat?(statement: RepeatedStatement): boolean;
}

export class KnownLines {
  /** Each is where a record starts, or zero. */
  readonly #slots: Int32Array;
  readonly #shift: number;
  readonly #shape = new LineShape();

  #records = new Int32Array(0);
  #recordsEnd = 1;
  #count = 0;

  constructor(sourceLength: number) {
    const wanted = Math.ceil(Math.log2(sourceLength / charactersPerSlot));
    const bits = Math.max(minSlotBits, Math.min(wanted, maxSlotBits));
    this.#slots = new Int32Array(2 ** bits);
    this.#shift = 32 - bits;
  }

  /** Asks for a note if the statement is alone on its line, whose shape is new and has room here. */
  add(
    { text, base }: PlacedText,
    statement: Span,
    noteFor: (hole: Hole | undefined) => Note | undefined,
  ): void {
    if (2 * this.#count >= this.#slots.length) return;

    const shape = this.#shape;
    const span = { start: statement.start - base, end: statement.end - base };
    const slot = this.#slotFor(text, span.start);
    if (slot < 0 || this.#slots[slot] !== 0) return;
    if (!shape.endsAfter(text, span.end)) return;

    const hole = shape.hole(text, base);
    const note = noteFor(hole) ?? (hole && asWritten);
    if (!note) return;

    const length = span.end - span.start - shape.holeLength;
    this.#slots[slot] = this.#record(note, length);
    this.#count++;
    if (note === asWritten) this.add({ text, base }, statement, noteFor);
  }

  has(text: string, lineStart: number): boolean {
    return this.#recordOf(text, lineStart) !== 0;
  }

  /** Hands over the lines from `from` on, for as long as they are empty, or known and taken. Gives where that ends. */
  replay({ text, base }: PlacedText, from: number, repeater: Repeater): number {
    const shape = this.#shape;
    for (let at = from; ; at = endOfLine(text, shape.end)) {
      const record = this.#recordOf(text, at);
      if (record === 0 && shape.isEmpty) continue;
      if (record === 0) return at;

      const records = this.#records;
      const start = base + shape.start;
      const statement: RepeatedStatement = {
        index: records[record + indexAt] as number,
        low: records[record + lowAt] as number,
        high: records[record + highAt] as number,
        hole: shape.hole(text, base),
        start,
        end: start + (records[record + lengthAt] as number) + shape.holeLength,
      };
      if (!repeater.repeat?.(statement)) return at;
    }
  }

  #recordOf(text: string, lineStart: number): number {
    const slot = this.#slotFor(text, lineStart);
    return slot < 0 ? 0 : (this.#slots[slot] as number);
  }

  /** The slot that holds the line's shape or is free for it. Negative if it cannot be kept. */
  #slotFor(text: string, lineStart: number): number {
    const slot = this.#shape.read(text, lineStart, true) ? this.#probe() : -1;
    const record = slot < 0 ? 0 : (this.#slots[slot] as number);
    if (record === 0 || this.#records[record + indexAt] !== asWritten.index)
      return slot;

    this.#shape.read(text, lineStart, false);
    return this.#probe();
  }

  #probe(): number {
    const first = this.#shape.hash >>> this.#shift;
    for (let probe = 0; probe < maxProbes; probe++) {
      const slot = (first + probe) & (this.#slots.length - 1);
      const record = this.#slots[slot] as number;
      if (record === 0 || this.#holdsShape(record)) return slot;
    }
    return -1;
  }

  #holdsShape(record: number): boolean {
    const { key, keyLength } = this.#shape;
    const records = this.#records;
    for (let at = 0; at < keyLength; at++) {
      if (records[record + keyAt + at] !== key[at]) return false;
    }
    return true;
  }

  #record({ index, low, high }: Note, length: number): number {
    const { key, keyLength } = this.#shape;
    const record = this.#recordsEnd;
    this.#recordsEnd += keyAt + keyLength;

    if (this.#recordsEnd > this.#records.length) {
      const longer = new Int32Array(2 * this.#recordsEnd);
      longer.set(this.#records);
      this.#records = longer;
    }

    const records = this.#records;
    records[record + indexAt] = index;
    records[record + lowAt] = low;
    records[record + highAt] = high;
    records[record + lengthAt] = length;
    for (let at = 0; at < keyLength; at++)
      records[record + keyAt + at] = key[at] as number;
    return record;
  }
}
