/**
 * Stride analysis: how a value changes from one lane to the next. `ri0` has the stride 0, `lc0`
 * has 1, and `ri0 + (lc0 << 2)` has 4, so a load of words from there is contiguous.
 */
import {
  type Expression,
  type Load,
  nodesOf,
  type Store,
  variesByLane,
} from "@linx/isa";
import type { GroupLocals } from "./group.ts";

/**
 * Whether all lanes have the same value. A load does not count as uniform, since only active lanes
 * may make it.
 */
export function isUniform(node: Expression, group: GroupLocals): boolean {
  return nodesOf([node]).every((part) =>
    part.op === "read"
      ? !variesByLane(part.source, group.isFlat)
      : !["load", "aligned", "fromLane"].includes(part.op),
  );
}

export function isContiguous(
  { address, size }: Load | Store,
  group: GroupLocals,
): boolean {
  return strideOf(address, group) === BigInt(size);
}

/** By how much a value rises from one lane to the next, if by the same each time. */
export function strideOf(
  node: Expression,
  group: GroupLocals,
): bigint | undefined {
  if (isUniform(node, group)) return 0n;
  if (node.op === "read") {
    const { file } = node.source;
    const counts =
      file === "laneNumber" || (file === "counter" && !group.isFlat);
    return counts ? 1n : undefined;
  }
  // A counter is an unsigned 16-bit value, so a wide enough extension leaves it unchanged.
  if (node.op === "extend") {
    const keepsCounter =
      node.value.op === "read" && node.bits >= (node.signed ? 32 : 16);
    return keepsCounter ? strideOf(node.value, group) : undefined;
  }
  if (node.op !== "binary") return undefined;

  const left = strideOf(node.left, group);
  const right = strideOf(node.right, group);
  if (left === undefined || right === undefined) return undefined;
  if (node.operator === "add") return left + right;
  return node.operator === "shl" && node.right.op === "constant"
    ? left << (node.right.value & 63n)
    : undefined;
}
