/** A conversion decodes each element of its sources, and encodes it in the result type. */
import { times } from "../../scalar/random.ts";
import { sampleOf, specialsOf } from "./float-cases.ts";
import { optionsOf, roundings } from "./floats.ts";
import { formats, roundToInteger } from "./formats.ts";
import { clamp, extend, lanewise, product, rangeOf } from "./operands.ts";

const floatNames =
  "fp64 fp32 tf32 hf32 fp16 bf16 hif8 e4m3 e5m2 e3m2 e2m3 e8m0 e2m1x2 e1m2x2 hif4x2 fp16x2 bf16x2 e4m3x2 e5m2x2 e4m3x4 e5m2x4";
const integerNames =
  "u64 u32 u16 u8 u4x2 u16x2 u8x4 s64 s32 s16 s8 s4x2 s16x2 s8x4";

const operandTypes = {
  float: { 8: "fb", 16: "fh", 32: "fs", 64: "fd" },
  u: { 8: "ub", 16: "uh", 32: "uw", 64: "ud" },
  s: { 8: "sb", 16: "sh", 32: "sw", 64: "sd" },
};

export function typeNamed(name) {
  const [element, copies = "1"] = name.split("x");
  const count = Number(copies);
  const format = formats[element];
  // Six-bit formats take up a byte.
  const step = format
    ? 4 * Math.ceil(format.bits / 4)
    : Number(element.slice(1));
  const operand = operandTypes[format ? "float" : name[0]][count * step];
  const range = format ? undefined : rangeOf(name[0] === "s", step);
  return { name, format, range, count, step, operand };
}

const floats = floatNames.split(" ").map(typeNamed);
const integers = integerNames.split(" ").map(typeNamed);

export function convert(from, to, pattern, rounding) {
  const value = from.format
    ? from.format.decode(pattern)
    : extend(from.name, pattern, from.step);
  if (to.format) {
    const exact = from.format || value === 0n ? Number(value) : [value, 1n];
    return to.format.encode(exact, rounding);
  }

  if (!from.format) return rounding.sat ? clamp(value, to.range) : value;
  if (!Number.isFinite(value)) return to.range[value < 0 ? 0 : 1];
  return clamp(roundToInteger(value, rounding.mode), to.range);
}

/** Values at which the result type changes its mind: the ends of its range, and ties. */
function turningPoints(random, { format, range }) {
  if (!format) {
    const ends = range
      .map(Number)
      .flatMap((end) => [end - 0.5, end, end + 0.5, end + 1]);
    return [...ends, 0.5, 1.5, 2.5, -0.5, -1.5, -2.5];
  }

  const unit = 1n << format.padding;
  const largest = format.encode(Infinity, { sat: true });
  const [highest, next] = [largest, largest - unit].map((p) =>
    format.decode(p),
  );
  const ties = [0n, unit, ...times(4, () => sampleOf(random, format))].map(
    (pattern) => format.decode(pattern) / 2 + format.decode(pattern + unit) / 2,
  );
  return [...ties, highest, highest + (highest - next) / 2].flatMap((value) => [
    value,
    -value,
  ]);
}

/** The edges of the source type, and its patterns at and beside the turning points of the result. */
export function elementsOf(random, from, to) {
  const points = turningPoints(random, to);
  const beside = (pattern) => [pattern, pattern + random.pick([-1n, 1n])];
  if (from.format) {
    const near = points.flatMap((point) => beside(from.format.encode(point)));
    return [
      ...specialsOf(from.format),
      ...near,
      ...times(8, () => sampleOf(random, from.format)),
    ];
  }

  // Ties for a wide format lie at one bit below its precision.
  const precision = BigInt((to.format?.fractionBits ?? 0) + 1);
  const ties = [1n, 3n].map(
    (odd) => ((1n << precision) + odd) << BigInt(random.below(9)),
  );
  const near = [
    ...points.filter(Number.isFinite).map((p) => BigInt(Math.trunc(p))),
    ...ties,
  ];
  return [
    0n,
    -1n,
    ...rangeOf(true, from.step),
    ...near.flatMap(beside),
    ...times(8, () => random.word()),
  ];
}

function pack(elements, step) {
  return elements.reduce(
    (all, element, at) =>
      all | (BigInt.asUintN(step, element) << BigInt(at * step)),
    0n,
  );
}

function variantOf(random, from, to, rounding) {
  const sourceCount = to.count / from.count;
  const elements = elementsOf(random, from, to);
  const cases = times(Math.ceil(elements.length / to.count), (index) =>
    times(sourceCount, (source) => {
      const first = index * to.count + source * from.count;
      const own = times(
        from.count,
        (at) => elements[(first + at) % elements.length],
      );
      return pack(own, from.step);
    }),
  );

  const unpack = (source) =>
    times(from.count, (at) =>
      BigInt.asUintN(from.step, source >> BigInt(at * from.step)),
    );
  return {
    suffix: `.${from.name}2${to.name}`,
    types: times(sourceCount, () => from.operand),
    to: to.count * to.step,
    options: optionsOf(rounding),
    cases,
    model: (...sources) => {
      const results = sources
        .flatMap(unpack)
        .map((element) => convert(from, to, element, rounding));
      return pack(results, to.step);
    },
  };
}

/** Every mode, and `sat` where it would otherwise overflow and where it would not. */
const thorough = roundings.filter(
  ({ mode, sat }) => !sat || [undefined, "RUP"].includes(mode),
);

/** Every legal pair of types with some rounding, and the pairs that `isThorough` picks with every mode. */
function conversion(random, name, sources, results, isThorough) {
  const variants = product(sources, results)
    .filter(([from, to]) => [1, 2].includes(to.count / from.count))
    .flatMap(([from, to]) => {
      const chosen = isThorough(from, to) ? thorough : [random.pick(roundings)];
      return chosen.map((rounding) => variantOf(random, from, to, rounding));
    });
  return lanewise(random, name, variants);
}

const among = (names) => (from, to) =>
  names.split(" ").includes(`${from.name}2${to.name}`);

export function betweenFloats(random) {
  const narrowings =
    "fp642fp32 fp322tf32 fp322fp16 fp322bf16 fp322hif8 fp322e4m3 fp322e5m2 fp322e2m3 fp322e8m0 fp322e2m1x2";
  return conversion(random, "fcvt", floats, floats, among(narrowings));
}

export function* withIntegers(random) {
  yield* conversion(
    random,
    "fcvti",
    floats,
    integers,
    among("fp642u64 fp322s32 fp322u8"),
  );
  yield* conversion(
    random,
    "icvtf",
    integers,
    floats,
    among("u642fp64 s322fp32 s322e4m3"),
  );
  yield* conversion(random, "icvt", integers, integers, among("s322u8"));
}
