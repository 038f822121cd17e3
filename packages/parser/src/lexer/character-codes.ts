/**
 * The characters of a text as bytes, which are several times quicker to read
 * than a string. The last text is memoised, as every pattern asks for it.
 */

/** Stands for every character outside ASCII. */
export const notAscii = 0x80;

const utf8 = new TextEncoder();

/** Has room for a chunk, unless that has a very long line or comment. */
const usual = new Uint8Array(16_384);

let lastText = "";
let codes = usual;

/** `notAscii` follows the last, so that every scan stops. Valid until another text is asked for. */
export function codesOf(text: string): Uint8Array {
  if (text !== lastText) load(text);
  // Keep this very string even if it equals the last, so that the next comparison is of pointers.
  lastText = text;
  return codes;
}

function load(text: string): void {
  const { length } = text;
  codes = length < usual.length ? usual : new Uint8Array(length + 1);

  const { read, written } = utf8.encodeInto(text, codes);
  if (read !== length || written !== length) {
    for (let at = 0; at < length; at++)
      codes[at] = Math.min(text.charCodeAt(at), notAscii);
  }
  codes[length] = notAscii;
}
