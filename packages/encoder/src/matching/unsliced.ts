/** V8 copies a shorter part of a string, and points into the whole for a longer one. */
const minSliceLength = 13;

/** A word that a lasting table may hold, as it does not keep its source alive. */
export function unsliced(word: string): string {
  return word.length < minSliceLength ? word : [...word].join("");
}
