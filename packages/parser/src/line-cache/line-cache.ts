/**
 * The line cache: a fast path that skips the lexer and the grammar for most lines.
 *
 * Most of a compiler's lines differ from an earlier one in one word at most. A line's key
 * is its shape, the text with a placeholder for that word (see `line-shape.ts`):
 *
 *     addi a0, 1, ->a0     a miss: it is parsed, and the listener adds a payload for
 *                          the shape `addi a0, _, ->a0`, such as the encoded bits
 *     addi a0, 22, ->a0    a hit: the listener gets that payload, and the number 22
 *
 * Sometimes a shape can have no payload, as with the `_*4` of `2*4`. Its entry then says
 * to look the line up again by its exact text.
 *
 * The table uses open addressing with linear probing, in typed arrays, because a `Map`
 * would need a string for each line. Nothing is evicted: what does not fit is left out.
 */
import { type Span, withCapacity } from "@linx/diagnostics";
import type { CachedStatement, Payload, Placeholder } from "../statement.ts";
import { endOfLine, LineShape } from "./line-shape.ts";

const maxProbes = 8;

/** The table has one slot for every 48 characters of source, and 2^12 to 2^17 in all. */
const charactersPerSlot = 48;
const minSlotBits = 12;
const maxSlotBits = 17;

/** The words of a record: the payload, the statement's length without its placeholder, and then the key. */
const indexAt = 0;
const lowAt = 1;
const highAt = 2;
const lengthAt = 3;
const keyAt = 4;

/** The payload of a shape whose lines are cached by their exact text. */
const byExactText: Payload = { index: -1, low: 0, high: 0 };

/** A text, and the offset that its first character has in spans. */
export interface PlacedText {
  readonly text: string;
  readonly base: number;
}

export interface Repeater {
  /** Takes a cache hit. If it gives false, the line is parsed after all. */
  repeat?(statement: CachedStatement): boolean;
}

export class LineCache {
  /** Each is the offset of a record in `#records`, or zero if the slot is free. */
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

  /** Caches a statement that is alone on its line, if the line's shape is new and there is room. */
  add(
    { text, base }: PlacedText,
    statement: Span,
    payloadFor: (placeholder: Placeholder | undefined) => Payload | undefined,
  ): void {
    if (2 * this.#count >= this.#slots.length) return;

    const shape = this.#shape;
    const span = { start: statement.start - base, end: statement.end - base };
    const slot = this.#slotFor(text, span.start);
    if (slot < 0 || this.#slots[slot] !== 0) return;
    if (!shape.endsAfter(text, span.end)) return;

    const placeholder = shape.placeholder(text, base);
    const payload = payloadFor(placeholder) ?? (placeholder && byExactText);
    if (!payload) return;

    const length = span.end - span.start - shape.placeholderLength;
    this.#slots[slot] = this.#record(payload, length);
    this.#count++;
    if (payload === byExactText)
      this.add({ text, base }, statement, payloadFor);
  }

  has(text: string, lineStart: number): boolean {
    return this.#recordOf(text, lineStart) !== 0;
  }

  /** Hands cached lines to the repeater, and skips empty ones. Gives the offset of the first line that must be parsed. */
  replay({ text, base }: PlacedText, from: number, repeater: Repeater): number {
    const shape = this.#shape;
    for (let at = from; ; at = endOfLine(text, shape.end)) {
      const record = this.#recordOf(text, at);
      if (record === 0 && shape.isEmpty) continue;
      if (record === 0) return at;

      const records = this.#records;
      const start = base + shape.start;
      const statement: CachedStatement = {
        index: records[record + indexAt] as number,
        low: records[record + lowAt] as number,
        high: records[record + highAt] as number,
        placeholder: shape.placeholder(text, base),
        start,
        end:
          start +
          (records[record + lengthAt] as number) +
          shape.placeholderLength,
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
    if (record === 0 || this.#records[record + indexAt] !== byExactText.index)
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

  #record({ index, low, high }: Payload, length: number): number {
    const { key, keyLength } = this.#shape;
    const record = this.#recordsEnd;
    this.#recordsEnd += keyAt + keyLength;

    this.#records = withCapacity(this.#records, this.#recordsEnd);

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
