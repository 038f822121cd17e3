/**
 * The key of the line cache: a line without its indentation and its comment, and with a
 * placeholder for one word. That is the first decimal number, `.L` name or name after a
 * parenthesis, which is where a compiler's lines differ most.
 *
 *     ldi [sp, -16], ->a0  # spill      has the shape   ldi [sp, -_], ->a0
 *     addtpc %tpcrel_hi(x), ->t         has the shape   addtpc %tpcrel_hi(_), ->t
 *
 * One scan makes the key and its hash, and parses nothing. A wrong guess at a word does no
 * harm: a shape is cached only after the grammar has read such a line, with that word as one token.
 */
import { notAscii } from "../lexer/character-codes.ts";
import { smallDecimal } from "../lexer/literals.ts";
import type { Placeholder } from "../statement.ts";
import {
  blank,
  classesOf,
  digit,
  lineBreak,
  mayStartPlaceholder,
  notable,
  ofName,
  skip,
} from "./character-classes.ts";

const maxLength = 128;

/** These stand for the placeholder in a key, where no character can be taken for them. */
const numberMark = notAscii + 1;
const localMark = notAscii + 2;
const parenthesisMark = notAscii + 3;

const capitalL = codeOf("L");
const dot = codeOf(".");
const hashSign = codeOf("#");
const slash = codeOf("/");
const parenthesis = codeOf("(");

/** The shape of the line that was read last. One instance serves all lines, so that a hit allocates no key. */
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

  /** Both equal `start` if there is no placeholder. */
  #placeholderStart = 0;
  #placeholderEnd = 0;
  #number: number | undefined;

  /** Tells whether the line has a shape. It must be short, in ASCII, no directive, and not the last. */
  read(text: string, from: number, mayHavePlaceholder: boolean): boolean {
    const limit = Math.min(text.length, from + maxLength);
    let at = skip(blank, text, from, limit);
    this.start = this.#placeholderStart = this.#placeholderEnd = at;
    this.isEmpty = false;
    if (at + 1 >= limit || isDirective(text, at)) return false;

    const { key } = this;
    let word = 0;
    let count = 0;
    let hash = 0;
    for (let before = blank; at < limit; at++) {
      let code = text.charCodeAt(at);
      const classes = classesOf(code);

      // One branch finds all special characters, since a mispredicted one costs as much as several turns.
      // The shift makes `ofWord` mask `mayStartPlaceholder`: no placeholder starts inside a word.
      if (classes & (notable | (mayStartPlaceholder & ~(before >> 1)))) {
        if (code >= notAscii) return false;
        if (classes & notable && endsAt(text, at, before)) break;

        const mark =
          mayHavePlaceholder &&
          this.placeholderLength === 0 &&
          this.#takePlaceholder(text, at, limit);
        if (mark) {
          code = mark;
          at = this.#placeholderEnd - 1;
        }
      }

      before = classes;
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

  get placeholderLength(): number {
    return this.#placeholderEnd - this.#placeholderStart;
  }

  /** Spans count from `base`. */
  placeholder(text: string, base: number): Placeholder | undefined {
    if (this.placeholderLength === 0) return undefined;

    const start = base + this.#placeholderStart;
    const end = base + this.#placeholderEnd;
    const value =
      this.#number ?? text.slice(this.#placeholderStart, this.#placeholderEnd);
    return { value, start, end };
  }

  /** Whether only blanks stand between here and the end. */
  endsAfter(text: string, at: number): boolean {
    return skip(blank, text, at, this.end) === this.end;
  }

  /** If a placeholder starts here, records it and gives the mark that stands for it in the key. */
  #takePlaceholder(
    text: string,
    at: number,
    limit: number,
  ): number | undefined {
    const isEnclosed = text.charCodeAt(at) === parenthesis;
    const start = isEnclosed ? at + 1 : at;
    const end = skip(ofName, text, start, limit);
    if (end === start) return undefined;

    const first = classesOf(text.charCodeAt(start));
    const number = first & digit ? smallDecimal(text, start, end) : undefined;
    const isLocal = !(first & digit) && text.charCodeAt(start + 1) === capitalL;
    const isPlaceholder = isEnclosed
      ? !(first & mayStartPlaceholder)
      : number !== undefined || isLocal;
    if (!isPlaceholder) return undefined;

    this.#placeholderStart = start;
    this.#placeholderEnd = end;
    this.#number = number;
    return isEnclosed ? parenthesisMark : isLocal ? localMark : numberMark;
  }
}

/** Just past the next line break. */
export function endOfLine(text: string, from: number): number {
  for (let at = from; at < text.length; at++) {
    if (classesOf(text.charCodeAt(at)) & lineBreak) return at + 1;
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
