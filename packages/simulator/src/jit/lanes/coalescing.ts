/**
 * Group coalescing. An element-wise body, such as load, add, store, cannot tell where one group
 * ends and the next begins. So the groups of a row run as one long group: a row of 4096 is one
 * SIMD loop with one set of bounds checks, and not 64 of them. If a check fails, nothing has been
 * stored yet, and the next group runs by itself.
 */
import { type BodyStep, endsGroup } from "@linx/blocks";
import { nodesOf, variesByLane } from "@linx/isa";
import { op } from "../wasm.ts";
import { type BasicBlock, lengthOf } from "./basic-blocks.ts";
import type { BodyContext } from "./scalarize.ts";
import { vectorize } from "./vectorize.ts";
import { longestChain } from "./vectors.ts";

const coalescing = Symbol("coalescing");

/** In a short body, counting and addressing would take as long as the work, so its loop is unrolled. */
const shortBody = 16;
const unrolledChunks = 8;

/** Writes nothing unless the body is element-wise. */
export function tryCoalescing(
  context: BodyContext,
  blocks: readonly BasicBlock[],
): void {
  const [block, ...others] = blocks;
  if (!block || others.length > 0 || !isElementWise(block)) return;

  const { code, group, vectors, scalarizer } = context;
  const chunks = block.steps.length <= shortBody ? unrolledChunks : 1;
  const giveUp = (): void => void code.branch(coalescing);
  const translate = (step: BodyStep): boolean => {
    scalarizer.enterStep(step);
    if (step.isPerLane) return vectorize(context, step, { giveUp, chunks });
    scalarizer.once(step);
    return true;
  };

  const write = (keepLog?: () => void): void => {
    code.within(op.block, coalescing, () => {
      group.beginCoalesced(chunks, giveUp);
      vectors.enter(block.widths);
      if (!block.steps.slice(0, -1).every(translate)) return;

      group.endCoalesced(lengthOf(block));
      keepLog?.();
    });
  };

  if (scalarizer.log) scalarizer.log.revocably(write);
  else write();
}

/** Whether the block only computes registers, then stores once, and then ends the group. */
function isElementWise({ steps }: BasicBlock): boolean {
  const [stop, store, ...computing] = [...steps].reverse();
  return (
    steps.length <= longestChain &&
    stop !== undefined &&
    endsGroup(stop.instruction) &&
    store?.isPerLane === true &&
    store.effects.every((effect) => effect.op === "store") &&
    computing.every(writesRegistersOnly) &&
    !steps.some(seesItsGroup)
  );
}

function writesRegistersOnly({ effects }: BodyStep): boolean {
  return effects.every(
    (effect) =>
      effect.op === "write" && ["vector", "queue"].includes(effect.to.file),
  );
}

/**
 * Whether the result depends on the grouping. A scalar instruction runs once for each group, so it
 * sees lane 0 and the stores of earlier groups.
 */
function seesItsGroup({ effects, isPerLane }: BodyStep): boolean {
  return nodesOf(effects).some((node) => {
    if (node.op === "load") return !isPerLane;
    if (node.op !== "read") return false;

    const { source } = node;
    return (
      source.file === "mask" ||
      source.file === "laneNumber" ||
      (!isPerLane && variesByLane(source, false))
    );
  });
}
