/** Field values compiled to a mask and bits, so that encoding a word such as `a0` is one look-up, an and, and an or. */
import {
  type Bits,
  deposit,
  type FieldValues,
  type Layout,
  type Spelling,
} from "@linx/isa";
import { unsliced } from "./unsliced.ts";

export class Patch {
  // Signed 32-bit numbers, which V8 stores without boxing.
  readonly #keptLow: number;
  readonly #keptHigh: number;
  readonly #low: number;
  readonly #high: number;

  /** Values for fields that the layout has fixed change nothing. */
  constructor({ fields }: Layout, values: FieldValues) {
    const mask = { low: 0, high: 0 };
    const bits = { low: 0, high: 0 };
    for (const name in values) {
      const field = fields.get(name);
      if (!field) continue;
      deposit(mask, field, -1);
      deposit(bits, field, values[name] ?? 0);
    }

    this.#keptLow = ~mask.low;
    this.#keptHigh = ~mask.high;
    this.#low = bits.low;
    this.#high = bits.high;
  }

  applyTo(bits: Bits): void {
    bits.low = (bits.low & this.#keptLow) | this.#low;
    bits.high = (bits.high & this.#keptHigh) | this.#high;
  }
}

/** Any label may be tried as a keyword, so only this many misses are remembered. */
const maxMisses = 32;

/** A cache of the patches for the words of one spelling in one layout. */
export function patchesOf(
  layout: Layout,
  spelling: Spelling,
): (word: string) => Patch | null {
  const byWord = new Map<string, Patch | null>();
  let misses = 0;
  return (written) => {
    const known = byWord.get(written);
    if (known !== undefined) return known;

    const word = unsliced(written);
    const values = spelling.read(word);
    const patch = values ? new Patch(layout, values) : null;
    if (patch || misses++ < maxMisses) byWord.set(word, patch);
    return patch;
  };
}
