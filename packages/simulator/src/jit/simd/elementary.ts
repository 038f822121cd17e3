/** Estimates of e^x and of the natural logarithm. */
import type { FloatType } from "@linx/isa";
import { formats } from "@linx/numerics";
import type { Floats, Operand } from "./floats.ts";

/**
 * How e^x is estimated in each precision. `ln2` is a sum, whose first term in doubles is short enough
 * for its product with an exponent to be exact. `even` and `odd` are the coefficients of P, from the
 * highest, where P(r) / P(−r) is a Padé approximant of e^r.
 */
// biome-ignore format: a table
const methods = {
  fp32: { bias: 127,  ln2: [Math.LN2],                                   even: [1 / 10, 1],       odd: [1 / 120, 1 / 2] },
  fp64: { bias: 1023, ln2: [0.6931471803691238, 1.9082149292705877e-10], even: [30, 3360, 30240], odd: [1, 420, 15120] },
};

/** For these two FP16 numbers, e^x is so little below a tie that the nearest single is the tie. */
const nearTies = [0x779 * 2 ** -18, 0x5cf * 2 ** -16];

/**
 * e^x is 2^n × e^r, with |r| at most ln 2 / 2: e^1 is 2 × e^0.307. The estimate rounds to nearest
 * as e^x does for every number of every format, so it needs no guard. That is known from trying them
 * all, and not from a bound on the error: after any change here, run the long tests.
 */
export function exponential(type: FloatType, singles: Floats): Floats {
  // Beyond these bounds, e^x is zero or infinite in the format.
  const { bits, leastExponent } = formats[type];
  const lowest = (leastExponent - 2) * Math.LN2;
  const x = singles
    .atLeast(lowest)
    .atMost(89)
    .to(bits <= 16 ? "fp32" : "fp64");
  const { bias, ln2, ...pade } = methods[x.type];

  // The low bits of the sum are n plus the bias, which is the exponent field of 2^n.
  const sum = x.mul(Math.LOG2E).add(x.magic + bias);
  const n = sum.sub(x.magic + bias);
  const r = ln2.reduce((rest, term) => rest.sub(n.mul(term)), x);

  const square = r.mul(r);
  const even = polynomial(pade.even, square);
  const odd = polynomial(pade.odd, square).mul(r);
  const ratio = even.add(odd).div(even.sub(odd));

  if (type === "bf16") {
    // An underflow is slow, and −∞ is common, so that gives 0 at once.
    return scaled(ratio.and(x.is("ne", lowest)), sum);
  }

  // A mask is −1 as an integer, so adding it gives the single below.
  return (type === "fp16" ? nearTies : []).reduce(
    (estimate, input) => estimate.addBits(x.is("eq", input)),
    ratio.mul(powerOf(sum)),
  );
}

/** 2^n, where the low bits of `field` are n plus the bias. */
function powerOf(field: Floats): Floats {
  return field.shl(formats[field.type].fractionBits);
}

/** x × 2^n. That power may be beyond the format, so it comes in two factors. */
function scaled(x: Floats, field: Floats): Floats {
  const twice = field.addBits(BigInt(methods[field.type].bias));
  const half = twice.shr(1);
  return x.mul(powerOf(half)).mul(powerOf(twice.subBits(half)));
}

/** What `Math.LN2` lacks of ln 2. */
const restOfLn2 = 2.3190468138462996e-17;

/**
 * e^x in FP64, and a mask of the lanes where it may be rounded wrongly: one in 50,000, and subnormal
 * results. It needs a fused multiply-add. The series of e^r is summed to r¹⁶/16!, and its first six
 * terms as pairs of doubles. The next is below 2^−18.6, so the error is below 2^−70.
 */
export function exponentialOfDoubles(given: Floats): {
  estimate: Floats;
  isInDoubt: Floats;
} {
  const [lowest, lowestNormal, error] = [-746, -708, 2 ** -69];
  const fma = (a: Floats, b: Operand, c: Operand): Floats =>
    a.compute("relaxedMadd", b, c);
  const x = given.atLeast(lowest).atMost(710);
  const field = fma(x, Math.LOG2E, x.magic + methods.fp64.bias);
  const n = field.sub(x.magic + methods.fp64.bias);
  // This is exact.
  const r = fma(n, -Math.LN2, x);

  let [high, low] = [x.like(reciprocalFactorial(16)[0]), x.like(0)];
  for (let power = 15; power >= 0; power--) {
    const [term, rest] = reciprocalFactorial(power);
    const sum = fma(high, r, term);
    if (power < 6)
      low = fma(low, r, fma(high, r, x.like(term).sub(sum)).add(rest));
    high = sum;
  }
  low = fma(high, n.mul(-restOfLn2), low);

  const [below, above] = [high.add(low.sub(error)), high.add(low.add(error))];
  const isAboveLowest = x.is("ne", lowest);
  return {
    estimate: scaled(below.and(isAboveLowest), field),
    isInDoubt: below
      .is("lt", above)
      .or(x.is("lt", lowestNormal))
      .and(isAboveLowest),
  };
}

/** 1/n! as the sum of two doubles. */
function reciprocalFactorial(n: number): [number, number] {
  const scale = 2 ** 200;
  let exact = BigInt(scale);
  for (let factor = 2; factor <= n; factor++) exact /= BigInt(factor);
  const high = Number(exact);
  return [high / scale, Number(exact - BigInt(high)) / scale];
}

/** A bound on the relative error of `logarithm`. */
export const logarithmError = 2 ** -44;

/**
 * With x = 2^n × m and m between √½ and √2, log x is n ln 2 + 2 (z + z³/3 + z⁵/5 + …), where
 * z = (m − 1) / (m + 1). The terms after z¹⁷/17 are less than 2^−49 of the whole.
 */
export function logarithm(singles: Floats): Floats {
  const { fractionBits } = formats.fp64;
  const x = singles.to("fp64");
  const offset = x.like(1).subBits(Math.SQRT1_2);
  const exponent = x.addBits(offset).shr(fractionBits);
  const m = x.subBits(exponent.shl(fractionBits)).addBits(1);
  const n = exponent.or(x.magic).sub(x.magic + methods.fp64.bias);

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
