/**
 * Floats to integers of up to 32 bits. A number that is added to 1.5 × 2^p, where p
 * is the length of the fraction, is rounded to a whole one, which the low bits of
 * the sum then hold.
 */
import {
  builders,
  type Expression,
  expression,
  type IntegerType,
  type Rounding,
  rangeOf,
} from "@linx/isa";
import { formats, fromInteger } from "@linx/numerics";

const { add, arithmetic, extend, select, sub } = builders;

/** `type` must have two bits of fraction more than the integer has bits. */
export function wholeNumber(
  type: "fp32" | "fp64",
  value: Expression,
  to: IntegerType,
  rounding: Rounding,
): Expression | undefined {
  const format = formats[type];
  const float = arithmetic(type);
  const constant = (whole: bigint): Expression =>
    expression(fromInteger(format, whole));

  // A NaN is less than nothing, and so gives the greatest.
  const [least, greatest] = rangeOf(to);
  const [floor, ceiling] = [constant(least), constant(greatest)];
  const raised = select(float("lt", value, floor), floor, value);
  const bounded = select(float("lt", value, ceiling), raised, ceiling);

  const anchor = constant(3n << BigInt(format.fractionBits - 1));
  const sum = float("add", bounded, anchor);
  const nearest = sub(sum, anchor);

  const rounded = float("sub", sum, anchor);
  const down = sub(nearest, float("lt", bounded, rounded));
  const up = add(nearest, float("lt", rounded, bounded));
  const wholes: Partial<Record<Rounding, Expression>> = {
    dynamic: nearest,
    nearestEven: nearest,
    down,
    up,
    towardZero: select(float("lt", bounded, constant(0n)), up, down),
  };

  const whole = wholes[rounding];
  return whole && extend(whole, 32, to.signed);
}
