/** Whether a scalar block can be translated, and which registers it reads and writes. */
import {
  type Destination,
  destinationsOf,
  type Effect,
  type Expression,
  type Intrinsic,
  memoize,
  nodesOf,
  type ScalarQueue,
  type Source,
} from "@linx/isa";
import type { LoadedBlock } from "../../../state/program.ts";

/** A GGPR by its index, or a whole queue. */
export type Register = number | ScalarQueue;

export interface Usage {
  readonly isTranslatable: boolean;
  /** Once for each use. */
  readonly reads: readonly Register[];
  readonly writes: readonly Register[];
}

export const usageOf = memoize((block: LoadedBlock): Usage => {
  const { kind, illegal, descriptors, steps, bindings } = block;
  const nodes = steps.flatMap(({ effects }) => nodesOf(effects));
  return {
    isTranslatable:
      (kind.model === "scalar" || kind.model === "template") &&
      !illegal &&
      descriptors.every((descriptor) => descriptor.kind === "hint") &&
      nodes.every(canLower),
    reads: nodes
      .flatMap((node) => (node.op === "read" ? registerOf(node.source) : []))
      .concat(bindings.inputs, bindings.outputs),
    writes: steps
      .flatMap(({ effects }) => destinationsOf(effects))
      .flatMap(registerOf)
      .concat(bindings.outputs),
  };
});

/** Whether it is that of MCOPY or MSET. */
export function isBulk({ name }: Intrinsic): boolean {
  return name === "copyMemory" || name === "setMemory";
}

function registerOf(operand: Source | Destination): Register | [] {
  if (operand.file === "ggpr") return operand.index;
  return operand.file === "queue" ? operand.queue : [];
}

function canLower(node: Effect | Expression): boolean {
  switch (node.op) {
    case "read":
      return node.source.file === "ggpr" || node.source.file === "queue";
    case "write":
      return ["ggpr", "queue", "none"].includes(node.to.file);
    case "load":
    case "store":
      return node.space === "global";
    case "intrinsic":
      return isBulk(node);
    case "perform":
      return node.value.op === "intrinsic";
    case "fromLane":
    case "branch":
    case "reduce":
    case "refuse":
      return false;
    default:
      return true;
  }
}
