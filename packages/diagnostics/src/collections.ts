/** What ES2023 lacks for maps and typed arrays. */

/** `Map.groupBy` */
export function groupBy<Item, Key>(
  items: Iterable<Item>,
  keyOf: (item: Item) => Key,
): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items)
    getOrInsert(groups, keyOf(item), () => []).push(item);
  return groups;
}

/** The value under a key, which is made on first use. */
export function getOrInsert<Key, Value>(
  map: { get(key: Key): Value | undefined; set(key: Key, value: Value): void },
  key: Key,
  make: (key: Key) => NoInfer<Value>,
): Value {
  const known = map.get(key);
  if (known !== undefined) return known;

  const value = make(key);
  map.set(key, value);
  return value;
}

/**
 * The array itself if it has `length` elements, or else a longer copy. It grows fourfold by
 * default, since pages that are never written take no memory.
 */
export function withCapacity<
  Typed extends Uint8Array | Uint16Array | Int32Array | Float64Array,
>(array: Typed, length: number, factor = 4): Typed {
  if (length <= array.length) return array;

  const Type = array.constructor as new (length: number) => Typed;
  const longer = new Type(Math.max(length, factor * array.length));
  longer.set(array);
  return longer;
}
