/** Estimates of e^x and of the natural logarithm, in doubles, for formats of up to 32 bits. */
import { formats } from "@linx/numerics";
import type { Floats } from "./floats.ts";

const { fractionBits } = formats.fp64;
const bias = 1023;

/** ln 2 in two terms. The first is short enough for its product with an exponent to be exact. */
const ln2 = [0.6931471803691238, 1.9082149292705877e-10] as const;

/** The even and the odd coefficients of P, from the highest, where P(r) / P(−r) is a Padé approximant of e^r. */
const pade = {
  third: { even: [12, 120], odd: [1, 60] },
  fifth: { even: [30, 3360, 30240], odd: [1, 420, 15120] },
};

/**
 * e^x is 2^n × e^r, with |r| at most ln 2 / 2: e^1 is 2 × e^0.307. The estimate rounds to nearest
 * as e^x does for every number of every format, so it needs no guard. That is known from trying them
 * all, and not from a bound on the error: after any change here, run the long tests.
 */
export function exponential(singles: Floats, bits: number): Floats {
  // Beyond these, e^x is zero or infinite in FP32.
  const x = singles.atLeast(-104).atMost(89).to("fp64");

  // The low bits of the sum are n plus the bias, which is the exponent field of 2^n.
  const sum = x.mul(Math.LOG2E).add(x.magic + bias);
  const n = sum.sub(x.magic + bias);
  const isShort = bits <= 16;
  const r = (isShort ? [Math.LN2] : ln2).reduce(
    (rest, term) => rest.sub(n.mul(term)),
    x,
  );

  const coefficients = isShort ? pade.third : pade.fifth;
  const square = r.mul(r);
  const even = polynomial(coefficients.even, square);
  const odd = polynomial(coefficients.odd, square).mul(r);
  return even.add(odd).div(even.sub(odd)).mul(sum.shl(fractionBits));
}

/** A bound on the relative error of `logarithm`. */
export const logarithmError = 2 ** -44;

/**
 * With x = 2^n × m and m between √½ and √2, log x is n ln 2 + 2 (z + z³/3 + z⁵/5 + …), where
 * z = (m − 1) / (m + 1). The terms after z¹⁷/17 are less than 2^−49 of the whole.
 */
export function logarithm(singles: Floats): Floats {
  const x = singles.to("fp64");
  const offset = x.like(1).subBits(Math.SQRT1_2);
  const exponent = x.addBits(offset).shr(fractionBits);
  const m = x.subBits(exponent.shl(fractionBits)).addBits(1);
  const n = exponent.or(x.magic).sub(x.magic + bias);

  const z = m.sub(1).div(m.add(1));
  const terms = [17, 15, 13, 11, 9, 7, 5, 3, 1].map((power) => 2 / power);
  const estimate = polynomial(terms, z.mul(z)).mul(z).add(n.mul(Math.LN2));

  // Where x is not positive and finite, √x is its logarithm too, but at zero.
  const isOrdinary = x.like(0).is("lt", x).and(x.is("lt", Infinity));
  const root = singles.compute("sqrt");
  const special = singles.is("eq", 0).select(-Infinity, root);
  return isOrdinary.select(estimate, special.to("fp64"));
}

/** Horner's rule, for two coefficients or more, from the highest. */
function polynomial(coefficients: readonly number[], x: Floats): Floats {
  const [first, second, ...rest] = coefficients as [number, number];
  const leading = (first === 1 ? x : x.mul(first)).add(second);
  return rest.reduce((sum, next) => sum.mul(x).add(next), leading);
}
