/** Sources arrive extended by their types, and the test case cuts the result. */
import { times } from "../../scalar/random.ts";
import { everyLane, letters, testCase } from "../test-cases.ts";
import {
  bitsOf,
  clamp,
  edgesOf,
  extend,
  integerTypes,
  isSigned,
  lanewise,
  operandsOf,
  product,
  rangeOf,
  signed,
  someShapes,
  sourcesOf,
  unsigned,
  widths,
} from "./operands.ts";

const shapes = product(integerTypes, widths);
/** A compare gives one bit, so each type takes one width in turn, and `p`. */
const compareShapes = integerTypes.flatMap((type, at) => [
  [type, widths[(at + (at >> 2)) % 4]],
  [type, "p"],
]);

const sums = { add: (l, r) => l + r, sub: (l, r) => l - r };
const logic = {
  and: (l, r) => l & r,
  or: (l, r) => l | r,
  xor: (l, r) => l ^ r,
};
const shifts = {
  sll: (l, r) => l << (r & 63n),
  srl: (l, r, type) => BigInt.asUintN(bitsOf(type), l) >> (r & 63n),
  sra: (l, r) => signed(l) >> (r & 63n),
};
const quotients = {
  div: (l, r) => (r === 0n ? -1n : l / r),
  rem: (l, r) => (r === 0n ? l : l % r),
};
export const conditions = {
  eq: (l, r) => signed(l) === signed(r),
  ne: (l, r) => signed(l) !== signed(r),
  lt: (l, r) => signed(l) < signed(r),
  ge: (l, r) => signed(l) >= signed(r),
  ltu: (l, r) => unsigned(l) < unsigned(r),
  geu: (l, r) => unsigned(l) >= unsigned(r),
};
const tests = {
  ...conditions,
  and: (l, r) => (l & r) !== 0n,
  or: (l, r) => (l | r) !== 0n,
};

const modifiers = { "": (r) => r, ".neg": (r) => -r, ".not": (r) => ~r };
const signedImmediates = [-2048n, -129n, -1n, 0n, 1n, 127n, 2047n];
const unsignedImmediates = [0n, 1n, 128n, 255n, 2048n, 4095n];
const shiftCounts = [0n, 1n, 7n, 8n, 15n, 16n, 31n, 32n, 33n, 63n];

function partnerOf(random, type, choices = integerTypes) {
  return random.oneIn(2) ? type : random.pick(choices);
}

function pairOf(random, left, choices) {
  const types = [left, partnerOf(random, left, choices)];
  return { types, cases: product(...types.map((t) => edgesOf(random, t))) };
}

function binary(random, name, model, among = shapes) {
  const variants = among.map(([type, to]) => ({
    ...pairOf(random, type),
    to,
    model,
  }));
  return lanewise(random, name, variants);
}

/** The right source is negated or inverted first, and then shifted. */
function modified(random, [type, to], modifier, operate) {
  const suffix = random.pick(["", "", modifier]);
  const shift = random.pick([0n, 0n, 0n, 1n, 7n, 31n]);
  return {
    ...pairOf(random, type),
    to,
    after: `${suffix}${shift ? `<<${shift}` : ""}`,
    model: (l, r) => operate(l, modifiers[suffix](r) << shift),
  };
}

function saturating(variant) {
  const range = rangeOf(variant.types.some(isSigned), variant.to);
  return {
    ...variant,
    options: ", sat",
    model: (l, r) => clamp(variant.model(l, r), range),
  };
}

function withImmediate(random, name, immediates, operate, among = someShapes) {
  const variants = among.map(([type, to], at) => {
    const immediate = immediates[at % immediates.length];
    const around = [-1n, 0n, 1n].map((step) => extend(type, immediate + step));
    return {
      types: [type],
      after: `, ${immediate}`,
      to,
      cases: product([...edgesOf(random, type), ...around]),
      model: (l) => operate(l, immediate, type),
    };
  });
  return lanewise(random, name, variants);
}

function triple(random, type) {
  const types = [type, partnerOf(random, type), partnerOf(random, type)];
  const [firsts, seconds, thirds] = types.map((t) => edgesOf(random, t));
  const pairs = product(firsts, seconds);
  return { types, cases: pairs.map((pair) => [...pair, random.pick(thirds)]) };
}

