/** From the operators of an expression to SIMD, for bodies and tile kernels alike. Each supplies its own leaves. */
import type { Expression } from "@linx/isa";
import { expansionOf } from "../expansions/expand.ts";
import { convertLanes, floatLanes } from "./floats.ts";
import { leaf, simd, type Vector } from "./graph.ts";
import {
  binaryLanes,
  extendLanes,
  fromLow,
  type Lanes,
  selectLanes,
  truthOf,
} from "./integers.ts";

/** Is given words that are not zero in the lanes whose result may be wrong, and must be computed another way. */
export type Guard = (failures: Vector) => void;

/**
 * The entry point for every operator in every number format. Undefined for a leaf, and where SIMD
 * lacks the operation or `lanesOf` an operand. Without a `guard`, it lacks those that need one.
 */
export function operationLanes(
  node: Expression,
  lanesOf: (operand: Expression) => Lanes | undefined,
  guard?: Guard,
): Lanes | undefined {
  const direct = directLanes(node, lanesOf);
  if (direct || (node.op !== "float" && node.op !== "convert")) return direct;

  const expansion = expansionOf(node);
  if (expansion?.needsExact) {
    const needsExact = guard && lanesOf(expansion.needsExact);
    if (!needsExact) return undefined;
    guard(truthOf(needsExact));
  }
  return expansion && lanesOf(expansion.value);
}

function directLanes(
  node: Expression,
  lanesOf: (operand: Expression) => Lanes | undefined,
): Lanes | undefined {
  const using = (
    operands: readonly Expression[],
    make: (...lanes: Lanes[]) => Lanes | undefined,
  ): Lanes | undefined => {
    const lanes = operands.map((operand) => lanesOf(operand));
    return lanes.every((each) => !!each) ? make(...lanes) : undefined;
  };

  switch (node.op) {
    case "extend":
      return using([node.value], (value) => extendLanes(value, node));
    case "binary":
      return using([node.left, node.right], (left, right) =>
        binaryLanes(node.operator, left, right),
      );
    case "select":
      return using([node.condition, node.ifTrue, node.ifFalse], (test, a, b) =>
        selectLanes(truthOf(test), a, b),
      );
    case "float":
      return using(node.operands, (...operands) => floatLanes(node, operands));
    case "convert":
      return using([node.value], (value) => convertLanes(node, value));
    default:
      return undefined;
  }
}

/** The i64 local `scalar`, which holds the value of `node`, in every lane. `hoist` may move a splat out of the loop. */
export function splatLanes(
  node: Expression,
  scalar: number,
  hoist = (splat: Vector): Vector => splat,
): Lanes {
  const low = hoist(leaf((code) => code.getLow(scalar).simd(simd.i32.splat)));
  const half = hoist(leaf((code) => code.get(scalar).simd(simd.i64.splat)));
  return {
    ...(node.op === "extend" && fromLow(low, node)),
    low,
    wide: [half, half],
    uniform: (code) => code.getLow(scalar),
  };
}
