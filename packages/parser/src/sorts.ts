/** What a character may be to the shape of a line, a bit each. With no imports here, the bundler inlines them. */
export const notable = 1;
export const mayStartHole = 2;
/** One bit above `mayStartHole`, which it masks in the character after it. */
export const ofWord = 4;
export const ofName = 8;
export const digit = 16;
export const blank = 32;
export const lineBreak = 64;

/** The last stands for every character outside ASCII. */
const sorts = new Uint8Array(0x81);

function enter(sort: number, characters: string): void {
  for (let at = 0; at < characters.length; at++)
    (sorts[characters.charCodeAt(at)] as number) |= sort;
}

enter(ofName | ofWord, "abcdefghijklmnopqrstuvwxyz_$");
enter(ofName | ofWord, "ABCDEFGHIJKLMNOPQRSTUVWXYZ");
enter(ofName | ofWord | mayStartHole | digit, "0123456789");
enter(ofName | ofWord | mayStartHole, ".");
enter(notable | ofWord, "#");
enter(notable, "/(\x80");
enter(notable | lineBreak, "\r\n");
enter(blank, " \t");

export function sortOf(code: number): number {
  return sorts[Math.min(code, 0x80)] as number;
}

/** Just past the characters of this sort. */
export function skip(
  sort: number,
  text: string,
  from: number,
  limit: number,
): number {
  let at = from;
  while (at < limit && sortOf(text.charCodeAt(at)) & sort) at++;
  return at;
}
