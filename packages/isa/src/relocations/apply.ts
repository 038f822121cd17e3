/** Applies a relocation. Only 64-bit data needs BigInt, which is many times slower than a number. */
import { loadBits } from "../encoding/layout.ts";
import type { RelocationType, Share } from "./types.ts";

/** Patches the instruction or datum at `offset`. A value that does not fit is given back. */
export function applyRelocation(
  type: RelocationType,
  bytes: Uint8Array,
  offset: number,
  target: number | bigint,
  place: number,
): number | undefined {
  const { formula, size, min, max, unit, shares } = type;
  const isWide = size === 8 && max === Infinity;
  if (isWide && (typeof target === "bigint" || formula !== "absolute")) {
    const view = new DataView(bytes.buffer, bytes.byteOffset + offset, size);
    const old = formula === "absolute" ? 0n : view.getBigInt64(0, true);
    const change = formula === "subtract" ? -BigInt(target) : BigInt(target);
    view.setBigInt64(0, old + change, true);
    return undefined;
  }

  const value = compute(type, bytes, offset, narrow(type, target), place);
  if (value < min || value > max || !Number.isInteger(value / unit))
    return value;

  for (let index = 0; index < shares.length; index++) {
    const { byte, scale, shift, mask } = shares[index] as Share;
    const others = (bytes[offset + byte] ?? 0) & ~mask;
    bytes[offset + byte] =
      others | ((Math.floor(value / scale) << shift) & mask);
  }
  return undefined;
}

/** Addresses wrap at 64 bits. Where only the low bits count, the rest go, so that the number is exact. */
function narrow(
  { formula, max }: RelocationType,
  target: number | bigint,
): number {
  if (typeof target === "number") return target;
  const bits = max === Infinity || formula === "inPage" ? 32 : 64;
  return Number(BigInt.asIntN(bits, target));
}

function compute(
  { formula, role, size }: RelocationType,
  bytes: Uint8Array,
  offset: number,
  target: number,
  place: number,
): number {
  switch (formula) {
    case "none":
    case "absolute":
      return target;
    case "relative":
      return target - place;
    case "high":
      return Math.floor((target - place + 0x800) / 0x1000);
    case "low": {
      const low = ((target - place) << 20) >> 20;
      const mayAdd = role === "lowAdd" || role === "longLowAdd";
      return low < 0 && mayAdd && makeSubi(bytes, offset + size - 4)
        ? -low
        : low;
    }
    case "page":
      return Math.floor(target / 0x1000) - Math.floor(place / 0x1000);
    case "inPage":
      return target & 0xfff;
    case "add":
      return loadBits(bytes, offset, size).low + target;
    case "subtract":
      return loadBits(bytes, offset, size).low - target;
    case "sizeCode":
      return target && Math.max(1, 32 - Math.clz32(target - 1) - 4);
  }
}

/** `addi` is unsigned, so to add a negative number it becomes `subi`. Tells whether the word at `at` was one. */
function makeSubi(bytes: Uint8Array, at: number): boolean {
  const second = bytes[at + 1] ?? 0;
  const isAddi = ((bytes[at] ?? 0) & 0x5f) === 0x15 && (second & 0x70) === 0;
  if (isAddi) bytes[at + 1] = second | 0x10;
  return isAddi;
}

/** Turns the `addtpc` at `offset` into `lui`, which counts from address 0. */
export function makeLui(bytes: Uint8Array, offset: number): void {
  bytes[offset] = (bytes[offset] ?? 0) | 0x10;
}

/** The target of a `sizeCode` relocation whose symbol is at `offset` of a section's bytes. */
export function storedSize(bytes: Uint8Array, offset: number): number {
  return loadBits(bytes, offset, 4).low >>> 0;
}
