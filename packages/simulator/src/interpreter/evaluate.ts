/** The value of an expression, as a signed 64-bit integer. */
import { hex } from "@linx/diagnostics";
import {
  type Aligned,
  applyBinary,
  applyExtend,
  applyUnary,
  type Expression,
  type IntrinsicName,
  type Load,
  type Source,
} from "@linx/isa";
import type { FloatState } from "../state/system.ts";
import { Trap } from "../state/traps.ts";
import { convert, floatOperation } from "./floats.ts";

/** Where an expression's leaves get their values: a scalar block, or one lane of a group. */
export interface Scope {
  /** Absent in tile operations, which neither read nor set CSTATE. */
  readonly float?: FloatState;
  read(source: Source): bigint;
  load(access: Load, address: bigint): bigint;
  /** Evaluates `value` for another lane. */
  fromLane(lane: bigint, value: Expression): bigint;
  intrinsic(name: IntrinsicName, operands: bigint[]): bigint;
}

export function evaluate(node: Expression, scope: Scope): bigint {
  switch (node.op) {
    case "constant":
      return node.value;
    case "read":
      return scope.read(node.source);
    case "extend":
      return applyExtend(node, evaluate(node.value, scope));
    case "unary":
      return applyUnary(node.operator, evaluate(node.value, scope));
    case "binary": {
      const left = evaluate(node.left, scope);
      return applyBinary(node.operator, left, evaluate(node.right, scope));
    }
    case "select": {
      const condition = evaluate(node.condition, scope);
      const ifTrue = evaluate(node.ifTrue, scope);
      const ifFalse = evaluate(node.ifFalse, scope);
      return condition !== 0n ? ifTrue : ifFalse;
    }
    case "load":
      return scope.load(node, evaluate(node.address, scope));
    case "aligned":
      return requireAligned(node, evaluate(node.address, scope));
    case "float":
      return floatOperation(
        node,
        evaluateAll(node.operands, scope),
        scope.float,
      );
    case "convert":
      return convert(node, evaluate(node.value, scope), scope.float);
    case "fromLane":
      return scope.fromLane(evaluate(node.lane, scope), node.value);
    case "intrinsic":
      return scope.intrinsic(node.name, evaluateAll(node.operands, scope));
  }
}

function evaluateAll(nodes: readonly Expression[], scope: Scope): bigint[] {
  return nodes.map((node) => evaluate(node, scope));
}

export function requireAligned(
  { size, rule }: Aligned,
  address: bigint,
): bigint {
  if (address % BigInt(size) === 0n) return address;
  throw new Trap(
    rule,
    `the address ${hex(BigInt.asUintN(64, address))} is not a multiple of ${size}`,
  ).raising("storeMisaligned", address);
}
