/** English for messages. */

/** "an STD", "a SYS": names of blocks and branches, as they are spoken. */
export function withArticle(name: string): string {
  return /^(STD|FP|I|M|X)/.test(name) ? `an ${name}` : `a ${name}`;
}

/** "a, b, and c". */
export function allOf(items: Iterable<string>): string {
  return new Intl.ListFormat("en").format(items);
}
