/** The classes of a character, a bit each, as in ctype.h. This file imports nothing, so that the bundler inlines the constants. */

/** It may end the line, start a comment or open a parenthesis, or is outside ASCII. */
export const notable = 1;
export const mayStartPlaceholder = 2;
/** It must be the bit above `mayStartPlaceholder`, as `LineShape.read` shifts one onto the other. */
export const ofWord = 4;
export const ofName = 8;
export const digit = 16;
export const blank = 32;
export const lineBreak = 64;

/** The last stands for every character outside ASCII. */
const classes = new Uint8Array(0x81);

function enter(bits: number, characters: string): void {
  for (let at = 0; at < characters.length; at++)
    (classes[characters.charCodeAt(at)] as number) |= bits;
}

enter(ofName | ofWord, "abcdefghijklmnopqrstuvwxyz_$");
enter(ofName | ofWord, "ABCDEFGHIJKLMNOPQRSTUVWXYZ");
enter(ofName | ofWord | mayStartPlaceholder | digit, "0123456789");
enter(ofName | ofWord | mayStartPlaceholder, ".");
enter(notable | ofWord, "#");
enter(notable, "/(\x80");
enter(notable | lineBreak, "\r\n");
enter(blank, " \t");

export function classesOf(code: number): number {
  return classes[Math.min(code, 0x80)] as number;
}

/** Just past the characters of this class. */
export function skip(
  bits: number,
  text: string,
  from: number,
  limit: number,
): number {
  let at = from;
  while (at < limit && classesOf(text.charCodeAt(at)) & bits) at++;
  return at;
}
