/** The concrete domain of the evaluator: every value is a signed 64-bit integer. */
import { hex } from "@linx/diagnostics";
import {
  type Aligned,
  type Expression,
  evaluator,
  type IntrinsicName,
  type Load,
  type Opaque,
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

export const evaluate = evaluator<never, Scope>({
  read: (source, scope) => scope.read(source),
  opaque,
});

function opaque(node: Opaque, scope: Scope): bigint {
  switch (node.op) {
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
