/**
 * The sanitizer cuts each access at aligned words: 4 bytes at address 6 are bytes 2 and 3 of word
 * 1, and bytes 0 and 1 of word 2.
 */

export const wordSize = 4;

export const accessModes = ["load", "store", "atomic"] as const;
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
