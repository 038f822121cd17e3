/**
 * A map from names, in the order in which they were added.
 *
 * A `Map` follows a chain of entries and reads the name in each, and with a
 * hundred thousand labels none of that is in the cache. Here a slot holds the
 * hash beside the index, so a look-up reads one slot and the one name that fits.
 */

/** No source can be made for its names to collide, and the order does not depend on it. */
const seed = (Math.random() * 2 ** 32) | 0;

export class NameMap<Value extends { readonly name: string }> {
  readonly values: Value[] = [];

  /** Pairs of a hash and an index in `values` from one up. At most half are in use. */
  #slots = new Int32Array(2 * 8);

  get(name: string): Value | undefined {
    const index = this.#slots[this.#slotOf(name, hashOf(name)) + 1] ?? 0;
    return index === 0 ? undefined : this.values[index - 1];
  }

  /** The value of this name, which is made if there is none. */
  obtain(name: string, make: (name: string) => Value): Value {
    const hash = hashOf(name);
    const slot = this.#slotOf(name, hash);
    const index = this.#slots[slot + 1] ?? 0;
    if (index !== 0) return this.values[index - 1] as Value;

    const value = make(name);
    this.#slots[slot] = hash;
    this.#slots[slot + 1] = this.values.push(value);
    if (4 * this.values.length > this.#slots.length) this.#grow();
    return value;
  }

  /** Puts a value in the place of the one that has its name. */
  replace(value: Value): void {
    const slot = this.#slotOf(value.name, hashOf(value.name));
    this.values[(this.#slots[slot + 1] ?? 0) - 1] = value;
  }

  /** The slot that has the name, or else the free one where it belongs. */
  #slotOf(name: string, hash: number): number {
    const slots = this.#slots;
    const mask = slots.length - 2;
    for (let slot = hash & mask; ; slot = (slot + 2) & mask) {
      const index = slots[slot + 1] ?? 0;
      if (index === 0) return slot;
      if (slots[slot] === hash && this.values[index - 1]?.name === name)
        return slot;
    }
  }

  #grow(): void {
    const old = this.#slots;
    const slots = new Int32Array(2 * old.length);
    const mask = slots.length - 2;

    for (let from = 0; from < old.length; from += 2) {
      const hash = old[from] ?? 0;
      const index = old[from + 1] ?? 0;
      if (index === 0) continue;

      let slot = hash & mask;
      while (slots[slot + 1] !== 0) slot = (slot + 2) & mask;
      slots[slot] = hash;
      slots[slot + 1] = index;
    }
    this.#slots = slots;
  }
}

function hashOf(name: string): number {
  let hash = seed;
  for (let at = 0; at < name.length; at++) {
    hash = Math.imul(hash ^ name.charCodeAt(at), 0x9e3779b1);
    hash ^= hash >>> 15;
  }
  return hash;
}
