/** Elements of any type, from bytes to bits to numbers. */
import type { DataType } from "@linx/isa";
import { formats, fromNumber, storageFormats, toNumber } from "@linx/numerics";
import { readBits } from "@linx/simulator";

const floatFormats = { ...formats, ...storageFormats };

/** Integers are BigInts. Bits above the type's width are ignored. */
export function numberOf(type: DataType, bits: bigint): number | bigint {
  const { number } = type;
  const own = BigInt.asUintN(type.bits, bits);
  if (typeof number === "string") return toNumber(floatFormats[number], own);
  return number.signed ? BigInt.asIntN(type.bits, own) : own;
}

/** The inverse. A float is rounded to nearest, and an integer is cut to the type's width. */
export function bitsOf(type: DataType, value: number | bigint): bigint {
  const { number } = type;
  return typeof number === "string"
    ? fromNumber(floatFormats[number], Number(value))
    : BigInt.asUintN(type.bits, BigInt(value));
}

/** Gives the bits of each element by its index. Narrow ones fill a byte from its low end. */
export function elementsIn(
  bytes: Uint8Array,
  { bits }: DataType,
): (index: number) => bigint {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  return (index) => {
    const first = index * bits;
    const whole = readBits(view, Math.floor(first / 8), Math.ceil(bits / 8));
    return BigInt.asUintN(bits, whole >> BigInt(first % 8));
  };
}
