/**
 * Single and double precision, by JavaScript's arithmetic. Rounding a sum,
 * product, quotient or root to a double and then to a single is the same as
 * rounding it once. That is not so for a fused product or a 64-bit integer, and
 * those are rounded from their exact value.
 */
import { edges, times } from "../random.ts";
import { testCase } from "../test-cases.ts";
import { greater, lesser, pairs, sizes, u64 } from "./operands.ts";

const inFloatBlock = { before: "BSTART.FP" };

const double = {
  name: "fd",
  width: 64,
  precision: 53,
  leastExponent: -1074,
  nan: 0x7ff8_0000_0000_0000n,
  decode: (bits) => new Float64Array(BigInt64Array.of(bits).buffer)[0],
  encode: (x) => new BigUint64Array(Float64Array.of(x).buffer)[0],
};

const single = {
  name: "fs",
  width: 32,
  precision: 24,
  leastExponent: -149,
  nan: 0x7fc0_0000n,
  decode: (bits) => new Float32Array(BigInt64Array.of(bits).buffer)[0],
  encode: (x) => BigInt(new Uint32Array(Float32Array.of(x).buffer)[0]),
};

const formats = [single, double];

const resultOf = (format, x) =>
  Number.isNaN(x) ? format.nan : format.encode(x);

/** A finite double, times 2^1074, is a whole number. */
const unitExponent = -1074;

function unitsOf(x) {
  const bits = double.encode(Math.abs(x));
  const [exponent, fraction] = [bits / 2n ** 52n, bits % 2n ** 52n];
  const units = exponent ? (2n ** 52n + fraction) << (exponent - 1n) : fraction;
  return x < 0 ? -units : units;
}

/** The value of the format nearest to `whole` × 2^`exponent`, ties going to even. */
function nearest(format, whole, exponent) {
  if (whole < 0n) return -nearest(format, -whole, exponent);

  const excess = whole.toString(2).length - format.precision;
  const dropped = Math.max(excess, format.leastExponent - exponent, 0);
  const step = 1n << BigInt(dropped);
  const [kept, rest] = [whole / step, whole % step];
  const goesUp = 2n * rest > step || (2n * rest === step && kept % 2n === 1n);
  return Number(kept + BigInt(goesUp)) * 2 ** (exponent + dropped);
}

function fused(format, a, b, c) {
  if (!Number.isFinite(a) || !Number.isFinite(b) || a === 0 || b === 0)
    return a * b + c;
  if (!Number.isFinite(c)) return c;

  const sum = unitsOf(a) * unitsOf(b) + (unitsOf(c) << BigInt(-unitExponent));
  return nearest(format, sum, 2 * unitExponent);
}

/** A NaN loses to a number. Math.max and Math.min already put -0 below +0. */
const extreme = (choose) => (a, b) =>
  choose(Number.isNaN(a) ? b : a, Number.isNaN(b) ? a : b);

// biome-ignore format: a table
const operations = (format) => ({
  fsqrt:  (a) => Math.sqrt(a),
  frecip: (a) => 1 / a,
  fadd:   (a, b) => a + b,
  fsub:   (a, b) => a - b,
  fmul:   (a, b) => a * b,
  fdiv:   (a, b) => a / b,
  fmax:   extreme(Math.max),
  fmin:   extreme(Math.min),
  fmadd:  (a, b, c) => fused(format, a, b, c),
  fmsub:  (a, b, c) => fused(format, a, b, -c),
});

/** These negate the rounded result, which turns the sign of a NaN too. */
const negations = { fmadd: "fnmadd", fmsub: "fnmsub" };

// biome-ignore format: a table
const relations = {
  feq: (a, b) => a === b,
  fne: (a, b) => a < b || a > b,
  flt: (a, b) => a < b,
  fge: (a, b) => a >= b,
};

/** Zeros, the ends of the subnormal and normal ranges, infinities, and NaNs of both kinds. */
function specialFloats({ encode, precision, nan }) {
  const leastNormal = 1n << BigInt(precision - 1);
  const infinity = encode(Infinity);
  return [
    ...[0, -0, 1, -1.5, -Infinity].map(encode),
    ...[1n, leastNormal - 1n, infinity - 1n, infinity],
    ...[nan, infinity + 1n, encode(-Infinity) + leastNormal - 1n],
  ];
}

export const allSpecialFloats = formats.flatMap(specialFloats);

function randomFloat(random, format) {
  if (random.oneIn(4)) return random.unsigned(format.width);
  return format.encode(
    Number(random.signed(60)) / 2 ** (50 + random.below(12)),
  );
}

/** A single leaves the upper half of its register free, and that must not matter. */
function withJunk(random, format, rows) {
  const junk = () => random.unsigned(64) << BigInt(format.width);
  return rows.map((row) => row.map((bits) => bits | junk()));
}

function rowsOf(random, format, arity) {
  const specials = specialFloats(format);
  const crossed = specials.flatMap((a) =>
    arity === 1 ? [[a]] : specials.map((b) => [a, b, random.pick(specials)]),
  );

  // An addend that cancels the rounded product leaves only what fusing keeps.
  const ordinary = times(40, () => {
    const [a, b, c] = times(3, () => randomFloat(random, format));
    const product = format.decode(a) * format.decode(b);
    const cancelling = [product, -product].map(format.encode);
    return [a, b, random.pick([c, c, ...cancelling])];
  });
  return withJunk(random, format, [...crossed, ...ordinary]);
}

