/**
 * Token patterns for what nearly every line holds, where entering a regular
 * expression would cost more than the few characters do.
 *
 * Assembly also says the same short words over and over. The recent ones are
 * kept in a table, so that a word that comes again is the same string again: it
 * takes no room, and each map that it is looked up in finds its hash worked out.
 */
import type { CustomPatternMatcherReturn, ITokenConfig } from "chevrotain";

type Match = CustomPatternMatcherReturn;

export type Pattern = Pick<ITokenConfig, "pattern" | "start_chars_hint">;

const ascii = Array.from({ length: 128 }, (_, code) =>
  String.fromCharCode(code),
);
const hashSign = "#".charCodeAt(0);

/** A word's key is its characters as digits in base 128. A number holds this many. */
const maxKeyLength = 7;
const indexBits = 12;
const keys = new Float64Array(2 ** indexBits);
const matches = new Array<Match>(2 ** indexBits).fill([""]);

/**
 * One character of the class `first`, and all those of `rest` after it. Where a
 * `#` comes next, the sticky expression `withHash` may take a longer word.
 */
export function word(first: RegExp, rest?: RegExp, withHash?: RegExp): Pattern {
  const isFirst = tableOf(first);
  const isOfRest = tableOf(rest);

  function pattern(text: string, start: number): Match | null {
    const initial = text.charCodeAt(start);
    if (initial > 127 || isFirst[initial] === 0) return null;

    let key = initial;
    let end = start + 1;
    let next = 0;
    for (; end < text.length; end++) {
      next = text.charCodeAt(end);
      if (next > 127 || isOfRest[next] === 0) break;
      key = 128 * key + next;
    }

    if (next === hashSign && withHash) {
      withHash.lastIndex = start;
      const longer = withHash.test(text) ? withHash.lastIndex : end;
      for (; end < longer; end++) key = 128 * key + text.charCodeAt(end);
    }
    if (end - start > maxKeyLength) return [text.slice(start, end)];

    const index =
      Math.imul(key ^ (key / 2 ** 28), 0x9e3779b1) >>> (32 - indexBits);
    if (keys[index] !== key) {
      keys[index] = key;
      matches[index] = [text.slice(start, end)];
    }
    return matches[index] as Match;
  }

  const starts = ascii.filter((each) => first.test(each));
  return { pattern, start_chars_hint: starts };
}

function tableOf(characters: RegExp | undefined): Uint8Array {
  return Uint8Array.from(ascii, (each) => (characters?.test(each) ? 1 : 0));
}

/** A mark of one or two characters. Chevrotain has a quick way of its own for one. */
export function exactly(mark: string): Pattern {
  if (mark.length === 1) return { pattern: mark };

  const match: Match = [mark];
  const first = mark.charCodeAt(0);
  const second = mark.charCodeAt(1);
  return {
    pattern: (text, start) =>
      text.charCodeAt(start) === first && text.charCodeAt(start + 1) === second
        ? match
        : null,
    start_chars_hint: [mark.charAt(0)],
  };
}
