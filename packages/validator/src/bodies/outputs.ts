/** A10.5: no path through a body writes an output twice. */

import type { Body, BodyStep, Finding } from "@linx/blocks";
import { outputName, violations } from "@linx/isa";
import { type Automaton, findViolations, possibleViolations } from "./paths.ts";

/** The number of the RO that a step writes, if it writes one. */
export function outputOf({ effects }: BodyStep): number | undefined {
  for (const effect of effects) {
    if ("to" in effect && effect.to.file === "output") return effect.to.index;
  }
  return undefined;
}

export function checkOutputsWrittenOnce(body: Body): Finding[] {
  return automataOf(body).flatMap((each) => findViolations(body, each));
}

/** The second writes that the simulator must look out for, feasible or not. */
export function possibleSecondWrites(body: Body): Finding[] {
  return automataOf(body).flatMap((each) => possibleViolations(body, each));
}

/** One for each output. Its state is the address of the first write, if there has been one. */
function automataOf({ steps }: Body): Automaton<number | undefined>[] {
  const outputs = [...steps.values()]
    .map(outputOf)
    .filter((output) => output !== undefined);
  return [...new Set(outputs)].map((output) => ({
    start: undefined,
    keyOf: (first) => Number(first !== undefined),
    check: (step, first) =>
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
