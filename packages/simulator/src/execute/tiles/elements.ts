/** Single elements of views, as their bits. */
import { readBits, writeBits } from "../../state/memory.ts";
import { bitOf, type View } from "./views.ts";

export function readElement(
  memory: DataView,
  view: View,
  i: number,
  j: number,
): bigint {
  const { offset, shift } = placeOf(view, i, j);
  if (view.bits >= 8) return readBits(memory, offset, view.bits / 8);
  return BigInt.asUintN(view.bits, BigInt(memory.getUint8(offset) >> shift));
}

export function writeElement(
  memory: DataView,
  view: View,
  i: number,
  j: number,
  value: bigint,
): void {
  const { offset, shift } = placeOf(view, i, j);
  const bits = BigInt.asUintN(view.bits, value);
  if (view.bits >= 8) {
    writeBits(memory, offset, view.bits / 8, bits);
    return;
  }

  const others = memory.getUint8(offset) & ~(((1 << view.bits) - 1) << shift);
  memory.setUint8(offset, others | (Number(bits) << shift));
}

function placeOf(
  view: View,
  i: number,
  j: number,
): { readonly offset: number; readonly shift: number } {
  const bit = 8 * view.base + bitOf(view, i, j);
  return { offset: Math.floor(bit / 8), shift: bit % 8 };
}
