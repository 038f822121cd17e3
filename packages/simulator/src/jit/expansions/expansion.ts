/** What shortcuts are made of. */
import type { Expression, NumberType } from "@linx/isa";

export interface Shortcut {
  readonly value: Expression;
  /** Where this is not zero, the value may be wrong, and the host must be asked. */
  readonly doubt?: Expression;
}

/** To nearest even. */
export function conversion(
  from: NumberType,
  to: NumberType,
  value: Expression,
): Expression {
  if (from === to) return value;
  return { op: "convert", from, to, rounding: "nearestEven", value };
}
