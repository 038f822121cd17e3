/** What TEPL does to single elements. Each function takes the type, and then patterns. */
import * as fixedPoint from "@linx/numerics/test/fixed-point";
import { convert } from "../../lanes/models/conversions.ts";
import {
  divided,
  exponential,
  extremes,
  fused,
  multiplied,
  squareRoot,
} from "../../lanes/models/floats.ts";
import { isNegative } from "../../lanes/models/formats.ts";
import { greater, lesser } from "../../lanes/models/operands.ts";
import { decode, encode, types } from "./types.ts";

/** Each of the two takes values and gives the exact result. */
function exactly(ofFloats, ofIntegers) {
  return (type, ...patterns) => {
    const values = patterns.map((pattern) => decode(type, pattern));
    return encode(type, (type.format ? ofFloats : ofIntegers)(...values));
  };
}

/** Integers go through FP64, round toward zero and saturate. */
function realFunction(exact) {
  return (type, pattern) => {
    const result = exact(Number(decode(type, pattern)));
    if (type.format) return encode(type, result);

    const double = encode(types.fp64, result);
    return encode(type, convert(types.fp64, type, double, { mode: "RTZ" }));
  };
}

/** The host knows the results that are exact or special, and `precise` the rest. */
function inFixedPoint(host, precise) {
  return (a) =>
    a > 0 && a < Infinity && a !== 1
      ? [precise(fixedPoint.fixed(a)), fixedPoint.one]
      : host(a);
}

/** The host's `%` is exact. A zero takes the divisor's sign too, as in Python. */
function flooredRest(a, b) {
  const rest = a % b;
  if (rest === 0) return b < 0 ? -0 : 0;
  return isNegative(rest) === isNegative(b) ? rest : fused(rest, 1, b);
}

function extreme(ofFloats, ofIntegers) {
  return (type, a, b) =>
    type.format
      ? ofFloats(type.format, a, b)
      : encode(type, ofIntegers(decode(type, a), decode(type, b)));
}

/** The sign of a float changes, and its payload stays. */
function signChange(ofSignBit, ofInteger) {
  return (type, a) => {
    if (!type.format) return encode(type, ofInteger(decode(type, a)));

    const { signBit, padding } = type.format;
    return (ofSignBit(a, signBit) >> padding) << padding;
  };
}

const add = exactly(
  (a, b) => fused(a, 1, b),
  (a, b) => a + b,
);
const sub = exactly(
  (a, b) => fused(a, 1, -b),
  (a, b) => a - b,
);
const mul = exactly(multiplied, (a, b) => a * b);
const exp = realFunction(exponential);

function div(type, a, b) {
  const quotient = (x, y) => (y === 0n || x / y > type.range[1] ? 0n : x / y);
  return exactly(divided, quotient)(type, a, b);
}

function rectified(type, a, otherwise) {
  return decode(type, a) > 0 ? a : otherwise;
}

export const arithmetic = {
  add,
  sub,
  mul,
  div,
  max: extreme(extremes.fmax, greater),
  min: extreme(extremes.fmin, lesser),
  fmod: exactly(
    (a, b) => a % b,
    (a, b) => (b === 0n ? a : a % b),
  ),
  rem: exactly(flooredRest, (a, b) => (b === 0n ? a : ((a % b) + b) % b)),
  addc: (type, a, b, c) => add(type, add(type, a, b), c),
  subc: (type, a, b, c) => add(type, sub(type, a, b), c),
  expdif: (type, a, b) => exp(type, sub(type, a, b)),
  relu: (type, a) => rectified(type, a, 0n),
  prelu: (type, a, b) => rectified(type, a, mul(type, a, b)),

  abs: signChange(
    (a, sign) => a & ~sign,
    (a) => (a < 0n ? -a : a),
  ),
  neg: signChange(
    (a, sign) => a ^ sign,
    (a) => -a,
  ),
  recip: (type, a) => div(type, encode(type, type.format ? 1 : 1n), a),
  exp,
  log: realFunction(inFixedPoint(Math.log, fixedPoint.log)),
  sqrt: realFunction(squareRoot),
  rsqrt: realFunction(inFixedPoint((a) => 1 / Math.sqrt(a), fixedPoint.rsqrt)),

  and: (_, a, b) => a & b,
  or: (_, a, b) => a | b,
  xor: (_, a, b) => a ^ b,
  not: (type, a) => encode(type, ~a),
  shl: (type, a, b) => encode(type, a << (b % BigInt(type.step))),
  shr: (type, a, b) => encode(type, decode(type, a) >> (b % BigInt(type.step))),
};

export const comparisons = {
  EQ: (a, b) => a === b,
  NE: (a, b) => a !== b,
  LT: (a, b) => a < b,
  GT: (a, b) => a > b,
  LE: (a, b) => a <= b,
  GE: (a, b) => a >= b,
};
