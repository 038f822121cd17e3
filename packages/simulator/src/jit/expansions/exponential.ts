/**
 * e^x for singles, estimated in doubles as 2^n × e^r, with |r| at most ln 2 / 2. The
 * series for e^r is cut where its rest is below 2^−41 of the whole, and rounding
 * adds less than 2^−45. If the estimate rounds alike with a margin beyond those on
 * either side, it has the correctly rounded result. That leaves about one number in
 * ten thousand in doubt.
 */
import { builders, type Expression, expression } from "@linx/isa";
import { formats, fromNumber } from "@linx/numerics";
import { conversion, type Shortcut } from "./expansion.ts";

const { add, arithmetic, ne, select, shl } = builders;

const degree = 10;
const margin = 2 ** -39;

/** From here on, the result is zero or infinite. */
const lowest = -104;
const highest = 89;

const inSingles = arithmetic("fp32");
const inDoubles = arithmetic("fp64");
const single = (x: number): Expression =>
  expression(fromNumber(formats.fp32, x));
const double = (x: number): Expression =>
  expression(fromNumber(formats.fp64, x));

export function exponential(value: Expression): Shortcut {
  const [floor, ceiling] = [single(lowest), single(highest)];
  const raised = select(inSingles("lt", value, floor), floor, value);
  const bounded = select(inSingles("lt", ceiling, value), ceiling, raised);
  const x = conversion("fp32", "fp64", bounded);

  // The sum has no bits for a fraction, and n is in its lowest ones.
  const { fractionBits } = formats.fp64;
  const anchor = double(1.5 * 2 ** fractionBits);
  const sum = inDoubles("add", inDoubles("mul", x, double(Math.LOG2E)), anchor);
  const n = inDoubles("sub", sum, anchor);
  const r = inDoubles("sub", x, inDoubles("mul", n, double(Math.LN2)));
  const power = add(shl(sum, fractionBits), double(1));
  const estimate = inDoubles("mul", series(r), power);

  const rounded = (factor: number): Expression =>
    conversion("fp64", "fp32", inDoubles("mul", estimate, double(factor)));
  const low = rounded(1 - margin);
  return { value: low, doubt: ne(low, rounded(1 + margin)) };
}

/** The sum of r^k / k!, from the term of this `order` on, and divided by r^order. */
function series(r: Expression, order = 0, factorial = 1): Expression {
  const coefficient = double(1 / factorial);
  if (order === degree) return coefficient;

  const rest = series(r, order + 1, factorial * (order + 1));
  return inDoubles("add", inDoubles("mul", rest, r), coefficient);
}
