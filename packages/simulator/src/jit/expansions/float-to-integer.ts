/**
 * Converts floats to integers of up to 32 bits by adding a magic number, 1.5 × 2^p, where p is the
 * length of the fraction. The sum has no bits below 1, so the addition rounds. In FP32, 2.7 +
 * 12582912 has the bits 0x4b400003, and the magic number 0x4b400000: the difference is 3.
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
export function floatToInteger(
  type: "fp32" | "fp64",
  value: Expression,
  to: IntegerType,
  rounding: Rounding,
): Expression | undefined {
  const format = formats[type];
  const float = arithmetic(type);
  const constant = (whole: bigint): Expression =>
    expression(fromInteger(format, whole));

  // Clamp. A NaN fails both comparisons, and so gives the greatest.
  const [least, greatest] = rangeOf(to);
  const [floor, ceiling] = [constant(least), constant(greatest)];
  const raised = select(float("lt", value, floor), floor, value);
  const bounded = select(float("lt", value, ceiling), raised, ceiling);

  const magic = constant(3n << BigInt(format.fractionBits - 1));
  const sum = float("add", bounded, magic);
  const nearest = sub(sum, magic);

  const rounded = float("sub", sum, magic);
  const down = sub(nearest, float("lt", bounded, rounded));
  const up = add(nearest, float("lt", rounded, bounded));
  const byRounding: Partial<Record<Rounding, Expression>> = {
    dynamic: nearest,
    nearestEven: nearest,
    down,
    up,
    towardZero: select(float("lt", bounded, constant(0n)), up, down),
  };

  const whole = byRounding[rounding];
  return whole && extend(whole, 32, to.signed);
}
