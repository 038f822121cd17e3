/**
 * Keeps each name once, however many files have it. Most symbols of a link only
 * refer to what another file defines, so this saves most of the decoding and
 * allocation, and a `Map` finds the very same string faster than an equal one.
 */
import type { ElfSymbol } from "./model.ts";

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

export interface Name {
  readonly text: string;
  /** In bytes. */
  readonly size: number;
  /** The undefined global symbol that has this name and says nothing else. */
  reference: ElfSymbol | undefined;
}

export class NamePool {
  /** By hash. Of two names with one hash, the second is decoded every time. */
  readonly #names = new Map<number, Name>();

  /** The name at `start`, which ends at a zero byte or with `bytes`. */
  at(bytes: Uint8Array, start: number): Name {
    const hash = hashAt(bytes, start);
    const known = this.#names.get(hash);
    if (known && isAt(known.text, bytes, start)) return known;

    const zero = bytes.indexOf(0, start);
    const part = bytes.subarray(start, zero < 0 ? bytes.length : zero);
    const text = decoder.decode(part);
    const name = { text, size: part.length, reference: undefined };
    if (!known) this.#names.set(hash, name);
    return name;
  }
}

/** FNV-1a, cut to the integers that an engine need not allocate. */
function hashAt(bytes: Uint8Array, start: number): number {
  let hash = 0x811c_9dc5 | 0;
  for (let at = start; at < bytes.length && bytes[at] !== 0; at++)
    hash = Math.imul(hash ^ (bytes[at] ?? 0), 0x0100_0193);
  return hash >> 1;
}

/** Only in ASCII is a character its own byte. */
function isAt(text: string, bytes: Uint8Array, start: number): boolean {
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    if (code !== bytes[start + index] || code > 0x7f) return false;
  }
  return bytes[start + text.length] === 0;
}
