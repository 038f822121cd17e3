/**
 * Converts between numbers and the floats of up to 16 bits that JavaScript lacks. The exact
 * conversions take a microsecond, so both ways are memoised in tables, and an array of any
 * length needs only some thousands of them.
 *
 * How a number rounds depends only on its sign, its exponent, one more bit of fraction than the
 * format has, and a sticky bit that tells whether any later one is set. Those make the key.
 */
import { type Format, fromNumber, toNumber } from "@linx/numerics";

const single = new Float32Array(1);
const singleBits = new Int32Array(single.buffer);
const singleFractionBits = 23;

/** No storage format has more. */
const storageFractionBits = 3;

/** In the table of patterns, 0 means unknown, and a pattern has this bit added. */
const known = 1 << 16;
/** The entry of a number that overflows, or for which the format has no pattern. */
const misfit = -1;

export class NarrowFloats {
  readonly #format: Format;
  /** How many low bits of a single the sticky bit stands for. */
  readonly #dropped: number;
  readonly #patterns: Int32Array;
  readonly #values = new Float32Array(2 ** 16);
  readonly #hasValue = new Uint8Array(2 ** 16);

  constructor(format: Format) {
    const fractionBits =
      "fractionBits" in format ? format.fractionBits : storageFractionBits;
    this.#format = format;
    this.#dropped = singleFractionBits - fractionBits - 1;
    this.#patterns = new Int32Array(2 ** (33 - this.#dropped));
  }

  decode(patterns: ArrayLike<number>): Float32Array {
    const numbers = new Float32Array(patterns.length);
    const [values, hasValue] = [this.#values, this.#hasValue];
    for (let at = 0; at < numbers.length; at++) {
      const pattern = patterns[at] as number;
      if (!hasValue[pattern]) {
        values[pattern] = toNumber(this.#format, BigInt(pattern));
        hasValue[pattern] = 1;
      }
      numbers[at] = values[pattern] as number;
    }
    return numbers;
  }

  /** Rounds to nearest even. */
  encode(
    numbers: ArrayLike<number>,
    patterns: Record<number, unknown>,
    onMisfit: (at: number) => void,
  ): void {
    const [entries, dropped] = [this.#patterns, this.#dropped];
    const lowBits = (1 << dropped) - 1;
    for (let at = 0; at < numbers.length; at++) {
      const bits = singleToOdd(numbers[at] as number);
      const sticky = ((bits & lowBits) + lowBits) >>> dropped;
      const key = ((bits >>> dropped) << 1) | sticky;
      entries[key] ||= this.#entryOf(numbers[at] as number);
      if (entries[key] === misfit) onMisfit(at);
      else patterns[at] = (entries[key] as number) - known;
    }
  }

  #entryOf(x: number): number {
    const pattern = fromNumber(this.#format, x);
    const held = toNumber(this.#format, pattern);
    const fits = Number.isFinite(held) || Object.is(held, x);
    return fits ? Number(pattern) + known : misfit;
  }
}

/** The bits of a single that rounds as `x` does: `x` cut toward zero, with the last bit set if anything was lost. */
function singleToOdd(x: number): number {
  single[0] = x;
  const bits = singleBits[0] as number;
  if (single[0] === x) return bits;
  return (Math.abs(single[0]) > Math.abs(x) ? bits - 1 : bits) | 1;
}