export function* floatArithmetic(random) {
  for (const format of formats) {
    const typed = (mnemonic, arity, model) =>
      testCase(
        mnemonic,
        `${times(arity, (n) => `a${n}`).join(", ")}, ->x0`,
        rowsOf(random, format, arity),
        model,
        { ...inFloatBlock, suffix: `.${format.name}` },
      );

    yield typed("fabs", 1, ([a]) => BigInt.asUintN(format.width - 1, a));
    for (const [name, operate] of Object.entries(operations(format))) {
      const model = (row) =>
        resultOf(format, operate(...row.map(format.decode)));
      yield typed(name, operate.length, model);
      if (name in negations)
        yield typed(
          negations[name],
          3,
          (row) => model(row) ^ format.encode(-0),
        );
    }
    for (const [name, holds] of Object.entries(relations)) {
      const model = (row) => holds(...row.map(format.decode));
      yield typed(name, 2, model);
      yield typed(`${name}s`, 2, model);
    }
  }
}

/** No host function rounds this exactly. These are 1, e and 1/e, and what the ends of the range give. */
export function* exponentials() {
  for (const format of formats) {
    const powers = new Map([
      [0, 1],
      [1, Math.E],
      [-1, 0.36787944117144233],
      [-Infinity, 0],
      [1000, Infinity],
    ]);
    yield testCase(
      "fexp",
      "a0, ->x0",
      [...powers.keys()].map((x) => [format.encode(x)]),
      ([a]) => format.encode(powers.get(format.decode(a))),
      { ...inFloatBlock, suffix: `.${format.name}` },
    );
  }
}

export function* integerExtremes(random) {
  // biome-ignore format: a table
  const models = {
    max:  ([a, b]) => greater(a, b),
    min:  ([a, b]) => lesser(a, b),
    maxu: ([a, b]) => greater(u64(a), u64(b)),
    minu: ([a, b]) => lesser(u64(a), u64(b)),
  };
  for (const [mnemonic, model] of Object.entries(models))
    yield testCase(
      mnemonic,
      "a0, a1, ->x0",
      pairs(random),
      model,
      inFloatBlock,
    );
}

const tiesAway = (x) => Math.sign(x) * Math.round(Math.abs(x));
const tiesToEven = (x) =>
  Math.abs(x % 1) === 0.5 ? 2 * Math.round(x / 2) : Math.round(x);

const roundings = {
  fcvta: tiesAway,
  fcvtm: Math.floor,
  fcvtn: tiesToEven,
  fcvtp: Math.ceil,
  fcvtz: Math.trunc,
};

const integerTypes = sizes.flatMap(([letter, size]) => {
  const bits = 8 * size;
  const half = 1n << BigInt(bits - 1);
  return [
    { sign: "s", letter, bits, least: -half, greatest: half - 1n },
    { sign: "u", letter, bits, least: 0n, greatest: 2n * half - 1n },
  ];
});

function saturated({ least, greatest }, x) {
  if (Number.isNaN(x) || x >= greatest) return greatest;
  return x <= least ? least : BigInt(x);
}

export function* conversions(random) {
  const conversion = (mnemonic, from, to, rows, model) =>
    testCase(mnemonic, "a0, ->x0", rows, model, {
      ...inFloatBlock,
      suffix: `.${from}2${to}`,
    });

  for (const format of formats) {
    const other = format === single ? double : single;
    yield conversion(
      "fcvt",
      format.name,
      other.name,
      rowsOf(random, format, 1),
      ([a]) => resultOf(other, format.decode(a)),
    );

    for (const type of integerTypes) {
      const name = type.sign + type.letter;

      const telling = [type.least, type.greatest, 2n, -2n].flatMap((whole) =>
        [-1, -0.5, -0.25, 0, 0.5, 0.75].map((part) => Number(whole) + part),
      );
      const inRange = times(6, () => Number(random.signed(type.bits + 2)) / 4);
      const floats = [
        ...specialFloats(format),
        ...[...telling, ...inRange].map(format.encode),
      ];
      const rows = withJunk(
        random,
        format,
        floats.map((bits) => [bits]),
      );
      for (const [mnemonic, round] of Object.entries(roundings)) {
        yield conversion(mnemonic, format.name, name, rows, ([a]) =>
          saturated(type, round(format.decode(a))),
        );
      }

      // The first of these would be a tie in a single, had it been rounded to a double before.
      const ties = [2n ** 60n + 2n ** 36n + 1n, 2n ** 24n + 1n, 2n ** 53n + 3n];
      const integers = [...ties, ...edges, ...times(10, () => random.word())];
      const read = type.sign === "s" ? BigInt.asIntN : BigInt.asUintN;
      yield conversion(
        `${type.sign}cvtf`,
        name,
        format.name,
        integers.map((value) => [value]),
        ([a]) => format.encode(nearest(format, read(type.bits, a), 0)),
      );
    }
  }
}
