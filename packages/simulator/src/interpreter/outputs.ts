/**
 * RO0 to RO3. Reductions fold into them by ascending group, whatever the
 * schedule, so that a floating-point sum does not depend on it.
 */
import { expression, type Reduce } from "@linx/isa";
import type { Launch } from "../state/launch.ts";
import type { FloatState } from "../state/system.ts";
import { evaluate, type Scope } from "./evaluate.ts";

export type Combine = Reduce["combine"];

export function fold(
  combine: Combine,
  start: bigint,
  values: readonly bigint[],
  float: FloatState,
): bigint {
  // A combination of two constants has no other leaves.
  const scope = { float } as Scope;
  return values.reduce(
    (sum, value) =>
      evaluate(combine(expression(sum), expression(value)), scope),
    start,
  );
}

/** There may be millions, so it holds nothing of its group, and only the place of its values. */
interface Postponed {
  readonly group: number;
  readonly index: number;
  readonly combine: Combine;
  readonly start: number;
  readonly end: number;
}

export class Outputs {
  readonly #launch: Launch;
  readonly #float: FloatState;
  readonly #postponed: Postponed[] = [];
  readonly #values: bigint[] = [];

  constructor(launch: Launch, float: FloatState) {
    this.#launch = launch;
    this.#float = float;
  }

  fold(
    group: number,
    index: number,
    combine: Combine,
    values: readonly bigint[],
  ): void {
    if (this.#launch.schedule === "forward") {
      this.#apply(index, combine, values);
      return;
    }
    const start = this.#values.length;
    const end = this.#values.push(...values);
    this.#postponed.push({ group, index, combine, start, end });
  }

  finish(): void {
    this.#postponed.sort((a, b) => a.group - b.group);
    for (const { index, combine, start, end } of this.#postponed)
      this.#apply(index, combine, this.#values.slice(start, end));
  }

  #apply(index: number, combine: Combine, values: readonly bigint[]): void {
    const { outputs } = this.#launch;
    const start = outputs[index] as bigint;
    outputs[index] = fold(combine, start, values, this.#float);
  }
}
