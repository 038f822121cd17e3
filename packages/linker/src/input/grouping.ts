/** Finds the things that are alike. */

/** `Map.groupBy`, which ES2023 lacks. */
export function groupBy<Item, Key>(
  items: Iterable<Item>,
  keyOf: (item: Item) => Key,
): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** Bytes as a key of a map: one character for each, and a different one for each value. */
export function textOfBytes(bytes: Uint8Array): string {
  return new TextDecoder("latin1").decode(bytes);
}
