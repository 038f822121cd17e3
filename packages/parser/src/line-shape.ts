/**
 * What is left of a line without its indentation, its comment and its hole. The
 * hole is the first word that is a decimal number, a `.L` name or a name after a
 * parenthesis, which is where the lines of a compiler differ most.
 *
 * This parses nothing. It finds the ends of words and comments as the lexer does, and
 * makes a key. Something is kept under that only once the grammar has read a line of
 * the shape, and has taken the hole for one token.
 */
import { notAscii } from "./codes.ts";
import { smallDecimal } from "./literals.ts";
import {
  blank,
  digit,
  lineBreak,
  mayStartHole,
  notable,
  ofName,
  skip,
  sortOf,
} from "./sorts.ts";
import type { Hole } from "./statement.ts";

const maxLength = 128;

/** These stand for the hole in a key, where no character can be taken for them. */
const numberMark = notAscii + 1;
const localMark = notAscii + 2;
const parenthesisMark = notAscii + 3;

const capitalL = codeOf("L");
const dot = codeOf(".");
const hashSign = codeOf("#");
const slash = codeOf("/");
const parenthesis = codeOf("(");

/** Of the line that was read last. */
export class LineShape {
  /** The count of its characters, and then those, four to a word. */
  readonly key = new Int32Array(2 + maxLength / 4);
  keyLength = 0;
  hash = 0;

  /** Whether it has only blanks or a comment. */
  isEmpty = false;
  start = 0;
  /** Where the comment or the line break is. */
  end = 0;

  /** Both are the start if there is no hole. */
  #holeStart = 0;
  #holeEnd = 0;
  #number: number | undefined;

  /** Tells whether the line has a shape. It must be short, in ASCII, no directive, and not the last. */
  read(text: string, from: number, mayHaveHole: boolean): boolean {
    const limit = Math.min(text.length, from + maxLength);
    let at = skip(blank, text, from, limit);
    this.start = this.#holeStart = this.#holeEnd = at;
    this.isEmpty = false;
    if (at + 1 >= limit || isDirective(text, at)) return false;

    const { key } = this;
    let word = 0;
    let count = 0;
    let hash = 0;
    for (let before = blank; at < limit; at++) {
      let code = text.charCodeAt(at);
      const sort = sortOf(code);

      // One test serves all, as a branch that is mispredicted costs several characters.
      if (sort & (notable | (mayStartHole & ~(before >> 1)))) {
        if (code >= notAscii) return false;
        if (sort & notable && endsAt(text, at, before)) break;

        const mark =
          mayHaveHole &&
          this.holeLength === 0 &&
          this.#takeHole(text, at, limit);
        if (mark) {
          code = mark;
          at = this.#holeEnd - 1;
        }
      }

      before = sort;
      word = (word << 8) | code;
      if ((++count & 3) !== 0) continue;
      key[count >> 2] = word;
      hash = mix(hash, word);
    }

    key[0] = count;
    key[(count >> 2) + 1] = word;
    this.keyLength = (count >> 2) + 2;
    this.hash = mix(hash, word);
    this.end = at;
    this.isEmpty = count === 0;
    return at < limit && count > 0;
  }

  get holeLength(): number {
    return this.#holeEnd - this.#holeStart;
  }

  /** Spans count from `base`. */
  hole(text: string, base: number): Hole | undefined {
    if (this.holeLength === 0) return undefined;

    const start = base + this.#holeStart;
    const end = base + this.#holeEnd;
    const value = this.#number ?? text.slice(this.#holeStart, this.#holeEnd);
    return { value, start, end };
  }

  /** Whether only blanks stand between here and the end. */
  endsAfter(text: string, at: number): boolean {
    return skip(blank, text, at, this.end) === this.end;
  }

  /** Gives the mark of the hole that is here, if one is. */
  #takeHole(text: string, at: number, limit: number): number | undefined {
    const isEnclosed = text.charCodeAt(at) === parenthesis;
    const start = isEnclosed ? at + 1 : at;
    const end = skip(ofName, text, start, limit);
    if (end === start) return undefined;

    const first = sortOf(text.charCodeAt(start));
    const number = first & digit ? smallDecimal(text, start, end) : undefined;
    const isLocal = !(first & digit) && text.charCodeAt(start + 1) === capitalL;
    const isHole = isEnclosed
      ? !(first & mayStartHole)
      : number !== undefined || isLocal;
    if (!isHole) return undefined;

    this.#holeStart = start;
    this.#holeEnd = end;
    this.#number = number;
    return isEnclosed ? parenthesisMark : isLocal ? localMark : numberMark;
  }
}

/** Just past the next line break. */
export function endOfLine(text: string, from: number): number {
  for (let at = from; at < text.length; at++) {
    if (sortOf(text.charCodeAt(at)) & lineBreak) return at + 1;
  }
  return text.length;
}

function isDirective(text: string, at: number): boolean {
  return text.charCodeAt(at) === dot && text.charCodeAt(at + 1) !== capitalL;
}

/** Whether a line break or a comment starts here. */
function endsAt(text: string, at: number, before: number): boolean {
  const code = text.charCodeAt(at);
  if (code === hashSign) return (before & blank) !== 0;
  if (code === slash) return text.charCodeAt(at + 1) === slash;
  return code !== parenthesis;
}

function codeOf(character: string): number {
  return character.charCodeAt(0);
}

function mix(hash: number, word: number): number {
  return Math.imul(hash ^ (hash >>> 15) ^ word, 0x9e3779b1);
}
