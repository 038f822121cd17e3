/** Products are formed in full, and cut to size afterwards. */
import { edges } from "../random.ts";
import { testCase } from "../test-cases.ts";
import {
  pairs,
  randomRows,
  s32,
  s64,
  u32,
  u64,
  unsignedField,
} from "./operands.ts";

const halves = (wide) => [wide, wide >> 64n];
const wordHalves = (wide) => [s32(wide), s32(wide >> 32n)];

// biome-ignore format: a table
const products = [
  ["mul",      "a0, a1, ->x0",         ([a, b]) => a * b],
  ["mulu",     "a0, a1, ->x0",         ([a, b]) => u64(a) * u64(b)],
  ["mulw",     "a0, a1, ->x0",         ([a, b]) => s32(s32(a) * s32(b))],
  // Alone among the word forms, this one extends with zeros.
  ["muluw",    "a0, a1, ->x0",         ([a, b]) => u32(u32(a) * u32(b))],
  ["madd",     "a0, a1, a2, ->x0",     ([a, b, c]) => a * b + c],
  ["maddw",    "a0, a1, a2, ->x0",     ([a, b, c]) => s32(a * b + c)],
  ["hl.mul",   "a0, a1, ->x0, x1",     ([a, b]) => halves(a * b)],
  ["hl.mulu",  "a0, a1, ->x0, x1",     ([a, b]) => halves(u64(a) * u64(b))],
  ["hl.madd",  "a0, a1, a2, ->x0, x1", ([a, b, c]) => halves(a * b + c)],
  ["hl.maddw", "a0, a1, a2, ->x0, x1", ([a, b, c]) => wordHalves(s32(a) * s32(b) + s32(c))],
];

export function* multiplications(random) {
  for (const [mnemonic, operands, model] of products) {
    const rows = pairs(random).map((pair) => [...pair, random.pick(edges)]);
    yield testCase(
      mnemonic,
      operands,
      [...rows, ...randomRows(random, 30, 3)],
      model,
    );
  }

  for (const factor of unsignedField(random, 19)) {
    const operands = `a0, a1, ${factor}, ->x0`;
    const rows = randomRows(random, 20, 2);
    yield testCase("hl.miadd", operands, rows, ([a, b]) => a + b * factor);
    yield testCase("hl.misub", operands, rows, ([a, b]) => a - b * factor);
  }
}

export function* divisions(random) {
  // biome-ignore format: a table
  const types = [["", s64, s64], ["u", u64, s64], ["w", s32, s32], ["uw", u32, s32]];

  for (const [type, read, extend] of types) {
    const quotient = ([a, b]) =>
      read(b) === 0n ? -1n : extend(read(a) / read(b));
    const remainder = ([a, b]) => extend(a - quotient([a, b]) * b);

    const rows = pairs(random);
    yield testCase(`div${type}`, "a0, a1, ->x0", rows, quotient);
    yield testCase(`rem${type}`, "a0, a1, ->x0", rows, remainder);
    yield testCase(`hl.div${type}`, "a0, a1, ->x0, x1", rows, (row) => [
      quotient(row),
      remainder(row),
    ]);
    yield testCase(`hl.rem${type}`, "a0, a1, ->x0, x1", rows, (row) => [
      remainder(row),
      quotient(row),
    ]);
  }
}
