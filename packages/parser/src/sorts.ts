/** What a character may be to the shape of a line, a bit each. With no imports here, the bundler inlines them. */
export const notable = 1;
export const mayStartHole = 2;
/** One bit above `mayStartHole`, which it masks in the character after it. */
export const ofWord = 4;
export const ofName = 8;
export const digit = 16;
export const blank = 32;
export const lineBreak = 64;

// biome-ignore format: a table
const members: readonly (readonly [sort: number, RegExp])[] = [
  [notable,      /[\r\n#/(\x80]/],
  [mayStartHole, /[\d.]/],
  [ofWord,       /[\w.$#]/],
  [ofName,       /[\w.$]/],
  [digit,        /\d/],
  [blank,        /[ \t]/],
  [lineBreak,    /[\r\n]/],
];

/** The last stands for every character outside ASCII. */
const sorts = Uint8Array.from({ length: 0x81 }, (_, code) => {
  const character = String.fromCharCode(code);
  const own = members.filter(([, pattern]) => pattern.test(character));
  return own.reduce((all, [sort]) => all | sort, 0);
});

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

/** Just past the next line break. */
export function endOfLine(text: string, from: number): number {
  for (let at = from; at < text.length; at++) {
    if (sortOf(text.charCodeAt(at)) & lineBreak) return at + 1;
  }
  return text.length;
}
