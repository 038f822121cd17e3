/** Ways to spoil a valid input a little, so that it still gets past a reader's first checks. */
import { times } from "@linx/test-support/random";

/** Around the ends of each width, and what is nearly a number. */
const numbers =
  `0 1 2 3 7 8 16 31 32 63 64 65 255 256 4095 4096 65535 65536 -1 -2 -4096
  0x7fffffff 0x80000000 0xffffffff 0x100000000 0x1fffffffffffff 0x20000000000000
  0x7fffffffffffffff 0x8000000000000000 0xffffffffffffffff 0x10000000000000000
  -0x8000000000000000 1.5 1e999999999 0x 0b2 09 1f 1b 4K`.split(/\s+/);

const strays = [..."\0\t\r\n\"'\\#;@$%&(){}[]<>,:=，中😀\ufeff\ud800"];

/** Words, runs of blanks and single signs, which join to give the text again. */
export function tokensOf(text) {
  return text.match(/[\w.$]+|[ \t]+|./gsu) ?? [];
}

/** Drops, repeats or swaps items. */
function rearrange(random, items) {
  const at = random.below(items.length);
  const other = random.oneIn(2) ? random.below(items.length) : at - 1;
  return random.pick([
    () => items.toSpliced(at, 1),
    () => items.toSpliced(at, 0, items[at]),
    () => items.with(at, items.at(other)).with(other, items[at]),
  ])();
}

function anyToken(random, words) {
  return random.pick(random.pick([words, words, words, numbers, strays]));
}

export function soup(random, words) {
  const line = () =>
    times(1 + random.below(7), () => anyToken(random, words)).join(
      random.pick([" ", " ", ", ", ""]),
    );
  return times(1 + random.below(12), line).join("\n");
}

/** A token like one that is there, so that the text is likely to parse still. */
function replaceAlike(random, tokens, pattern, choices) {
  const places = [...tokens.keys()].filter((at) => pattern.test(tokens[at]));
  return places.length > 0
    ? tokens.with(random.pick(places), random.pick(choices))
    : tokens;
}

function damageTextOnce(random, text, { words, lines }) {
  const tokens = tokensOf(`${text}\n`);
  const own = text.split("\n");
  const names = tokens.filter((token) => /^[a-z_.]/i.test(token));
  const at = random.below(tokens.length);
  const insertLine = () =>
    own.toSpliced(random.below(own.length), 0, random.pick(lines)).join("\n");
  const changeNumber = () =>
    replaceAlike(random, tokens, /^\d/, numbers).join("");

  return random.pick([
    insertLine,
    insertLine,
    changeNumber,
    changeNumber,
    () => rearrange(random, own).join("\n"),
    () => rearrange(random, tokens).join(""),
    () => replaceAlike(random, tokens, /^[a-z_.]/i, names).join(""),
    () =>
      tokens.toSpliced(at, random.below(2), anyToken(random, words)).join(""),
    () => text.slice(0, random.below(text.length + 1)),
    () => {
      const run = tokens.slice(at, at + 1 + random.below(4)).join("");
      return tokens
        .toSpliced(at, 0, run.repeat(random.pick([2, 300, 3000])))
        .join("");
    },
  ])();
}

/** `language` has `words` and `lines` to put in. */
export function damageText(random, text, language) {
  const damaged = damageTextOnce(random, text, language);
  return random.oneIn(2) ? damaged : damageText(random, damaged, language);
}

function damageBytesOnce(random, bytes) {
  if (bytes.length < 8) return bytes;
  if (random.oneIn(40)) return bytes.slice(0, random.below(bytes.length));

  // Most fields are aligned, and the headers are at the two ends of a file.
  const size = random.pick([1, 1, 2, 4, 8]);
  const place = () => {
    const near = random.below(Math.min(bytes.length, random.pick([128, 1024])));
    const at = random.pick([
      near,
      bytes.length - 1 - near,
      random.below(bytes.length),
      random.below(bytes.length),
    ]);
    return Math.min(at - (at % size), bytes.length - size);
  };
  const read = (at) =>
    bytes
      .subarray(at, at + size)
      .reduceRight((sum, byte) => (sum << 8n) | BigInt(byte), 0n);

  const at = place();
  const value = random.pick([
    () => read(at) ^ (1n << BigInt(random.below(8 * size))),
    () => read(at) + random.signed(4),
    () => read(place()),
    () => random.word(),
    () => random.unsigned(4),
    // An archive's numbers are text.
    () => BigInt(random.pick([..."0123456789 /-\n"]).charCodeAt(0)),
  ])();

  const damaged = bytes.slice();
  damaged.set(
    times(size, (index) => Number((value >> BigInt(8 * index)) & 0xffn)),
    at,
  );
  return damaged;
}

export function damageBytes(random, bytes) {
  const damaged = damageBytesOnce(random, bytes);
  return random.oneIn(2) ? damaged : damageBytes(random, damaged);
}
