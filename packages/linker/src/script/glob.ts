/** Shell patterns: `*`, `?` and `[a-z]`. */

export type Matcher = (name: string) => boolean;

export function isGlob(pattern: string): boolean {
  return /[*?[]/.test(pattern);
}

/**
 * Backtracks only to the last `*`, so the time is at most the product of the two lengths. A
 * regular expression could take exponential time.
 */
export function matcherOf(pattern: string): Matcher {
  if (!isGlob(pattern)) return (name) => name === pattern;

  const parts = (pattern.match(/\[[!^]?[^\]]{1,256}\]|./gs) ?? []).map(partOf);

  return (name) => {
    let part = 0;
    let retry: { part: number; at: number } | undefined;

    for (let at = 0; at < name.length; ) {
      const accepts = parts[part];
      if (accepts === "star") {
        retry = { part: ++part, at };
      } else if (accepts?.(name.charAt(at))) {
        part++;
        at++;
      } else if (retry) {
        part = retry.part;
        at = ++retry.at;
      } else {
        return false;
      }
    }

    while (parts[part] === "star") part++;
    return part === parts.length;
  };
}

function partOf(text: string): Matcher | "star" {
  if (text === "*") return "star";
  if (text === "?") return () => true;
  if (text.length === 1) return (character) => character === text;

  const isNegated = /^\[[!^]./.test(text);
  const ranges = [
    ...text.slice(isNegated ? 2 : 1, -1).matchAll(/(.)(?:-(.))?/gs),
  ];
  return (character) =>
    isNegated !==
    ranges.some(
      ([, low = "", high = low]) => low <= character && character <= high,
    );
}
