/** Operand types, their edge values, and the test cases of an instruction that treats each lane alone. */
import { times } from "../../scalar/random.ts";
import { everyLane, letters, registersOf, testCase } from "../test-cases.ts";

export const widths = [8, 16, 32, 64];
export const integerTypes = ["ub", "uh", "uw", "ud", "sb", "sh", "sw", "sd"];

// biome-ignore format: a table
const typeBits = {
  ub: 8,  uh: 16, uw: 32, ud: 64,
  sb: 8,  sh: 16, sw: 32, sd: 64,
  fb: 8,  fh: 16, fs: 32, fd: 64,
  flb: 8, bf: 16,
};

export const bitsOf = (type) => typeBits[type];
export const isSigned = (type) => type[0] === "s";
export const signed = (value) => BigInt.asIntN(64, value);
export const unsigned = (value) => BigInt.asUintN(64, value);

/** Each type at its own width and at one other. */
export const someShapes = integerTypes.flatMap((type, at) => [
  [type, bitsOf(type)],
  [type, widths[(at + (isSigned(type) ? 1 : 3)) % 4]],
]);

export function extend(type, value, bits = bitsOf(type)) {
  return (isSigned(type) ? BigInt.asIntN : BigInt.asUintN)(bits, value);
}

export function rangeOf(hasSign, bits) {
  const least = hasSign ? -(1n << BigInt(bits - 1)) : 0n;
  return [least, least + (1n << BigInt(bits)) - 1n];
}

export function greater(a, b) {
  return a - b > 0n ? a : b;
}

export function lesser(a, b) {
  return a - b < 0n ? a : b;
}

export function clamp(value, [least, greatest]) {
  return greater(least, lesser(value, greatest));
}

/** Eight values: the ends of the signed and unsigned ranges, and three others. */
export function edgesOf(random, type) {
  const bits = bitsOf(type);
  const others = [random.unsigned(7), random.word(), random.unsigned(bits)];
  return [0n, 1n, -1n, ...rangeOf(true, bits), ...others].map((value) =>
    extend(type, value),
  );
}

/** Every way to take one item from each list. */
export function product(...lists) {
  return lists.reduce(
    (tuples, list) =>
      tuples.flatMap((tuple) => list.map((item) => [...tuple, item])),
    [[]],
  );
}

export function sourcesOf(types, isScalar = () => false) {
  return types.map((type, at) => ({
    bits: bitsOf(type),
    isScalar: isScalar(at),
  }));
}

export function operandsOf(types, sources) {
  return registersOf(sources).map((name, at) => `${name}.${types[at]}`);
}

export function maskOf(truths) {
  return truths.reduce(
    (mask, truth, lane) => (truth ? mask | (1n << BigInt(lane)) : mask),
    0n,
  );
}

/**
 * The test cases of one mnemonic. A variant is `{ types, after, to, options, cases, model }`:
 * `after` follows the last source, `to` is a width or `p`, and `model` takes one case.
 *
 * Every variant runs on vectors. One of them runs again with a scalar among its
 * sources, and two as `l.*` on scalars alone.
 */
export function lanewise(random, name, variants, traits = {}) {
  const { hasScalarForm = true } = traits;
  const toValues = variants.filter(({ to }) => to !== "p");
  const mixed = random.pick(variants);
  const broadcast = random.below(mixed.types.length);

  return [
    ...variants.map((variant) => onVectors(random, name, variant, traits)),
    onVectors(random, name, mixed, traits, (at) => at === broadcast),
    ...times(hasScalarForm ? 2 : 0, () =>
      onScalars(random, name, random.pick(toValues)),
    ),
  ];
}

function lineOf(mnemonic, variant, sources, destination) {
  const { suffix = "", after = "", options = "" } = variant;
  const operands = operandsOf(variant.types, sources).join(", ");
  return `${mnemonic}${suffix} ${operands}${after}, ->${destination}${options}`;
}

function rowOf(mask, cases) {
  return { mask, columns: cases[0].map((_, at) => cases.map((c) => c[at])) };
}

/** Each case runs in an active lane, and then some run again under a partial mask. */
function onVectors(random, name, variant, { ignoresMask }, isScalar) {
  const { types, to, cases, model } = variant;
  const sources = sourcesOf(types, isScalar);
  const width = Math.min(64, cases.length);
  const from = (first) =>
    times(width, (lane) => cases[(first + lane) % cases.length]);
  const rows = [
    ...times(Math.ceil(cases.length / width), (row) =>
      rowOf(everyLane, from(row * width)),
    ),
    rowOf(random.unsigned(64), from(random.below(cases.length))),
  ];

  const resultsOf = ({ values, isActive }) =>
    values.map((inputs, lane) =>
      isActive[lane] || ignoresMask ? BigInt(model(...inputs)) : 0n,
    );
  const destination = to === "p" ? "p" : `vn.${letters[to]}`;
  const code = lineOf(`v.${name}`, variant, sources, destination);
  const results =
    to === "p"
      ? { scalar: to, model: (group) => ({ scalar: maskOf(resultsOf(group)) }) }
      : { vector: to, model: (group) => ({ vector: resultsOf(group) }) };
  return testCase(`v.${name}`, code, { sources, width, rows, ...results });
}

/** It runs once for the group, whatever `p` holds. */
function onScalars(random, name, variant) {
  const { types, to, cases, model } = variant;
  const sources = sourcesOf(types, () => true);
  const rows = times(12, () => rowOf(random.unsigned(2), [random.pick(cases)]));
  const code = lineOf(`l.${name}`, variant, sources, `t.${letters[to]}`);

  return testCase(`l.${name}`, code, {
    sources,
    width: 2,
    rows,
    scalar: "t#1",
    model: ({ values: [inputs] }) => ({
      scalar: BigInt.asUintN(to, BigInt(model(...inputs))),
    }),
  });
}
