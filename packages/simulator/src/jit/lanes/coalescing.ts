/**
 * An element-wise body cannot tell where one group ends and the next begins. So
 * the groups of a row run as one long group, a stretch, with one set of bounds
 * checks. If a check fails, nothing has been stored yet, and a group runs in the
 * ordinary way.
 */
import { type BodyStep, endsGroup } from "@linx/blocks";
import { nodesOf, variesByLane } from "@linx/isa";
import { op } from "../wasm.ts";
import { lengthOf, type Run } from "./basic-blocks.ts";
import type { BodyContext } from "./scalarize.ts";
import { fuse } from "./vectorize.ts";
import { longestChain } from "./vectors.ts";

const stretch = Symbol("stretch");

/** In a short body, counting and addressing would take as long as the work, so its loop is unrolled. */
const shortBody = 16;
const unrolledChunks = 8;

/** Writes nothing unless the body is element-wise. */
export function tryStretch(context: BodyContext, runs: readonly Run[]): void {
  const [run, ...others] = runs;
  if (!run || others.length > 0 || !isElementWise(run)) return;

  const { code, group, vectors, byLane } = context;
  const chunks = run.steps.length <= shortBody ? unrolledChunks : 1;
  const giveUp = (): void => void code.branch(stretch);
  const translate = (step: BodyStep): boolean => {
    byLane.enterStep(step);
    if (step.isPerLane) return fuse(context, step, { giveUp, chunks });
    byLane.once(step);
    return true;
  };

  const write = (keepLog?: () => void): void => {
    code.within(op.block, stretch, () => {
      group.beginStretch(chunks, giveUp);
      vectors.enter(run.widths);
      if (!run.steps.slice(0, -1).every(translate)) return;

      group.endStretch(lengthOf(run));
      keepLog?.();
    });
  };

  if (byLane.log) byLane.log.tentatively(write);
  else write();
}

/** It computes registers, stores once, and stops. */
function isElementWise({ steps }: Run): boolean {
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

/** A scalar instruction runs once for each group: it sees lane 0, and the stores of earlier groups. */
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
