/** From this length on, V8 makes a substring a pointer into the whole string. */
const minSliceLength = 13;

/** A copy of a word, which a cache can hold without keeping the whole source file alive. */
export function unsliced(word: string): string {
  return word.length < minSliceLength ? word : [...word].join("");
}
