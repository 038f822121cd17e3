/** `Number(bigint)` is a call into V8's runtime, which is too slow for what every block does. */

const wide = new BigInt64Array(1);
const words = new Int32Array(wide.buffer);

/** The nearest number to a signed 64-bit value. */
export function numberOf(value: bigint): number {
  wide[0] = value;
  return numberOfWords(words[0] as number, words[1] as number);
}

/** The same, of its two signed halves. */
export function numberOfWords(low: number, high: number): number {
  return high === low >> 31 ? low : high * 2 ** 32 + (low >>> 0);
}
