/**
 * RO0 to RO3. Reductions fold into them by ascending group, whatever the
 * schedule, so that a floating-point sum does not depend on it.
 */
import type { Launch } from "../launch.ts";

/** From an output's value to its next one. */
export type Fold = (old: bigint) => bigint;

export class Outputs {
  readonly #launch: Launch;
  readonly #postponed: {
    readonly group: number;
    readonly apply: () => void;
  }[] = [];

  constructor(launch: Launch) {
    this.#launch = launch;
  }

  fold(group: number, index: number, fold: Fold): void {
    const { outputs, schedule } = this.#launch;
    const apply = (): void => {
      outputs[index] = fold(outputs[index] as bigint);
    };
    if (schedule === "forward") apply();
    else this.#postponed.push({ group, apply });
  }

  finish(): void {
    for (const { apply } of this.#postponed.sort((a, b) => a.group - b.group))
      apply();
  }
}
