/** `value[i]`, `value[i, j]` and `value[first..end]`. */
import { refuse } from "./command-error.ts";
import type { ExpressionValue, Range, Table } from "./values.ts";

/** A range that leaves out an end goes as far as there are elements. */
export type Selector = number | Partial<Range>;

export function select(
  value: ExpressionValue,
  selectors: readonly Selector[],
): ExpressionValue {
  const table = asTable(value);
  if (selectors.length > table.ranges.length)
    refuse(
      `it has ${table.ranges.length === 1 ? "1 dimension" : "2 dimensions"}, not ${selectors.length}`,
    );

  const chosen = table.ranges.map((range, at) =>
    within(range, selectors[at] ?? {}),
  );
  const ranges = chosen.filter((each) => typeof each !== "number");
  const inWhole = (indices: readonly number[]): number[] => {
    const free = [...indices];
    return chosen.map((each) =>
      typeof each === "number" ? each : (free.shift() ?? 0),
    );
  };

  const { type, bitsAt, addressAt } = table;
  if (ranges.length === 0)
    return {
      kind: "scalar",
      type,
      bits: bitsAt(inWhole([])),
      address: addressAt?.(inWhole([])),
    };
  return {
    kind: "table",
    type,
    ranges,
    bitsAt: (indices) => bitsAt(inWhole(indices)),
    addressAt: addressAt && ((indices) => addressAt(inWhole(indices))),
    isSelected: true,
  };
}

function asTable(value: ExpressionValue): Table {
  if (value.kind === "table") return value;
  if (value.kind !== "lanes")
    refuse(
      "only an array has elements: give memory a type first, as in `x:f32[3]` or `*$a0:f32:8[3]`",
    );

  const { type, lanes } = value;
  const ranges = [{ start: 0, end: lanes.length }];
  return {
    kind: "table",
    type,
    ranges,
    bitsAt: ([lane = 0]) => lanes[lane] ?? 0n,
  };
}

function within(range: Range, selector: Selector): number | Range {
  const isOne = typeof selector === "number";
  const { start = range.start, end = range.end } = isOne
    ? { start: selector, end: selector + 1 }
    : selector;

  if (start < range.start || end > range.end || start >= end) {
    const wanted = isOne ? start : `${start}..${end}`;
    refuse(
      `there is nothing at [${wanted}]: the indices go from ${range.start} to ${range.end - 1}`,
    );
  }
  return isOne ? start : { start, end };
}
