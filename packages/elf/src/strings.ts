/** String tables: names that end in a zero byte, and are known by their offsets. */
import { inconsistent, Unreadable } from "./unreadable.ts";

/** Names may overlap, so a small table can stand for a vast amount of text. */
const maxNameBytes = 2 ** 28;

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

export class StringReader {
  readonly #bytes: Uint8Array;
  #decoded = 0;

  constructor(bytes: Uint8Array) {
    this.#bytes = bytes;
  }

  at(offset: number): string {
    if (offset === 0 && this.#bytes.length === 0) return "";

    const end = this.#bytes.indexOf(0, offset);
    if (end < 0) throw inconsistent("a name runs outside its string table");

    this.#decoded += end - offset;
    if (this.#decoded > maxNameBytes) {
      throw new Unreadable("the names in one table pass the limit of 256 MiB");
    }
    return decoder.decode(this.#bytes.subarray(offset, end));
  }
}

export interface StringTable {
  readonly bytes: Uint8Array;
  /** Of each name that was given, in that order. Equal names share one. */
  readonly offsets: readonly number[];
}

export function encodeStrings(names: readonly string[]): StringTable {
  const ranks = new Map([["", 0]]);
  const rankOfEach = names.map((name) => {
    const rank = ranks.get(name);
    if (rank !== undefined) return rank;
    return ranks.set(name, ranks.size).size - 1;
  });

  const bytes = new TextEncoder().encode(`${[...ranks.keys()].join("\0")}\0`);
  const starts = [0];
  for (let end = 0; starts.length < ranks.size; starts.push(end))
    end = bytes.indexOf(0, end) + 1;
  return { bytes, offsets: rankOfEach.map((rank) => starts[rank] ?? 0) };
}
