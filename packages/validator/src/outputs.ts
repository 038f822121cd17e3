/**
 * A10.5: no path through a body writes an output twice. From each write, the
 * paths onward are searched for a write to the same output, which in a loop may
 * be that very instruction.
 */
import type { Body, BodyStep } from "@linx/blocks";
import { destinationsOf } from "@linx/isa";
import type { Finding, Mark } from "./finding.ts";

/** The number of the RO that a step writes, if it writes one. */
export function outputOf({ effects }: BodyStep): number | undefined {
  return destinationsOf(effects).find((to) => to.file === "output")?.index;
}

export function checkOutputsWrittenOnce(body: Body): Finding[] {
  for (const first of body.steps.values()) {
    const output = outputOf(first);
    const second =
      output === undefined ? undefined : nextWrite(body, first, output);
    if (!second) continue;

    const marks: [Mark, ...Mark[]] =
      second === first
        ? [[first.instruction.address, "written here, in a loop"]]
        : [
            [second.instruction.address, "written again here"],
            [first.instruction.address, "first written here"],
          ];
    const help = "combine the values in a vector register, and reduce once";
    return [
      {
        code: "A10.5",
        message: `ro${output} may be written twice`,
        marks,
        help,
        isOnPath: true,
      },
    ];
  }
  return [];
}

function nextWrite(
  body: Body,
  from: BodyStep,
  output: number,
): BodyStep | undefined {
  const reached = new Set(from.successors);
  for (const address of reached) {
    const step = body.steps.get(address);
    if (step && outputOf(step) === output) return step;
    for (const successor of step?.successors ?? []) reached.add(successor);
  }
  return undefined;
}
