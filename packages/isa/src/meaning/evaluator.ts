/**
 * The one evaluator of meanings, for the interpreter and for abstract interpretation.
 *
 * It computes with numbers itself, and leaves all else to a domain. Take
 * `add(read(a0), shl(1, 4))`. The shift is folded to 16. If the domain reads a0 as 5,
 * the sum is 21. If it reads a0 as one of its abstract values, such as "sp at the
 * entry", it is asked for the sum too, and may answer "sp at the entry, plus 16".
 */

import type { Source } from "../registers/registers.ts";
import type { Binary, Expression, Extend, Select, Unary } from "./meaning.ts";
import { applyBinary, applyExtend, applyUnary } from "./operators.ts";

/** What the evaluator computes if the operands are numbers. */
export type Foldable = Extend | Unary | Binary | Select;

/** What it never computes: memory, floating point, other lanes and intrinsics. */
export type Opaque = Exclude<
  Expression,
  Foldable | { op: "constant" | "read" }
>;

/** `Abstract` stands for a number that is not known. `Scope` is where an expression is evaluated. */
export interface Domain<Abstract, Scope> {
  read(source: Source, scope: Scope): bigint | Abstract;
  /** It evaluates the operands that it needs. */
  opaque(node: Opaque, scope: Scope): bigint | Abstract;
  /** Called when an operand is abstract. A domain that has only numbers leaves it out. */
  apply?(
    node: Foldable,
    operands: Operands<bigint | Abstract>,
    scope: Scope,
  ): bigint | Abstract;
}

/** In the order of the node's fields. */
export type Operands<Result> = readonly [Result, ...Result[]];

export function evaluator<Abstract, Scope>(
  domain: Domain<Abstract, Scope>,
): (node: Expression, scope: Scope) => bigint | Abstract {
  type Result = bigint | Abstract;

  const apply = (node: Foldable, operands: Operands<Result>, scope: Scope) =>
    domain.apply?.(node, operands, scope) as Result;

  return function evaluate(node, scope): Result {
    switch (node.op) {
      case "constant":
        return node.value;
      case "read":
        return domain.read(node.source, scope);
      case "extend":
      case "unary": {
        const value = evaluate(node.value, scope);
        if (typeof value !== "bigint") return apply(node, [value], scope);
        return node.op === "extend"
          ? applyExtend(node, value)
          : applyUnary(node.operator, value);
      }
      case "binary": {
        const left = evaluate(node.left, scope);
        const right = evaluate(node.right, scope);
        return typeof left === "bigint" && typeof right === "bigint"
          ? applyBinary(node.operator, left, right)
          : apply(node, [left, right], scope);
      }
      case "select": {
        const condition = evaluate(node.condition, scope);
        const ifTrue = evaluate(node.ifTrue, scope);
        const ifFalse = evaluate(node.ifFalse, scope);
        if (typeof condition !== "bigint")
          return apply(node, [condition, ifTrue, ifFalse], scope);
        return condition === 0n ? ifFalse : ifTrue;
      }
      default:
        return domain.opaque(node, scope);
    }
  };
}
