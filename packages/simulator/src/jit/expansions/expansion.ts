/** An expression that computes an operation from simpler ones. */
import type { Expression, NumberType } from "@linx/isa";

export interface Expansion {
  readonly value: Expression;
  /** The guard: where this is not zero, `value` may be wrong, and the exact helper must be called. */
  readonly needsExact?: Expression;
}

/** A conversion that rounds to nearest even. */
export function conversion(
  from: NumberType,
  to: NumberType,
  value: Expression,
): Expression {
  if (from === to) return value;
  return { op: "convert", from, to, rounding: "nearestEven", value };
}
