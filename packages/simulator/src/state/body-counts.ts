/** How often each part of a body has run. Either engine fills it in, if the run is counted. */
import type { BodyStep } from "@linx/blocks";
import { getOrInsert } from "@linx/diagnostics";

/** Memory serves a request with one line. This is its size in the official cycle model. */
export const defaultLineBytes = 256;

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
   * Of each instruction that accesses memory. A lane makes a request unless its access starts in the
   * same line as that of the active lane before it in its group.
   */
  readonly requests = new Map<BodyStep, number>();

  /**
   * Pass the same array for the same steps in every launch. They include a BSTOP, but not a header
   * that ends a group.
   */
  add(steps: readonly BodyStep[], runs: number, activeLanes: number): void {
    const counts = getOrInsert(this.bySteps, steps, never);
    counts.runs += runs;
    counts.activeLanes += activeLanes;
  }

  addRequests(step: BodyStep, count: number): void {
    this.requests.set(step, (this.requests.get(step) ?? 0) + count);
  }

  clear(): void {
    this.groups = 0;
    this.bySteps.clear();
    this.requests.clear();
  }

  addAll({ groups, bySteps, requests }: BodyCounts): void {
    this.groups += groups;
    for (const [steps, { runs, activeLanes }] of bySteps)
      this.add(steps, runs, activeLanes);
    for (const [step, count] of requests) this.addRequests(step, count);
  }
}

function never(): StepCounts {
  return { runs: 0, activeLanes: 0 };
}
