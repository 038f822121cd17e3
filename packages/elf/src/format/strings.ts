/** String tables: names that end in a zero byte, and are known by their offsets. */

import { FormatError, inconsistent } from "./errors.ts";
import { type Name, NamePool } from "./name-pool.ts";

/** Names may share their tails, so a small table can decode to a vast amount of text. */
const maxNameBytes = 2 ** 28;

const encoder = new TextEncoder();
const nonAscii = /[\u0080-\uffff]/;

export class StringReader {
  readonly #bytes: Uint8Array;
  readonly #pool: NamePool;
  #decoded = 0;

  constructor(bytes: Uint8Array, pool = new NamePool()) {
    this.#bytes = bytes;
    this.#pool = pool;
  }

  at(offset: number): string {
    return this.nameAt(offset).text;
  }

  nameAt(offset: number): Name {
    const name = this.#pool.at(this.#bytes, offset);
    // An empty table still has the empty name.
    if (offset + name.size >= (this.#bytes.length || 1))
      throw inconsistent("a name runs outside its string table");

    this.#decoded += name.size;
    if (this.#decoded > maxNameBytes) {
      throw new FormatError("the names in one table pass the limit of 256 MiB");
    }
    return name;
  }
}

export interface StringTable {
  readonly bytes: Uint8Array;
  /** Of each name that was given, in that order. Equal names share one. */
  readonly offsets: readonly number[];
}

export function encodeStrings(names: readonly string[]): StringTable {
  const offsetOf = new Map([["", 0]]);
  let end = 1;
  const offsets = names.map((name) => {
    const known = offsetOf.get(name);
    if (known !== undefined) return known;

    const offset = end;
    offsetOf.set(name, offset);
    end += 1 + (nonAscii.test(name) ? encoder.encode(name) : name).length;
    return offset;
  });

  const bytes = encoder.encode(`${[...offsetOf.keys()].join("\0")}\0`);
  return { bytes, offsets };
}
