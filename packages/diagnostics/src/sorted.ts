/** Binary search for the index of the last item whose key is at most `key`, or -1. */
export function lastAtOrBefore<Item>(
  sorted: ArrayLike<Item>,
  key: number,
  keyOf: (item: Item) => number,
): number {
  let low = 0;
  let high = sorted.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (keyOf(sorted[middle] as Item) <= key) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}
