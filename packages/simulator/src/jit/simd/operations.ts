/** From the operators of an expression to SIMD, for bodies, tile kernels and scalar code alike. Each supplies its own leaves. */
import type { BinaryOperator, Expression, Select } from "@linx/isa";
import { op } from "../wasm.ts";
import { floatLanes, type Guard } from "./arithmetic.ts";
import { convertLanes } from "./conversions.ts";
import { divisionLanes } from "./division.ts";
import { decode } from "./encodings.ts";
import { Floats } from "./floats.ts";
import { both, laneByLane, leaf, simd, type Vector, widened } from "./graph.ts";
import {
  bitwiseLanes,
  compareLanes,
  extendLanes,
  extremeLanes,
  fromLow,
  fromTruth,
  fromWide,
  type Lanes,
  ringLanes,
  selectLanes,
  shiftLanes,
  truthOf,
  within,
} from "./integers.ts";

export type { Guard };

/**
 * The entry point for every operator in every number format. Undefined for a leaf, and where SIMD
 * lacks the operation or `lanesOf` an operand. `log` needs a `guard`, and so does `exp` in FP64.
 */
export function operationLanes(
  node: Expression,
  lanesOf: (operand: Expression) => Lanes | undefined,
  guard?: Guard,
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
    case "unary":
      return using([node.value], ({ wide }) => {
        const counts = both((half) =>
          laneByLane(op[node.operator], wide[half]),
        );
        return within(fromWide(counts), [0n, 64n]);
      });
    case "binary":
      return using([node.left, node.right], (left, right) =>
        binaryLanes(node.operator, left, right),
      );
    case "select":
      return using(
        [node.condition, node.ifTrue, node.ifFalse],
        (test, a, b) => {
          if (test.constant !== undefined) return test.constant ? a : b;
          return asExtreme(node, a, b) ?? chosenLanes(truthOf(test), a, b);
        },
      );
    case "float":
      return using(node.operands, (...operands) =>
        floatLanes(node, operands, guard),
      );
    case "convert":
      return using([node.value], (value) => convertLanes(node, value));
    default:
      return undefined;
  }
}

function binaryLanes(
  operator: BinaryOperator,
  left: Lanes,
  right: Lanes,
): Lanes {
  switch (operator) {
    case "add":
    case "sub":
    case "mul":
      return ringLanes(operator, left, right);
    case "and":
    case "or":
    case "xor":
      return bitwiseLanes(operator, left, right);
    case "shl":
    case "shrS":
    case "shrU":
    case "rotateRight":
      return shiftLanes(operator, left, right);
    case "divS":
    case "divU":
    case "remS":
    case "remU":
      return divisionLanes(operator, left, right);
    default:
      return fromTruth(compareLanes(operator, left, right));
  }
}

/** Meanings write a minimum or a maximum as a choice between the operands of its comparison. */
function asExtreme(node: Select, a: Lanes, b: Lanes): Lanes | undefined {
  const { condition, ifTrue, ifFalse } = node;
  if (condition.op !== "binary") return undefined;

  const { operator, left, right } = condition;
  if (operator !== "ltS" && operator !== "ltU") return undefined;
  if (isSame(ifTrue, left) && isSame(ifFalse, right))
    return extremeLanes("min", operator, a, b);
  return isSame(ifTrue, right) && isSame(ifFalse, left)
    ? extremeLanes("max", operator, a, b)
    : undefined;
}

function isSame(a: Expression, b: Expression): boolean {
  return a.op === "constant" && b.op === "constant"
    ? a.value === b.value
    : a === b;
}

/** A choice that also chooses between the numbers of floats, so that a chain of operations need not encode them. */
function chosenLanes(truth: Vector, a: Lanes, b: Lanes): Lanes {
  const lanes = selectLanes(truth, a, b);
  const type = (a.float ?? b.float)?.type;
  if (!type) return lanes;

  const mask =
    type === "fp64"
      ? new Floats(type, widened(truth, true))
      : new Floats("fp32", [truth]);
  const numbers = mask.select(decode(type, a), decode(type, b));
  return { ...lanes, float: { type, numbers } };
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
