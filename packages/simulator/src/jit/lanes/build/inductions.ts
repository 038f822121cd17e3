/**
 * Induction variables among the vectors. A loop that adds a uniform amount to an affine vector
 * changes only its base. So such a vector passes from block to block in two registers: the part
 * that differs by lane, which SSA construction finds unchanged, and a uniform offset.
 */
import { builders } from "@linx/isa";
import type { Registers } from "../../ir/ssa.ts";
import type { Value } from "../../ir/values.ts";
import type { Demands } from "../body.ts";
import { register } from "../layout.ts";
import type { Translation } from "../translation.ts";

const { add, zext } = builders;

/** At the end of a block: appends a register for the offset of each vector. */
export function splitOffsets(
  registers: Registers,
  demands: Demands,
  { values, linear, groups }: Translation,
): void {
  const zero = values.of(0);
  /** Two terms whose sum has the low bits of `value`. */
  const split = (value: Value, bits: number): [Value, Value] => {
    if (!values.isVarying(value)) return [zero, value];
    if (value.op === "extend" && value.bits >= bits)
      return split(value.value, bits);
    if (value.op !== "binary") return [value, zero];

    const { operator, left, right } = value;
    if (operator !== "add" && operator !== "sub") return [value, zero];
    const [a, b] = [split(left, bits), split(right, bits)];
    const apply = builders[operator];
    return [values.of(apply(a[0], b[0])), values.of(apply(a[1], b[1]))];
  };

  for (let at = 0; at < register.t; at++) {
    const [value, bits] = [registers[at], demands[at]];
    registers[register.end + at] = zero;
    if (!value || !bits || !values.isVarying(value)) continue;
    if (linear.of(value).index !== groups.lane) continue;

    const [part, offset] = split(value, bits);
    registers[at] = values.of(zext(part, bits));
    registers[register.end + at] = offset;
  }
}

/** The inverse, at the start of a block. */
export function joinOffsets(
  registers: Registers,
  demands: Demands,
  { values }: Translation,
): void {
  registers.splice(register.end).forEach((offset, at) => {
    const part = registers[at];
    if (part && offset)
      registers[at] = values.of(zext(add(part, offset), demands[at]));
  });
}
