/** A form's bits as the fields of a figure. */
import type { Bits, Layout } from "@linx/isa";

/** Bits `high` to `low`, counted through the instruction as a little-endian integer. */
export interface BitRange {
  readonly high: number;
  readonly low: number;
  /** Absent where the bits are fixed. */
  readonly field?: string;
  /** The fixed digits, or the field's name, with its own bit numbers if it is split. */
  readonly label: string;
}

/** Where the main word starts, by size. No range crosses from the prefix into it. */
export function mainWordAt(size: number): number {
  return size > 4 ? 8 * (size - 4) : 0;
}

/** From the highest bit down. */
export function bitRangesOf({ size, fields, match }: Layout): BitRange[] {
  const slices = [...fields.values()].flatMap(({ name, slices }) =>
    slices.map(({ at, width, from }) => ({
      high: at + width - 1,
      low: at,
      field: name,
      label: slices.length > 1 ? `${name}[${from + width - 1}:${from}]` : name,
    })),
  );
  const isBoundary = (low: number): boolean =>
    low === 0 ||
    low === mainWordAt(size) ||
    slices.some(({ high }) => high === low - 1);

  const ranges: BitRange[] = [];
  let high = 8 * size - 1;
  while (high >= 0) {
    let low = high;
    while (!isBoundary(low)) low--;

    const range = slices.find((slice) => slice.high === high) ?? {
      high,
      low,
      label: digitsOf(match, high, low),
    };
    ranges.push(range);
    high = range.low - 1;
  }
  return ranges;
}

function digitsOf(bits: Bits, high: number, low: number): string {
  const whole = (BigInt(bits.high) << 32n) | BigInt(bits.low >>> 0);
  const width = high - low + 1;
  return BigInt.asUintN(width, whole >> BigInt(low))
    .toString(2)
    .padStart(width, "0");
}
