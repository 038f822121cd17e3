/**
 * Lines that need not be parsed again.
 *
 * Four in five of a compiler's instructions repeat an earlier one letter for
 * letter. Whoever has read a statement, and knows that the same text will mean
 * the same again, may add it here with a note of that meaning. The lexer then
 * makes one token of each such line, and the note is handed over in its place.
 *
 * A `Map` of lines would cost more than it saves, in strings to cut, hash and
 * collect. So this is a hash table in typed arrays. It is only a cache: what
 * does not fit is left out.
 */
import type { Span } from "@linx/diagnostics";
import { codesOf, notAscii } from "./codes.ts";
import type { Note } from "./statement.ts";

const maxLineLength = 128;
const maxProbes = 8;

/** There is a slot for so many characters of source, within these bounds. */
const charactersPerSlot = 48;
const minSlotBits = 12;
const maxSlotBits = 20;

/** A record has these at its start, and then the characters of its line. */
const noteAt = 0;
const statementLengthAt = 12;
const lineLengthAt = 13;
const headLength = 14;

/** After a statement, this cannot reach into the next line or hold another statement. */
const comment = /[ \t]*(?:#|\/\/|[\r\n])/y;

export class KnownLines {
  /** Each is where a record starts, or zero. */
  readonly #slots: Int32Array;
  readonly #shift: number;

  #records = new Uint8Array(0);
  #view = new DataView(this.#records.buffer);
  #recordsEnd = 1;
  #count = 0;

  /** Of the line that was looked for last. */
  #lineLength = 0;

  constructor(sourceLength: number) {
    const wanted = Math.ceil(Math.log2(sourceLength / charactersPerSlot));
    const bits = Math.max(minSlotBits, Math.min(wanted, maxSlotBits));
    this.#slots = new Int32Array(2 ** bits);
    this.#shift = 32 - bits;
  }

  /** Tells whether the statement's line could be kept. */
  add(text: string, { start, end }: Span, note: Note): boolean {
    if (2 * this.#count >= this.#slots.length) return false;

    const codes = codesOf(text.slice(start, start + maxLineLength));
    const slot = this.#slotFor(codes, 0);
    const rest = start + this.#lineLength - end;
    if (slot < 0 || this.#slots[slot] !== 0 || rest < 0) return false;

    comment.lastIndex = end;
    if (rest > 0 && !comment.test(text)) return false;

    this.#slots[slot] = this.#record(codes, end - start, note);
    this.#count++;
    return true;
  }

  /** The record of the line that starts here, or zero. */
  find(text: string, start: number): number {
    const slot = this.#slotFor(codesOf(text), start);
    return slot < 0 ? 0 : (this.#slots[slot] as number);
  }

  noteOf(record: number): Note {
    return {
      index: this.#view.getInt32(record + noteAt, true),
      low: this.#view.getInt32(record + noteAt + 4, true),
      high: this.#view.getInt32(record + noteAt + 8, true),
    };
  }

  statementLengthOf(record: number): number {
    return this.#records[record + statementLengthAt] as number;
  }

  lineLengthOf(record: number): number {
    return this.#records[record + lineLengthAt] as number;
  }

  /** The slot that holds the line or is free for it. Negative if it cannot be kept. */
  #slotFor(codes: Uint8Array, start: number): number {
    let hash = 0;
    let end = start;
    for (; ; end++) {
      const code = codes[end] as number;
      if (code === 0x0a || code === 0x0d) break;
      if (code === notAscii || end - start === maxLineLength) return -1;
      hash = (Math.imul(hash, 131) + code) | 0;
    }
    this.#lineLength = end - start;

    const first = Math.imul(hash, 0x9e3779b1) >>> this.#shift;
    for (let probe = 0; probe < maxProbes; probe++) {
      const slot = (first + probe) & (this.#slots.length - 1);
      const record = this.#slots[slot] as number;
      if (record === 0 || this.#holds(record, codes, start)) return slot;
    }
    return -1;
  }

  #holds(record: number, codes: Uint8Array, start: number): boolean {
    const length = this.#lineLength;
    if (this.lineLengthOf(record) !== length) return false;

    const records = this.#records;
    const characters = record + headLength;
    for (let at = 0; at < length; at++) {
      if (records[characters + at] !== codes[start + at]) return false;
    }
    return true;
  }

  #record(
    codes: Uint8Array,
    statementLength: number,
    { index, low, high }: Note,
  ): number {
    const record = this.#recordsEnd;
    this.#recordsEnd += headLength + this.#lineLength;

    if (this.#recordsEnd > this.#records.length) {
      const longer = new Uint8Array(2 * this.#recordsEnd);
      longer.set(this.#records);
      this.#records = longer;
      this.#view = new DataView(longer.buffer);
    }

    const records = this.#records;
    this.#view.setInt32(record + noteAt, index, true);
    this.#view.setInt32(record + noteAt + 4, low, true);
    this.#view.setInt32(record + noteAt + 8, high, true);
    records[record + statementLengthAt] = statementLength;
    records[record + lineLengthAt] = this.#lineLength;
    for (let at = 0; at < this.#lineLength; at++)
      records[record + headLength + at] = codes[at] as number;
    return record;
  }
}
