/** Each operation gives its exact result, and the format rounds it once. */
import { times } from "../../scalar/random.ts";
import {
  exponents,
  filled,
  hardCases,
  specialCases,
  specialsOf,
} from "./float-cases.ts";
import { formats, isNegative, ratioOf, roundingModes } from "./formats.ts";
import { lanewise, product, widths } from "./operands.ts";

export const floatTypes = {
  fd: formats.fp64,
  fs: formats.fp32,
  fh: formats.fp16,
  bf: formats.bf16,
  fb: formats.e4m3,
  flb: formats.e5m2,
};

export const roundings = product(
  [undefined, ...roundingModes],
  [false, true],
).map(([mode, sat]) => ({ mode, sat }));

export function optionsOf({ mode, sat }) {
  return `${mode ? `, ${mode}` : ""}${sat ? ", sat" : ""}`;
}

const isOrdinary = (value) => Number.isFinite(value) && value !== 0;
/** Beside an infinity or a NaN, only the sign of a finite number counts. */
const tamed = (value) => (Number.isFinite(value) ? Math.sign(value) : value);

export function fused(a, b, c, mode) {
  const rough = tamed(a) * tamed(b);
  if (![a, b, c].every(Number.isFinite)) return rough + tamed(c);

  const [[an, ad], [bn, bd], [cn, cd]] = [a, b, c].map(ratioOf);
  const n = an * bn * cd + cn * ad * bd;
  if (n !== 0n) return [n, ad * bd * cd];
  if (isNegative(rough) === isNegative(c)) return c;
  return mode === "RDN" ? -0 : 0;
}

export function multiplied(a, b) {
  return isOrdinary(a) && isOrdinary(b) ? fused(a, b, 0) : a * b;
}

export function divided(a, b) {
  if (!isOrdinary(a) || !isOrdinary(b)) return a / b;
  const [[an, ad], [bn, bd]] = [a * Math.sign(b), Math.abs(b)].map(ratioOf);
  return [an * bd, ad * bn];
}

/** The root of n/d is that of nd over d. A last bit of 1 stands for an irrational tail. */
export function squareRoot(a) {
  if (!isOrdinary(a) || a < 0) return Math.sqrt(a);
  const [n, d] = ratioOf(a);
  const square = (n * d) << 140n;
  let root = 1n << BigInt(2 * square.toString(16).length);
  while (root * root > square) root = (root + square / root) / 2n;
  return [2n * root + BigInt(root * root !== square), d << 71n];
}

/** Taylor's series for |a| / 1024, to 256 bits, squared ten times. No format reaches e^800. */
export function exponential(a) {
  if (!Number.isFinite(a)) return Math.exp(a);
  const [n, d] = ratioOf(Math.min(Math.abs(a), 800));
  const one = 1n << 256n;
  const x = (n << 246n) / d;

  let total = 0n;
  for (let term = one, k = 1n; term > 0n; k++) {
    total += term;
    term = ((term * x) >> 256n) / k;
  }
  for (let step = 0; step < 10; step++) total = (total * total) >> 256n;
  return a < 0 ? [one, total] : [total, one];
}

/** The number of sources, the exact result, and whether the rounded result is negated. */
const operations = {
  fadd: [2, (a, b, mode) => fused(a, 1, b, mode)],
  fsub: [2, (a, b, mode) => fused(a, 1, -b, mode)],
  fmul: [2, multiplied],
  fdiv: [2, divided],
  fsqrt: [1, squareRoot],
  frecip: [1, (a) => divided(1, a)],
};
const fusedOperations = {
  fmadd: [3, fused],
  fmsub: [3, (a, b, c, mode) => fused(a, b, -c, mode)],
  fnmadd: [3, fused, true],
  fnmsub: [3, (a, b, c, mode) => fused(a, b, -c, mode), true],
};

export function sum(format, left, right) {
  return format.encode(fused(format.decode(left), 1, format.decode(right)));
}

/** The host's own `max` and `min` put −0 below +0 too. */
function extreme(choose) {
  return (format, ...patterns) => {
    const numbers = patterns
      .map((p) => format.decode(p))
      .filter((value) => !Number.isNaN(value));
    return format.encode(numbers.length > 0 ? choose(...numbers) : NaN);
  };
}
export const extremes = { fmax: extreme(Math.max), fmin: extreme(Math.min) };

