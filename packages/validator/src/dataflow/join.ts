/** The pointwise join of two lists of one length. It copies `a` only if an item changes. */
export function joinAll<Item>(
  a: (Item | undefined)[],
  b: readonly (Item | undefined)[],
  join: (a: Item, b: Item | undefined) => Item | undefined,
): (Item | undefined)[] {
  if (a === b) return a;

  let joined: (Item | undefined)[] | undefined;
  for (let at = 0; at < a.length; at++) {
    const own = a[at];
    // Undefined is the top of the lattice, which no join changes.
    if (own === undefined || own === b[at]) continue;

    const item = join(own, b[at]);
    if (item === own) continue;
    joined ??= a.slice();
    joined[at] = item;
  }
  return joined ?? a;
}
