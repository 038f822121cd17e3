/** A bound of a one-line header, as the shortest descriptor that sets it. */

import {
  type BoundForm,
  boundLimits,
  isRegisterName,
  sourceName,
} from "@linx/isa";
import type { Expression, Labelled, Name } from "@linx/parser";
import { expected, Fault, type Mismatch } from "../../matching/mismatch.ts";
import type { Constant } from "../../matching/reading.ts";
import {
  type ExpandedInstruction,
  expanded,
  nameAt,
  numberAt,
} from "../expanded.ts";
import { destinationOf } from "./bindings.ts";

export function boundDescriptor(
  forms: readonly BoundForm[],
  bound: Labelled,
  dimension: number,
  constant: Constant,
): ExpandedInstruction {
  const { register, offset } = split(bound.value);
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

  const holds = ({ terms, largest }: BoundForm): boolean =>
    (!register || terms.includes("register")) &&
    (register === bound.value || terms.includes("offset")) &&
    (largest === undefined || (value !== undefined && value <= largest));
  const { mnemonic, terms } = forms.find(holds) as BoundForm;

  const given = { register: register ?? nameAt("zero", bound.value), offset };
  const name = sourceName({ file: "bound", dimension });
  const to = destinationOf(nameAt(name, bound.label));
  const operands = [...terms.map((term) => given[term]), to];
  const extras = value === undefined ? { check } : {};
  return expanded(mnemonic, operands, bound, extras);
}

/** `a0 + n - 1` is a0, and the offset `0 + n - 1`. */
function split(value: Expression): { register?: Name; offset: Expression } {
  if (value.kind === "name" && isRegisterName(value.name))
    return { register: value, offset: numberAt(0n, value) };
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
