/** How often each part of a body has run. Either engine fills it in, if the run is counted. */
import type { BodyStep } from "@linx/blocks";
import { getOrInsert } from "@linx/diagnostics";

/** Of instructions that always run together and under one mask, such as a basic block up to a write of P. */
export interface StepCounts {
  /** How often a group has run them all. An instruction that traps has not run. */
  runs: number;
  /** Summed over those runs. */
  activeLanes: number;
}

export class BodyCounts {
  /** Those that have started. One that is resumed does not start again. */
  groups = 0;
  /** A step may be in several keys. */
  readonly bySteps = new Map<readonly BodyStep[], StepCounts>();

  /**
   * Pass the same array for the same steps in every launch. They include a BSTOP, but not a header
   * that ends a group.
   */
  add(steps: readonly BodyStep[], runs: number, activeLanes: number): void {
    const counts = getOrInsert(this.bySteps, steps, never);
    counts.runs += runs;
    counts.activeLanes += activeLanes;
  }

  addAll({ groups, bySteps }: BodyCounts): void {
    this.groups += groups;
    for (const [steps, { runs, activeLanes }] of bySteps)
      this.add(steps, runs, activeLanes);
  }
}

function never(): StepCounts {
  return { runs: 0, activeLanes: 0 };
}
