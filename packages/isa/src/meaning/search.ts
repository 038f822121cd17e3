/** Questions that can be put to a meaning without running it. */

import { type Destination, ggpr, type Source } from "../registers/registers.ts";
import type { Effect, Expression } from "./meaning.ts";

type Node = Effect | Expression;

function childrenOf(node: Node): readonly Expression[] {
  switch (node.op) {
    case "constant":
    case "read":
    case "refuse":
      return [];
    case "extend":
    case "unary":
    case "convert":
    case "write":
    case "reduce":
    case "setCondition":
    case "setTarget":
    case "perform":
      return [node.value];
    case "binary":
      return [node.left, node.right];
    case "fromLane":
      return [node.lane, node.value];
    case "select":
      return [node.condition, node.ifTrue, node.ifFalse];
    case "load":
    case "aligned":
      return [node.address];
    case "store":
      return [node.address, node.value];
    case "branch":
      return [node.condition, node.target];
    case "float":
    case "intrinsic":
      return node.operands;
  }
}

/** Every effect and expression of a meaning, each once. */
export function nodesOf(roots: readonly Node[]): Node[] {
  // A meaning has few nodes, so searching a list is quicker than building a set.
  const nodes = roots.slice();
  for (const node of nodes) {
    for (const child of childrenOf(node)) {
      if (!nodes.includes(child)) nodes.push(child);
    }
  }
  return nodes;
}

export function sourcesOf(roots: readonly Node[]): Source[] {
  return nodesOf(roots)
    .filter((node) => node.op === "read")
    .map(({ source }) => source);
}

export function destinationsOf(effects: readonly Effect[]): Destination[] {
  return effects.filter((effect) => "to" in effect).map(({ to }) => to);
}

export function writesSp(effect: Effect): boolean {
  if (effect.op !== "write") return false;
  return effect.to.file === "ggpr" && effect.to.index === ggpr.sp;
}

/** Whether an instruction of a body runs for each lane, or once for its group. */
export function isPerLane(
  effects: readonly Effect[],
  isFlat: boolean,
): boolean {
  return effects.some((effect) => {
    if (effect.op === "store")
      return sourcesOf([effect]).some((source) => variesByLane(source, isFlat));
    if (effect.op !== "write") return effect.op === "reduce";
    return effect.to.file === "vector" || effect.to.file === "maskBit";
  });
}

/** Only a flat group can span rows, and so differ in lc1 and lc2. */
export function variesByLane(
  source: Source | Destination,
  isFlat: boolean,
): boolean {
  if (source.file === "counter") return isFlat || source.dimension === 0;
  return source.file === "vector" || source.file === "laneNumber";
}