const comparisons = {
  feq: (a, b) => a === b,
  fne: (a, b) => a < b || a > b,
  flt: (a, b) => a < b,
  fge: (a, b) => a >= b,
};

function classBit(format, pattern) {
  const value = format.decode(pattern);
  const firstNormal = 1n << BigInt(format.fractionBits);
  if (Number.isNaN(value)) return pattern & (firstNormal >> 1n) ? 1 : 0;

  const magnitude = pattern & ~format.signBit;
  const kinds = [
    !Number.isFinite(value),
    magnitude >= firstNormal,
    magnitude > 0n,
    true,
  ];
  return (isNegative(value) ? 6 : 2) + kinds.indexOf(true);
}

/** Each format takes every mode, one of them with `sat` too, and all its edges in the default mode. */
function* rounded(random, table) {
  for (const [name, [arity, operate, isNegated]] of Object.entries(table)) {
    const satTurn = random.below(8);
    const variants = Object.entries(floatTypes).flatMap(
      ([type, format], turn) => {
        const hard = hardCases(format, arity);
        const chosen = roundings.filter(
          ({ sat }, at) => !sat || at >> 1 === (turn + satTurn) % 8,
        );

        return chosen.map((rounding) => {
          const hasEdges = arity === 1 || !rounding.mode;
          const edges = hasEdges ? specialCases(random, format, arity) : [];
          return {
            types: times(arity, () => type),
            to:
              !hasEdges && random.oneIn(8) ? random.pick(widths) : format.bits,
            options: optionsOf(rounding),
            cases: filled(
              random,
              format,
              [...hard, ...edges],
              arity === 1 ? 40 : 64,
            ),
            model: (...patterns) => {
              const exact = operate(
                ...patterns.map((p) => format.decode(p)),
                rounding.mode,
              );
              return (
                format.encode(exact, rounding) ^
                (isNegated ? format.signBit : 0n)
              );
            },
          };
        });
      },
    );
    yield* lanewise(random, name, variants);
  }
}

export const floatArithmetic = (random) => rounded(random, operations);
export const fusedArithmetic = (random) => rounded(random, fusedOperations);

/** For instructions with no rounding mode. `destinations` gives the widths to try for a format. */
function plain(
  random,
  name,
  arity,
  operate,
  { destinations = (bits) => [bits], more = () => [] } = {},
) {
  const variants = Object.entries(floatTypes).flatMap(([type, format]) =>
    destinations(format.bits).map((to) => ({
      types: times(arity, () => type),
      to,
      cases: filled(random, format, [
        ...specialCases(random, format, arity),
        ...more(format),
      ]),
      model: (...patterns) => operate(format, ...patterns),
    })),
  );
  return lanewise(random, name, variants);
}

export function* floatFunctions(random) {
  for (const [name, operate] of Object.entries(extremes))
    yield* plain(random, name, 2, operate);

  // The signalling compares differ only in the flags that they raise.
  for (const [[name, test], ending] of product(Object.entries(comparisons), [
    "",
    "s",
  ])) {
    const operate = (format, a, b) => test(format.decode(a), format.decode(b));
    const destinations = (bits) => [ending ? random.pick(widths) : bits, "p"];
    yield* plain(random, `${name}${ending}`, 2, operate, { destinations });
  }

  yield* plain(random, "fabs", 1, (format, a) => a & ~format.signBit, {
    destinations: () => widths,
  });
  yield* plain(random, "fclass", 1, (format, a) => 1 << classBit(format, a), {
    destinations: () => [16, 32, 64],
  });
  yield* plain(
    random,
    "fexp",
    1,
    (format, a) => format.encode(exponential(format.decode(a))),
    { more: (format) => exponents(random, format) },
  );

  // Its page clamps the result under `sat`, as the pages of the arithmetic do.
  const clamped = Object.entries(floatTypes).map(([type, format]) => ({
    types: [type],
    to: format.bits,
    options: ", sat",
    cases: product(specialsOf(format)),
    model: (a) => {
      const magnitude = a & ~format.signBit;
      return magnitude === format.infinity ? magnitude - 1n : magnitude;
    },
  }));
  yield* lanewise(random, "fabs", clamped);
}
