/**
 * Custom token patterns for names, numbers and marks. On such short tokens, a loop
 * is quicker than a regular expression.
 *
 * Short words are interned in a direct-mapped table: each `addi` is the same string,
 * so it needs no allocation, and V8 has its hash ready for later look-ups.
 */
import type { CustomPatternMatcherReturn, ITokenConfig } from "chevrotain";
import { codesOf, notAscii } from "./character-codes.ts";

type Match = CustomPatternMatcherReturn;

export type Pattern = Pick<ITokenConfig, "pattern" | "start_chars_hint">;

const hashSign = "#".charCodeAt(0);

/** A word's key is its characters as digits in base 128. A number holds this many. */
const maxKeyLength = 7;
const indexBits = 12;
const keys = new Float64Array(2 ** indexBits);
const matches = new Array<Match>(2 ** indexBits).fill([""]);

/**
 * One of the characters of `first`, and all those of `rest` after it. Where a
 * `#` comes next, the sticky expression `withHash` may take a longer word.
 */
export function word(first: string, rest: string, withHash?: RegExp): Pattern {
  const isFirst = tableOf(first);
  const isOfRest = tableOf(rest);

  function pattern(text: string, start: number): Match | null {
    const codes = codesOf(text);
    let key = codes[start] as number;
    if (isFirst[key] === 0) return null;

    let end = start + 1;
    for (; isOfRest[codes[end] as number] === 1; end++)
      key = 128 * key + (codes[end] as number);

    if (withHash && codes[end] === hashSign) {
      withHash.lastIndex = start;
      const longer = withHash.test(text) ? withHash.lastIndex : end;
      for (; end < longer; end++) key = 128 * key + (codes[end] as number);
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

  return { pattern, start_chars_hint: [...first] };
}

function tableOf(characters: string): Uint8Array {
  const table = new Uint8Array(notAscii + 1);
  for (let at = 0; at < characters.length; at++)
    table[characters.charCodeAt(at)] = 1;
  return table;
}

/** A mark of one or two characters. Chevrotain has a fast path of its own for one. */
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

/** Naming the first characters spares Chevrotain parsing the expression at start-up. */
export function startingWith(first: string, pattern: RegExp): Pattern {
  return { pattern, start_chars_hint: [...first] };
}
