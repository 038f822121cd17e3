/**
 * Joins two lists item by item, to the length of the longer. Like every join of
 * the analysis it gives `a` itself if nothing changes, so that states share their
 * parts and a fixed point is seen by identity.
 */
export function joinAll<Item>(
  a: readonly Item[],
  b: readonly Item[],
  join: (a: Item, b: Item) => Item,
): readonly Item[] {
  if (a === b) return a;

  const longer = a.length < b.length ? b : a;
  const joined = longer.map((_, at) => join(a[at] as Item, b[at] as Item));
  const isSame =
    joined.length === a.length && joined.every((item, at) => item === a[at]);
  return isSame ? a : joined;
}
