/**
 * Which bytes of a tile or an array have been written. Most are filled in order, so the set is a
 * prefix, and a bit for each other byte.
 */
import type { ByteSet } from "../../state/tile-table.ts";

/** A rollback restores the bits in chunks of so many words. */
const chunkWords = 128;

export class WrittenBytes implements ByteSet {
  readonly #size: number;
  /** All below it are written. */
  #filled = 0;
  /** Made at the first write that leaves a gap. */
  #bits: Int32Array | undefined;
  /** While additions are tentative: the prefix as it was, and the old bits of each chunk that has changed. */
  #oldFilled: number | undefined;
  readonly #oldChunks = new Map<number, Int32Array>();

  constructor(size: number) {
    this.#size = size;
  }

  get isFull(): boolean {
    return this.has(0, this.#size);
  }

  add(start: number, end: number): void {
    if (start <= this.#filled) {
      this.#filled = Math.max(this.#filled, end);
      return;
    }

    this.#bits ??= new Int32Array(Math.ceil(this.#size / 32));
    const bits = this.#bits;
    const saved = this.#oldFilled === undefined ? undefined : this.#oldChunks;
    for (let at = start; at < end; at = (at | 31) + 1) {
      const word = at >> 5;
      const chunk = word - (word % chunkWords);
      if (saved && !saved.has(chunk))
        saved.set(chunk, bits.slice(chunk, chunk + chunkWords));

      const ones = -1 >>> Math.max(32 - (end - at), 0);
      bits[word] = (bits[word] as number) | (ones << (at & 31));
    }
  }

  has(start: number, end: number): boolean {
    return this.firstMissing(start, end) >= end;
  }

  /** The first unwritten byte from `start` on. It stops looking at `end`, and then gives that or more. */
  firstMissing(start: number, end: number): number {
    let at = Math.max(start, this.#filled);
    for (; at < end; at = (at | 31) + 1) {
      const missing = ~(this.#bits?.[at >> 5] ?? 0) >>> (at & 31);
      if (missing === 0) continue;
      at += 31 - Math.clz32(missing & -missing);
      break;
    }
    if (start <= this.#filled) this.#filled = at;
    return at;
  }

  /** What is added from now on is tentative, until `commit` or `rollBack`. */
  begin(): void {
    this.commit();
    this.#oldFilled = this.#filled;
  }

  commit(): void {
    this.#oldFilled = undefined;
    if (this.#oldChunks.size > 0) this.#oldChunks.clear();
  }

  rollBack(): void {
    this.#filled = this.#oldFilled as number;
    for (const [first, bits] of this.#oldChunks) this.#bits?.set(bits, first);
    this.commit();
  }
}
