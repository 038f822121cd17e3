/** A10.5: no path through a body writes an output twice. */

import type { Body, BodyStep } from "@linx/blocks";
import { outputName, violations } from "@linx/isa";
import type { Finding } from "../report/diagnostic.ts";
import { findBreaches, suspectedBreaches, type Watch } from "./paths.ts";

/** The number of the RO that a step writes, if it writes one. */
export function outputOf({ effects }: BodyStep): number | undefined {
  for (const effect of effects) {
    if ("to" in effect && effect.to.file === "output") return effect.to.index;
  }
  return undefined;
}

export function checkOutputsWrittenOnce(body: Body): Finding[] {
  return watchesOf(body)
    .flatMap((watch) => findBreaches(body, watch))
    .map(({ finding, feasibility }) => ({
      ...finding,
      isAdvice: feasibility === "doubtful",
    }));
}

/** The second writes that a simulator has to watch for, however unlikely they are. */
export function suspectedSecondWrites(body: Body): Finding[] {
  return watchesOf(body).flatMap((watch) => suspectedBreaches(body, watch));
}

/** The state of each is the address of the first write. */
function watchesOf({ steps }: Body): Watch<number | undefined>[] {
  const outputs = [...steps.values()]
    .map(outputOf)
    .filter((output) => output !== undefined);
  return [...new Set(outputs)].map((output) => ({
    start: undefined,
    keyOf: (first) => Number(first !== undefined),
    breachAt: (step, first) =>
      first !== undefined && outputOf(step) === output
        ? writtenTwice(output, first, step.instruction.address)
        : undefined,
    after: (step, first) =>
      outputOf(step) === output ? step.instruction.address : first,
  }));
}

function writtenTwice(output: number, first: number, second: number): Finding {
  return {
    ...violations.secondWrite(outputName(output)),
    marks:
      second === first
        ? [[first, "written here, in a loop"]]
        : [
            [second, "written again here"],
            [first, "first written here"],
          ],
    isOnPath: true,
  };
}
