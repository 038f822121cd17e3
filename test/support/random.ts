/** A seeded source of choices, so that every run of the tests sees the same cases. */

/** Around zero, the shift counts, and the ends of each width. */
// biome-ignore format: a table
export const edges = [
  0n, 1n, 2n, 31n, 32n, 63n, 64n, 0x80n, 0x8000n, -1n, -2n,
  2n ** 31n - 1n, 2n ** 31n, -(2n ** 31n), 2n ** 32n - 1n, 2n ** 32n,
  2n ** 63n - 1n, -(2n ** 63n),
];

export class Random {
  #state;

  constructor(seed) {
    this.#state = seed;
  }

  /** A Weyl sequence, scrambled as MurmurHash3 scrambles its result. */
  #next() {
    this.#state = (this.#state + 0x9e3779b9) | 0;
    let bits = this.#state;
    bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return (bits ^ (bits >>> 16)) >>> 0;
  }

  below(limit) {
    return this.#next() % limit;
  }

  oneIn(count) {
    return this.below(count) === 0;
  }

  pick(choices) {
    return choices[this.below(choices.length)];
  }

  unsigned(width) {
    const bits = (BigInt(this.#next()) << 32n) | BigInt(this.#next());
    return BigInt.asUintN(width, bits);
  }

  signed(width) {
    return BigInt.asIntN(width, this.unsigned(width));
  }

  /** An edge, a number of any length, or 64 random bits. */
  word() {
    if (this.oneIn(4)) return this.pick(edges);
    return this.signed(this.oneIn(2) ? 64 : 1 + this.below(64));
  }
}

export function times(count, make) {
  return Array.from({ length: count }, (_, index) => make(index));
}
