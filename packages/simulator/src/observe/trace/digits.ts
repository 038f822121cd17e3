/** Values as a trace spells them: always at their full width, as a test bench prints them. */
import type { HexBytes, HexWord } from "./records.ts";

const pairs = Array.from({ length: 256 }, (_, byte) =>
  byte.toString(16).padStart(2, "0"),
);

export function digitsOf(value: bigint, bits: number): string {
  const digits = BigInt.asUintN(bits, value).toString(16);
  return `0x${digits.padStart(bits / 4, "0")}`;
}

export function wordOf(value: bigint | number): HexWord {
  return digitsOf(BigInt(value), 64);
}

export function bytesOf(bytes: Uint8Array): HexBytes {
  return bytes.reduce((text, byte) => text + pairs[byte], "");
}

/** The low `size` bytes of a value, as memory holds them. */
export function storedBytes(value: bigint, size: number): HexBytes {
  const { buffer } = BigUint64Array.of(value);
  return bytesOf(new Uint8Array(buffer, 0, size));
}
