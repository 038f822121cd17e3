/**
 * Joins two lists of one length, item by item. Like every join of the analysis it
 * gives `a` itself if nothing changes, so that states share their parts and a fixed
 * point is seen by identity.
 */
export function joinAll<Item>(
  a: readonly (Item | undefined)[],
  b: readonly (Item | undefined)[],
  join: (a: Item, b: Item | undefined) => Item | undefined,
): readonly (Item | undefined)[] {
  if (a === b) return a;

  let joined: (Item | undefined)[] | undefined;
  for (let at = 0; at < a.length; at++) {
    const own = a[at];
    // Of an undefined item nothing is known, and so nothing can be lost.
    if (own === undefined || own === b[at]) continue;

    const item = join(own, b[at]);
    if (item === own) continue;
    joined ??= a.slice();
    joined[at] = item;
  }
  return joined ?? a;
}
