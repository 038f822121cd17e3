/**
 * A bucket index over sorted addresses, which finds one in a step or two where a binary search
 * would take twenty. Of 1,000 addresses that span 8,000 bytes, each bucket covers 8 bytes,
 * and a look-up searches only the bucket that its address falls in.
 */
export class AddressIndex {
  readonly #addresses: Float64Array;
  readonly #least: number;
  readonly #bucketsPerByte: number;
  /** How many addresses lie before each bucket. */
  readonly #before: Uint32Array;

  constructor(addresses: Float64Array) {
    const { length } = addresses;
    this.#addresses = addresses;
    this.#least = addresses[0] ?? 0;
    this.#bucketsPerByte = length / ((addresses.at(-1) ?? 0) - this.#least + 1);
    this.#before = new Uint32Array(length + 2).fill(length);

    let bucket = 0;
    for (let at = 0; at < length; at++) {
      const own = this.#bucketOf(addresses[at] as number);
      while (bucket <= own) this.#before[bucket++] = at;
    }
  }

  /** The place of the last one at or before an address, or -1. */
  lastAtOrBefore(address: number): number {
    const bucket = this.#bucketOf(address);
    let low = this.#before[bucket] as number;
    let high = this.#before[bucket + 1] as number;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((this.#addresses[middle] as number) <= address) low = middle + 1;
      else high = middle;
    }
    return low - 1;
  }

  #bucketOf(address: number): number {
    const bucket = (address - this.#least) * this.#bucketsPerByte;
    return Math.max(0, Math.min(bucket, this.#addresses.length)) | 0;
  }
}
