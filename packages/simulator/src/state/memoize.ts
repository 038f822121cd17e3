/** Caches a function of one object, for as long as that object lives. */
export function memoize<Key extends object, Result>(
  compute: (key: Key) => Result,
): (key: Key) => Result {
  const cache = new WeakMap<Key, Result>();
  return (key) => {
    const known = cache.get(key);
    if (known !== undefined || cache.has(key)) return known as Result;

    const result = compute(key);
    cache.set(key, result);
    return result;
  };
}
