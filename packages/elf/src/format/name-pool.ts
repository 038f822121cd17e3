/**
 * String interning for symbol names. Most symbols of a link only refer to what another file
 * defines, so `memcpy` is decoded once however many objects name it. The pool is a hash table
 * with linear probing, and not a `Map`, because it is searched by bytes that are not yet decoded.
 */
import type { ElfSymbol } from "../model.ts";

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** A name that collides more often is not interned, so that no file can make reading quadratic. */
const maxProbes = 16;

export interface Name {
  readonly text: string;
  readonly hash: number;
  /** In bytes. */
  readonly size: number;
  /** The plain undefined global symbol of this name, shared by all files. */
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

/** FNV-1a, cut to 30 bits so that V8 need not box it. */
function hashAt(bytes: Uint8Array, start: number): number {
  let hash = 0x811c_9dc5 | 0;
  for (let at = start; at < bytes.length && bytes[at] !== 0; at++)
    hash = Math.imul(hash ^ (bytes[at] ?? 0), 0x0100_0193);
  return hash >>> 2;
}

/** Compares characters with bytes, so a name beyond ASCII never matches. */
function isAt(text: string, bytes: Uint8Array, start: number): boolean {
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    if (code !== bytes[start + index] || code > 0x7f) return false;
  }
  return bytes[start + text.length] === 0;
}