export function* sumsAndLogic(random) {
  for (const [name, operate] of Object.entries(sums)) {
    const variant = (shape) => modified(random, shape, ".neg", operate);
    yield* lanewise(random, name, shapes.map(variant));
    yield* lanewise(random, name, shapes.map(variant).map(saturating));
    yield* withImmediate(random, `${name}i`, unsignedImmediates, operate);
  }
  for (const [name, operate] of Object.entries(logic)) {
    const variant = (shape) => modified(random, shape, ".not", operate);
    yield* lanewise(random, name, shapes.map(variant));
    yield* withImmediate(random, `${name}i`, signedImmediates, operate);
  }
}

export function* shiftsAndProducts(random) {
  for (const [name, operate] of Object.entries(shifts)) {
    const variants = shapes.map(([type, to]) => {
      const types = [type, partnerOf(random, type)];
      const bits = BigInt(bitsOf(type));
      const counts = [0n, 1n, bits - 1n, bits, 65n, -1n, 32n, random.word()];
      const rights = counts.map((count) => extend(types[1], count));
      const cases = product(edgesOf(random, type), rights);
      return { types, to, cases, model: (l, r) => operate(l, r, type) };
    });
    yield* lanewise(random, name, variants);
    yield* withImmediate(random, `${name}i`, shiftCounts, operate);
  }

  yield* binary(random, "mul", (l, r) => l * r);
  const fused = shapes.map(([type, to]) => ({
    ...triple(random, type),
    to,
    model: (l, r, addend) => l * r + addend,
  }));
  yield* lanewise(random, "madd", fused);

  for (const [name, model] of Object.entries(quotients)) {
    const variants = shapes.map(([type, to]) => {
      const alike = integerTypes.filter((other) => other[0] === type[0]);
      return { ...pairOf(random, type, alike), to, model };
    });
    yield* lanewise(random, name, variants);
  }
}

export function* compares(random) {
  for (const [name, test] of Object.entries(tests)) {
    const immediates = name.endsWith("u")
      ? unsignedImmediates
      : signedImmediates;
    yield* binary(random, `cmp.${name}`, test, compareShapes);
    yield* withImmediate(
      random,
      `cmp.${name}i`,
      immediates,
      test,
      compareShapes,
    );
  }
}

export function* selects(random) {
  for (const name of ["max", "min"]) {
    const variants = shapes.map(([type, to]) => {
      const pair = pairOf(random, type);
      const isLess = conditions[pair.types.some(isSigned) ? "lt" : "ltu"];
      const model = (l, r) => (isLess(l, r) === (name === "min") ? l : r);
      return { ...pair, to, model };
    });
    yield* lanewise(random, name, variants);
  }

  const choices = shapes.map(([type, to]) => {
    const after = random.pick(["", ".neg"]);
    const model = (condition, l, r) => (condition ? l : modifiers[after](r));
    return { ...triple(random, type), after, to, model };
  });
  yield* lanewise(random, "csel", choices);

  const moves = shapes.map(([type, to]) => ({
    types: [type],
    to,
    cases: product(edgesOf(random, type)),
    model: (value) => value,
  }));
  yield* lanewise(random, "mov", moves, {
    ignoresMask: true,
    hasScalarForm: false,
  });

  for (const shape of shapes) yield selectByMask(random, shape);
}

/** Bit i of the selector picks the left source for lane i, active or not. */
function selectByMask(random, [type, to]) {
  const pair = pairOf(random, type);
  const types = [...pair.types, "ud"];
  const sources = sourcesOf(types, (at) => at === 2);
  const [left, right, selector] = operandsOf(types, sources);
  const modifier = random.pick(["", ".neg"]);
  const isByP = random.oneIn(2);

  const columns = times(2, (at) => pair.cases.map((values) => values[at]));
  const rows = [everyLane, random.unsigned(64)].map((mask) => ({
    mask,
    columns: [...columns, [random.unsigned(64)]],
  }));
  const code = `v.psel ${isByP ? "p" : selector}, ${left}, ${right}${modifier}, ->vn.${letters[to]}`;

  return testCase("v.psel", code, {
    sources,
    rows,
    vector: to,
    model: ({ values, isActive }) => ({
      vector: values.map(([l, r, bits], lane) => {
        const isLeft = isByP ? isActive[lane] : (bits >> BigInt(lane)) & 1n;
        return isLeft ? l : modifiers[modifier](r);
      }),
    }),
  });
}
