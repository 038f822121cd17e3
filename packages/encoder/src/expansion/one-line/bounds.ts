/** A bound of a one-line header, as the shortest descriptor that sets it. */
import { boundLimits, headerParts, isRegisterName } from "@linx/isa";
import type { Expression, Labelled, Name, Operand } from "@linx/parser";
import type { Mismatch } from "../../matching/mismatch.ts";
import type { Constant } from "../../matching/reading.ts";
import { type ExpandedInstruction, expanded, nameAt } from "../expanded.ts";
import { expected, Fault } from "./fault.ts";

export function boundInstructions(
  bounds: readonly (Labelled | undefined)[],
  constant: Constant,
): ExpandedInstruction[] {
  return bounds
    .map(
      (bound, dimension) =>
        bound && boundInstruction(bound, dimension, constant),
    )
    .filter((each) => each !== undefined);
}

function boundInstruction(
  bound: Labelled,
  dimension: number,
  constant: Constant,
): ExpandedInstruction {
  const { start, end } = bound.label;
  const target = nameAt(`lb${dimension}`, bound.label);
  const to: Operand = {
    kind: "destination",
    register: target,
    size: undefined,
    start,
    end,
  };

  const { register, offset } = split(bound.value);
  if (register === bound.value)
    return expanded(headerParts.registerBound, [register, to], bound);

  if (namesRegister(offset))
    throw expected(bound.value, "a number", "a GGPR", "a GGPR plus a number");

  const check = (value: bigint): Mismatch | undefined => {
    if (value >= 0n && value <= boundLimits.largest) return undefined;
    const subject = register ? "what a bound adds to its GGPR" : "a bound";
    const message = `${subject} is a number from 0 to ${boundLimits.largest}, not ${value}`;
    return { ok: false, code: "range", message, span: bound.value };
  };

  const value = constant(offset);
  const excess = value === undefined ? undefined : check(value);
  if (excess) throw new Fault(excess.span, excess.message, excess.code);

  if (!register && value !== undefined && value <= boundLimits.compressed)
    return expanded(headerParts.constantBound, [offset, to], bound);
  const source = register ?? nameAt("zero", bound.value);
  return expanded(headerParts.bound, [source, offset, to], bound, { check });
}

/** `a0 + n - 1` is a0, and the offset `0 + n - 1`. */
function split(value: Expression): {
  readonly register?: Name;
  readonly offset: Expression;
} {
  if (value.kind === "name" && isRegisterName(value.name)) {
    const { start, end } = value;
    return {
      register: value,
      offset: { kind: "number", value: 0n, start, end },
    };
  }
  if (value.kind !== "binary" || !["+", "-"].includes(value.operator))
    return { offset: value };

  const { register, offset } = split(value.left);
  return { register, offset: { ...value, left: offset } };
}

function namesRegister(value: Expression): boolean {
  switch (value.kind) {
    case "name":
      return isRegisterName(value.name);
    case "unary":
    case "modified":
      return namesRegister(value.operand);
    case "binary":
      return namesRegister(value.left) || namesRegister(value.right);
    case "number":
    case "numericLabel":
      return false;
  }
}
