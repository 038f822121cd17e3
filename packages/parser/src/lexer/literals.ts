/** The values of numbers, characters and strings, as GNU as reads them. */
import type { Span } from "@linx/diagnostics";
import { quote, Refusal } from "../problems.ts";
import type {
  NumberLiteral,
  NumericLabelReference,
  StringLiteral,
} from "../statement.ts";
import { floatBits, floatFormats } from "./floats.ts";

const integer = /^(?:[1-9]\d*|0|0x[\da-f]+|0b[01]+)$/i;
const octal = /^0[0-7]+$/;
/** C's integer suffixes, as in `1UL`, which come in with headers. They are ignored. */
const suffix = /u?l{0,2}$/i;
const labelReference = /^\d+[fb]$/i;
const zero = "0".charCodeAt(0);
const largest = 2n ** 64n - 1n;

export function readNumeral(
  text: string,
  span: Span,
): NumberLiteral | NumericLabelReference {
  const { start, end } = span;
  const small = smallDecimal(text, 0, text.length);
  if (small !== undefined)
    return { kind: "number", value: BigInt(small), start, end };

  if (labelReference.test(text)) {
    const label = readLabelNumber(text.slice(0, -1), span);
    const direction = /f$/i.test(text) ? "forward" : "backward";
    return { kind: "numericLabel", label, direction, start, end };
  }

  const digits = integer.test(text) ? text : respelled(text);
  if (digits) {
    const value = BigInt(digits);
    if (value <= largest) return { kind: "number", value, start, end };
    throw new Refusal("syntax", `${quote(text)} does not fit in 64 bits`, span);
  }

  const message = `${quote(text)} is not an integer${hintFor(text)}`;
  throw new Refusal("syntax", message, span);
}

function hintFor(numeral: string): string {
  if (/^\d+$/.test(numeral)) return ": a leading 0 means octal";
  const isFloat = /^\d*\.\d*$|^[\d.]+e[-+]?\d*$/i.test(numeral);
  return isFloat ? ": a float's bits are written as in `%f32(1.5)`" : "";
}

/** An integer that is octal or has a suffix, as `BigInt` would have it written. */
function respelled(text: string): string | undefined {
  const digits = text.replace(suffix, "");
  if (octal.test(digits)) return `0o${digits}`;
  return integer.test(digits) ? digits : undefined;
}

/** Most numbers are a few plain digits, which need none of the expressions above. */
export function smallDecimal(
  text: string,
  start: number,
  end: number,
): number | undefined {
  const length = end - start;
  if (length > 9 || (length > 1 && text.charCodeAt(start) === zero))
    return undefined;

  let value = 0;
  for (let at = start; at < end; at++) {
    const digit = text.charCodeAt(at) - zero;
    if (digit < 0 || digit > 9) return undefined;
    value = 10 * value + digit;
  }
  return value;
}

export function readLabelNumber(text: string, span: Span): number {
  if (/^\d{1,9}$/.test(text)) return Number(text);
  const message = `a label is a name or up to nine digits, not ${quote(text)}`;
  throw new Refusal("syntax", message, span);
}

/** What an editor says of `%f32(1e-5)` and its like. */
export const floatBitsText =
  "The bits of the nearest number of this format, as an unsigned integer.";

/** `%f32(1e-5)`: the bits of the nearest float, as an unsigned integer. */
export function readFloatBits(text: string, span: Span): NumberLiteral {
  const [name = "", digits = ""] = text
    .split(/[()]/)
    .map((part) => part.trim());
  const type = name.slice(1).toLowerCase().replace(/^f/, "fp");
  const value = floatBits(
    digits,
    floatFormats[type as keyof typeof floatFormats],
  );
  if (typeof value === "bigint")
    return { kind: "number", value, start: span.start, end: span.end };

  const message =
    value === "malformed"
      ? `${quote(name)} takes one number, such as 1e-5, \`inf\` or \`nan\`, and no symbol or operator`
      : `${quote(digits)} is too large for ${quote(name)}`;
  throw new Refusal("syntax", message, span);
}

/** `'a'`, or `'a` with no closing quote. */
export function readCharacter(text: string, span: Span): NumberLiteral {
  const isClosed = text.endsWith("'") && text !== "''" && text !== "'\\'";
  const body = text.slice(1, isClosed ? -1 : undefined);
  const [byte, ...more] = decodeEscapes(body, span.start + 1);
  if (byte === undefined || more.length > 0) {
    throw new Refusal("syntax", "a character constant must be one byte", span);
  }
  return {
    kind: "number",
    value: BigInt(byte),
    start: span.start,
    end: span.end,
  };
}

export function readString(text: string, { start, end }: Span): StringLiteral {
  const bytes = decodeEscapes(text.slice(1, -1), start + 1);
  return { kind: "string", bytes, start, end };
}

const utf8 = new TextEncoder();
/** What a decoder leaves of bytes that are not UTF-8. */
const replacementCharacter = "\ufffd";
const pieces = /[^\\]+|\\(?:([0-7]{1,3})|[xX]([\da-fA-F]+)|(.))/g;

// biome-ignore format: a table
const namedEscapes: Readonly<Record<string, number>> = {
  b: 8, t: 9, n: 10, v: 11, f: 12, r: 13, '"': 34, "'": 39, "\\": 92,
};

/** `offset` is where `text` stands in the source. */
function decodeEscapes(text: string, offset: number): Uint8Array {
  const lost = text.indexOf(replacementCharacter);
  if (lost >= 0) {
    const message =
      "this text is not UTF-8: save the file as UTF-8, or write the bytes as `\\xNN`";
    throw new Refusal("syntax", message, {
      start: offset + lost,
      end: offset + lost + 1,
    });
  }

  if (!text.includes("\\")) return utf8.encode(text);

  // No UTF-16 code unit takes more than three bytes.
  const bytes = new Uint8Array(3 * text.length);
  let length = 0;

  for (const piece of text.matchAll(pieces)) {
    if (piece[0].startsWith("\\")) {
      bytes[length++] = escapedByte(piece, offset + piece.index);
    } else {
      length += utf8.encodeInto(piece[0], bytes.subarray(length)).written;
    }
  }
  return bytes.slice(0, length);
}

function escapedByte(piece: RegExpExecArray, start: number): number {
  const [text, octalDigits, hexDigits, letter] = piece;
  const digits = octalDigits ?? hexDigits;
  const value = digits
    ? Number.parseInt(digits, octalDigits ? 8 : 16)
    : namedEscapes[letter ?? ""];
  if (value !== undefined && value <= 0xff) return value;

  const message = digits
    ? `the escape ${quote(text)} does not fit in a byte`
    : `unknown escape ${quote(text)}`;
  throw new Refusal("syntax", message, { start, end: start + text.length });
}
