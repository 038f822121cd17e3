/** Whole views as arrays of doubles, for the operations that go an element at a time. BigInt would be many times slower. */
import { offsetOn, type Shape } from "@linx/isa";
import { type Bases, relocate, type View } from "./views.ts";

/** The byte at which each element starts, counted from the view's base, in row-major order. It has a fraction within a byte. */
export function addressesOf(
  view: View,
  { rows, columns }: Shape,
): Float64Array {
  const addresses = new Float64Array(rows * columns);
  for (let j = 0; j < columns; j++) addresses[j] = offsetOn(view.column, j) / 8;

  for (let i = 1; i < rows; i++) {
    const row = offsetOn(view.row, i) / 8;
    for (let j = 0; j < columns; j++)
      addresses[i * columns + j] = (addresses[j] as number) + row;
  }
  return addresses;
}

/** The elements of a view, for an operation that reads them at each run. */
export class Elements {
  readonly #places: Float64Array;
  readonly #view: View;
  readonly #numbers: Float64Array;

  constructor(view: View, shape: Shape) {
    this.#places = addressesOf(view, shape);
    this.#view = view;
    this.#numbers = new Float64Array(this.#places.length);
  }

  /** As unsigned numbers, in row-major order, in an array that the next call overwrites. Above 2^53 they are rounded. */
  read(memory: DataView, bases: Bases): Float64Array {
    const places = this.#places;
    const { bits } = this.#view;
    const base = relocate(this.#view.base, bases);
    const numbers = this.#numbers;
    for (let at = 0; at < places.length; at++)
      numbers[at] = numberAt(memory, base + (places[at] as number), bits);
    return numbers;
  }
}

function numberAt(memory: DataView, address: number, bits: number): number {
  switch (bits) {
    case 64:
      return (
        memory.getUint32(address, true) +
        memory.getUint32(address + 4, true) * 2 ** 32
      );
    case 32:
      return memory.getUint32(address, true);
    case 16:
      return memory.getUint16(address, true);
    case 8:
      return memory.getUint8(address);
    default:
      return (memory.getUint8(address) >> (8 * (address % 1))) % (1 << bits);
  }
}

/** Marks an element that is not copied. */
export const skipped = -1;

/** Copies elements of whole bytes in order, between the addresses with the same index, which count from two bases. */
export function copyElements(
  memory: DataView,
  bits: number,
  targets: Float64Array,
  sources: Float64Array,
  targetBase: number,
  sourceBase: number,
): void {
  for (let at = 0; at < targets.length; at++) {
    if (targets[at] === skipped || sources[at] === skipped) continue;
    const to = targetBase + (targets[at] as number);
    const from = sourceBase + (sources[at] as number);

    if (bits === 8) memory.setUint8(to, memory.getUint8(from));
    else if (bits === 16) memory.setUint16(to, memory.getUint16(from));
    else if (bits === 32) memory.setInt32(to, memory.getInt32(from));
    else memory.setBigInt64(to, memory.getBigInt64(from));
  }
}
