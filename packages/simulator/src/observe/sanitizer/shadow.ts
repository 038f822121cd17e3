/**
 * Shadow memory: for each word, a linked list of entries that say who has accessed it.
 *
 * Keeping only the last reader and writer would report different pairs of instructions under
 * different schedules. So each instruction may leave an entry, but adds one only if it says
 * something new, which keeps a list about as short as the body.
 *
 * Entries are numbered as they are made, and lie in columns of typed arrays. A page holds the
 * number of each word's newest entry. `forget` starts a new epoch: if that is at number 100, any
 * lower number in a page counts as no entry. So it clears nothing, and is cheap enough for every
 * group.
 */
import { getOrInsert } from "@linx/diagnostics";

export const wordSize = 4;

const accessModes = ["load", "store", "atomic"] as const;
export type AccessMode = (typeof accessModes)[number];

/** The lane of an access that a group makes once, and of a scalar block's. */
export const noLane = -1;

/** Who made an access, and how. */
export interface Accessor {
  /** The instruction's address. */
  readonly instruction: number;
  readonly kind: AccessMode;
  readonly lane: number;
}

export interface WordAccess extends Accessor {
  /** An address divided by `wordSize`. */
  readonly word: number;
  /** A bit for each byte of the word that is reached. */
  readonly bytes: number;
  /** What a plain store puts in those bytes, and otherwise zero. */
  readonly value: number;
}

/**
 * The sanitizer cuts each access at aligned words: 4 bytes at address 6 are bytes 2 and 3 of word
 * 1, and bytes 0 and 1 of word 2.
 */
export function* wordAccessesOf(
  { instruction, kind, lane }: Accessor,
  address: number,
  size: number,
  stored = 0n,
): Generator<WordAccess> {
  const end = address + size;
  for (let at = address - (address % wordSize); at < end; at += wordSize) {
    const from = Math.max(address - at, 0);
    const to = Math.min(end - at, wordSize);
    const bytes = (1 << to) - (1 << from);
    const value =
      kind === "store"
        ? Number(BigInt.asUintN(32, stored << BigInt(8 * (address - at))))
        : 0;
    yield { instruction, kind, lane, word: at / wordSize, bytes, value };
  }
}

/** The bytes of a word for which the order of two accesses matters. Two loads commute, and so do two atomics. */
export function conflictingBytes(
  a: Omit<WordAccess, "word" | "value">,
  b: WordAccess,
): number {
  return a.kind !== b.kind || a.kind === "store" ? a.bytes & b.bytes : 0;
}

/** The address of the lowest of some bytes of a word. */
export function firstByte(word: number, bytes: number): number {
  return word * wordSize + Math.log2(bytes & -bytes);
}

export interface ShadowEntry extends Accessor {
  readonly bytes: number;
  /** Free for the user of the shadow. */
  readonly tag: number;
}

const pageWords = 256;
const chunkEntries = 1 << 14;
/** Past either limit, `forget` frees all pages and numbers entries from 1 again, so that numbers cannot wrap. */
const keptPages = 4096;
const keptNumbers = 2 ** 30;

const newPage = (): Uint32Array => new Uint32Array(pageWords);

class Chunk {
  readonly older = new Uint32Array(chunkEntries);
  readonly instruction = new Uint32Array(chunkEntries);
  readonly kind = new Uint8Array(chunkEntries);
  readonly lane = new Int8Array(chunkEntries);
  readonly bytes = new Uint8Array(chunkEntries);
  readonly tag = new Float64Array(chunkEntries);
}

export class ShadowMemory {
  readonly #origin: number;
  readonly #pages = new Map<number, Uint32Array>();
  readonly #chunks: Chunk[] = [];
  /** The numbers of this epoch's first entry, and of its next. */
  #epoch = 1;
  #next = 1;

  /** Every instruction lies less than 4 GiB above `origin`. */
  constructor(origin: number) {
    this.#origin = origin;
  }

  forget(): void {
    if (this.#pages.size > keptPages || this.#next > keptNumbers) {
      this.#pages.clear();
      this.#next = 1;
    }
    this.#epoch = this.#next;
  }

  /** Newest first. */
  entriesOn(word: number): ShadowEntry[] {
    const entries: ShadowEntry[] = [];
    const page = this.#pages.get(Math.floor(word / pageWords));

    for (let number = page?.[word % pageWords] ?? 0; number >= this.#epoch; ) {
      const chunk = this.#chunkOf(number);
      const at = (number - this.#epoch) % chunkEntries;
      entries.push({
        instruction: this.#origin + (chunk.instruction[at] as number),
        kind: accessModes[chunk.kind[at] as number] as AccessMode,
        lane: chunk.lane[at] as number,
        bytes: chunk.bytes[at] as number,
        tag: chunk.tag[at] as number,
      });
      number = chunk.older[at] as number;
    }
    return entries;
  }

  /**
   * Adds an entry for the bytes of the access that are not among the `known` ones. Returns whether
   * there were any.
   */
  add(access: WordAccess, known: number, tag: number): boolean {
    const bytes = access.bytes & ~known;
    if (bytes === 0) return false;

    const number = this.#next++;
    const index = Math.floor(access.word / pageWords);
    const page = getOrInsert(this.#pages, index, newPage);
    const chunk = this.#chunkOf(number);
    const at = (number - this.#epoch) % chunkEntries;

    chunk.older[at] = page[access.word % pageWords] as number;
    chunk.instruction[at] = access.instruction - this.#origin;
    chunk.kind[at] = accessModes.indexOf(access.kind);
    chunk.lane[at] = access.lane;
    chunk.bytes[at] = bytes;
    chunk.tag[at] = tag;
    page[access.word % pageWords] = number;
    return true;
  }

  #chunkOf(number: number): Chunk {
    const index = Math.floor((number - this.#epoch) / chunkEntries);
    this.#chunks[index] ??= new Chunk();
    return this.#chunks[index];
  }
}

/** Whether an entry is of the same load or store as an access, in any lane or group. */
export function isSameSite(entry: ShadowEntry, access: WordAccess): boolean {
  return entry.instruction === access.instruction && entry.kind === access.kind;
}

/** The bytes of the word that the same load or store has reached before. */
export function reachedBefore(
  entries: readonly ShadowEntry[],
  access: WordAccess,
): number {
  return entries.reduce(
    (bytes, entry) => (isSameSite(entry, access) ? bytes | entry.bytes : bytes),
    0,
  );
}
