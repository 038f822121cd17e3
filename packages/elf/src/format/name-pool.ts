/**
 * Keeps each name once, however many files have it. Most symbols of a link only
 * refer to what another file defines, so this saves most of the decoding and
 * allocation, and a `Map` finds the very same string faster than an equal one.
 * The pool is a hash table of its own, since its keys are bytes in the files.
 */
import type { ElfSymbol } from "../model.ts";

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** Names that crowd one spot are not kept, so that no file can make reading slow. */
const maxProbes = 16;

export interface Name {
  readonly text: string;
  readonly hash: number;
  /** In bytes. */
  readonly size: number;
  /** The undefined global symbol that has this name and says nothing else. */
  reference: ElfSymbol | undefined;
}

export class NamePool {
  /** A power of two of them, at most half in use. */
  #slots = emptySlots(32);
  #count = 0;

  /** The name at `start`, which ends at a zero byte or with `bytes`. */
  at(bytes: Uint8Array, start: number): Name {
    const slots = this.#slots;
    const hash = hashAt(bytes, start);
    for (let probe = 0; probe < maxProbes; probe++) {
      const known = slots[(hash + probe) & (slots.length - 1)];
      if (!known) break;
      if (known.hash === hash && isAt(known.text, bytes, start)) return known;
    }
    return this.#add(bytes, start, hash);
  }

  #add(bytes: Uint8Array, start: number, hash: number): Name {
    const zero = bytes.indexOf(0, start);
    const part = bytes.subarray(start, zero < 0 ? bytes.length : zero);
    const text = decoder.decode(part);
    const name = { text, hash, size: part.length, reference: undefined };

    if (2 * this.#count >= this.#slots.length) this.#grow();
    if (insert(this.#slots, name)) this.#count++;
    return name;
  }

  #grow(): void {
    const slots = emptySlots(4 * this.#slots.length);
    for (const name of this.#slots) if (name) insert(slots, name);
    this.#slots = slots;
  }
}

function emptySlots(count: number): (Name | undefined)[] {
  return new Array(count).fill(undefined);
}

function insert(slots: (Name | undefined)[], name: Name): boolean {
  for (let probe = 0; probe < maxProbes; probe++) {
    const index = (name.hash + probe) & (slots.length - 1);
    if (slots[index]) continue;

    slots[index] = name;
    return true;
  }
  return false;
}

/** FNV-1a, cut to the integers that an engine need not allocate. */
function hashAt(bytes: Uint8Array, start: number): number {
  let hash = 0x811c_9dc5 | 0;
  for (let at = start; at < bytes.length && bytes[at] !== 0; at++)
    hash = Math.imul(hash ^ (bytes[at] ?? 0), 0x0100_0193);
  return hash >>> 2;
}

/** Only in ASCII is a character its own byte. */
function isAt(text: string, bytes: Uint8Array, start: number): boolean {
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    if (code !== bytes[start + index] || code > 0x7f) return false;
  }
  return bytes[start + text.length] === 0;
}
