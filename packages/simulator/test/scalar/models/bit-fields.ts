/** These models take a word apart into a list of bits, lowest first. */
import { times } from "../random.ts";
import { testCase } from "../test-cases.ts";
import { randomRows, s32 } from "./operands.ts";

const bitsOf = (value, width = 64) =>
  times(width, (n) => (value >> BigInt(n)) & 1n);
const numberOf = (bits) => bits.reduceRight((high, bit) => 2n * high + bit, 0n);

/** A field that passes bit 63 goes on at bit 0. */
function fieldOf(value, start, width) {
  const bits = bitsOf(value);
  return [...bits, ...bits].slice(start, start + width);
}

function withField(value, start, field) {
  const bits = bitsOf(value);
  field.forEach((bit, n) => {
    bits[(start + n) % 64] = bit;
  });
  return numberOf(bits);
}

const leadingZeros = (bits) => [...bits, 1n].indexOf(1n);

// biome-ignore format: a table
const onField = {
  bxu:  (field) => numberOf(field),
  bxs:  (field) => numberOf(times(64, (n) => field[n] ?? field.at(-1))),
  bic:  (field, value, start) => withField(value, start, field.map(() => 0n)),
  bis:  (field, value, start) => withField(value, start, field.map(() => 1n)),
  ctz:  (field) => leadingZeros(field),
  clz:  (field) => leadingZeros(field.toReversed()),
  bcnt: (field) => field.filter((bit) => bit === 1n).length,
};

export function* bitFields(random) {
  // biome-ignore format: a table
  const fields = [
    [0, 1], [0, 8], [0, 16], [0, 32], [0, 63], [0, 64], [1, 63], [1, 64],
    [32, 32], [33, 32], [63, 1], [63, 2], [63, 64],
    ...times(5, () => [random.below(64), 1 + random.below(64)]),
  ];

  for (const [start, width] of fields) {
    const ends = [start + 63, start, start + width - 1, start + width];
    const values = [0n, -1n, ...ends.map((n) => 1n << BigInt(n % 64))];
    const rows = [
      ...values.map((value) => [value, ~value]),
      ...randomRows(random, 8, 2),
    ];

    for (const [mnemonic, model] of Object.entries(onField)) {
      yield testCase(mnemonic, `a0, ${start}, ${width}, ->x0`, rows, ([a]) =>
        model(fieldOf(a, start, width), a, start),
      );
    }
    yield testCase(
      "hl.bfi",
      `a0, a1, ${start}, ${width}, ->x0`,
      rows,
      ([a, b]) => withField(a, start, bitsOf(b, width)),
    );
  }
}

export function* reversals(random) {
  for (let group = 2; group <= 64; group *= 2) {
    for (let unit = 1; unit < group; unit *= 2) {
      const mirror = (n) => {
        const unitsBefore = Math.floor((n % group) / unit);
        const groupEnd = n - (n % group) + group;
        return groupEnd - (unitsBefore + 1) * unit + (n % unit);
      };
      const rows = times(6, () => [random.signed(64)]);
      yield testCase("rev", `a0, ${group}, ${unit}, ->x0`, rows, ([a]) =>
        numberOf(bitsOf(a).map((_, n, bits) => bits[mirror(n)])),
      );
    }
  }
}

export function* concatenations(random) {
  const forms = [
    ["hl.ccat", 64, (half) => half],
    ["hl.ccatw", 32, s32],
  ];

  for (const [mnemonic, width, extend] of forms) {
    const ends = [0, 1, width - 1, width, width + 1, 2 * width - 1];
    for (const shift of [...ends, random.below(2 * width)]) {
      const model = ([high, low]) => {
        const bits = [...bitsOf(low, width), ...bitsOf(high, width)];
        const rotated = bits.map((_, n) => bits.at(n - shift));
        const halves = [rotated.slice(width), rotated.slice(0, width)];
        return halves.map(numberOf).map(extend);
      };
      const operands = `a0, a1, ${shift}, ->x0, x1`;
      yield testCase(mnemonic, operands, randomRows(random, 12, 2), model);

      // With one destination, it gives the high half.
      const short = `a0, a1, ${shift}, ->x0`;
      const high = (row) => model(row)[0];
      yield testCase(mnemonic, short, randomRows(random, 2, 2), high);
    }
  }
}
