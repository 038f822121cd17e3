/** Whether a scalar block can be translated, and which GGPRs it reads and writes. */
import {
  destinationsOf,
  type Effect,
  type Expression,
  memoize,
  nodesOf,
  sourcesOf,
} from "@linx/isa";
import type { LoadedBlock } from "../../state/program.ts";

/** With the size of a region, this bounds the time to compile one. */
const maxBlockLength = 500;

export interface Usage {
  readonly isTranslatable: boolean;
  /** GGPRs by their index, once for each use. */
  readonly reads: readonly number[];
  readonly writes: readonly number[];
}

export const usageOf = memoize(examine);

function examine(block: LoadedBlock): Usage {
  const { kind, illegal, descriptors, steps, length } = block;
  const effects = steps.flatMap((step) => step.effects);
  const nodes = nodesOf(effects);

  const reads = sourcesOf(effects)
    .filter((source) => source.file === "ggpr")
    .map(({ index }) => index);
  const writes = destinationsOf(effects)
    .filter((to) => to.file === "ggpr")
    .map(({ index }) => index);

  const isTranslatable =
    (kind.model === "scalar" || kind.model === "template") &&
    !illegal &&
    length <= maxBlockLength &&
    descriptors.every((descriptor) => descriptor.kind === "hint") &&
    nodes.every(canLower);
  return { isTranslatable, reads, writes };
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
    case "fromLane":
    case "intrinsic":
    case "perform":
    case "branch":
    case "reduce":
    case "refuse":
      return false;
    default:
      return true;
  }
}
