import { FormatError } from "../format/errors.ts";

/** A 64-bit number takes no more. */
const maxLebBytes = 10;

const decoder = new TextDecoder();

/** Reads through part of a section, and never past the end of that part. */
export class Cursor {
  readonly #bytes: Uint8Array;
  readonly #end: number;
  /** From the start of the section. */
  offset: number;

  constructor(bytes: Uint8Array, offset = 0, end = bytes.length) {
    this.#bytes = bytes;
    this.offset = offset;
    this.#end = end;
  }

  get remaining(): number {
    return this.#end - this.offset;
  }

  /** Steps over `size` bytes, and gives a cursor for them. */
  take(size: number): Cursor {
    const start = this.#advance(size);
    return new Cursor(this.#bytes, start, this.offset);
  }

  /** Little-endian. A value past 2^53 is rounded, but is too large for any address or size anyway. */
  integer(size: number): number {
    const start = this.#advance(size);
    return this.#bytes
      .subarray(start, this.offset)
      .reduceRight((value, byte) => 256 * value + byte, 0);
  }

  uleb128(): number {
    return Number(this.#leb().value);
  }

  sleb128(): number {
    const { value, bits } = this.#leb();
    return Number(BigInt.asIntN(bits, value));
  }

  string(): string {
    const rest = this.#bytes.subarray(this.offset, this.#end);
    const length = rest.indexOf(0);
    if (length < 0) throw new FormatError("a name has no end");

    this.#advance(length + 1);
    return decoder.decode(rest.subarray(0, length));
  }

  #leb(): { value: bigint; bits: number } {
    let value = 0n;
    for (let bits = 0; bits < 7 * maxLebBytes; bits += 7) {
      const byte = this.integer(1);
      value |= BigInt(byte & 0x7f) << BigInt(bits);
      if (byte < 0x80) return { value, bits: bits + 7 };
    }
    throw new FormatError("a number is too long");
  }

  #advance(size: number): number {
    if (size > this.remaining) throw new FormatError("it is cut short");
    this.offset += size;
    return this.offset - size;
  }
}
