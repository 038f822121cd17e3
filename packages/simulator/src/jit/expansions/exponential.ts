/**
 * A correctly rounded e^x in FP32, by range reduction and Ziv's rounding test.
 *
 * It is estimated in FP64 as 2^n × e^r, with |r| at most ln 2 / 2: e^1 is 2 × e^0.307. The Taylor
 * series of e^r is cut where its rest is below 2^−41 of the whole, and rounding adds less than
 * 2^−45. If the estimate rounds to the same FP32 with a wider margin on either side, that is the
 * result. Otherwise the guard fails, for about one number in ten thousand.
 */
import { builders, type Expression, expression } from "@linx/isa";
import { formats, fromNumber } from "@linx/numerics";
import { conversion, type Expansion } from "./expansion.ts";

const { add, arithmetic, ne, select, shl } = builders;

const degree = 10;
const margin = 2 ** -39;

/** Below `lowest` the result is zero, and above `highest` it is infinite. */
const lowest = -104;
const highest = 89;

const inSingles = arithmetic("fp32");
const inDoubles = arithmetic("fp64");
const single = (x: number): Expression =>
  expression(fromNumber(formats.fp32, x));
const double = (x: number): Expression =>
  expression(fromNumber(formats.fp64, x));

export function exponential(value: Expression): Expansion {
  const [floor, ceiling] = [single(lowest), single(highest)];
  const raised = select(inSingles("lt", value, floor), floor, value);
  const bounded = select(inSingles("lt", ceiling, value), ceiling, raised);
  const x = conversion("fp32", "fp64", bounded);

  // Adding the magic number rounds x / ln 2 to the integer n, and leaves n in the low bits of the sum.
  const { fractionBits } = formats.fp64;
  const magic = double(1.5 * 2 ** fractionBits);
  const sum = inDoubles("add", inDoubles("mul", x, double(Math.LOG2E)), magic);
  const n = inDoubles("sub", sum, magic);
  const r = inDoubles("sub", x, inDoubles("mul", n, double(Math.LN2)));
  const power = add(shl(sum, fractionBits), double(1));
  const estimate = inDoubles("mul", series(r), power);

  const rounded = (factor: number): Expression =>
    conversion("fp64", "fp32", inDoubles("mul", estimate, double(factor)));
  const low = rounded(1 - margin);
  return { value: low, needsExact: ne(low, rounded(1 + margin)) };
}

/** Horner's rule: the sum of r^k / k! from k = `order` on, divided by r^order. */
function series(r: Expression, order = 0, factorial = 1): Expression {
  const coefficient = double(1 / factorial);
  if (order === degree) return coefficient;

  const rest = series(r, order + 1, factorial * (order + 1));
  return inDoubles("add", inDoubles("mul", rest, r), coefficient);
}
