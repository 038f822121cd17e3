/**
 * The outputs RO0 to RO3 of a launch. Reductions fold into them by ascending group under any
 * schedule, so a floating-point sum is always the same. Under `reverse`, the values of groups 2,
 * 1, 0 are kept, and folded at the end as 0, 1, 2.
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
  // The combination of two constants reads nothing, so it needs no other part of a scope.
  const scope = { float } as Scope;
  return values.reduce(
    (sum, value) =>
      evaluate(combine(expression(sum), expression(value)), scope),
    start,
  );
}

/** A range of `#values`. There may be millions, so it must not keep the registers of its group alive. */
interface DeferredFold {
  readonly group: number;
  readonly index: number;
  readonly combine: Combine;
  readonly start: number;
  readonly end: number;
}

export class Outputs {
  readonly #launch: Launch;
  readonly #float: FloatState;
  readonly #deferred: DeferredFold[] = [];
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
    this.#deferred.push({ group, index, combine, start, end });
  }

  finish(): void {
    this.#deferred.sort((a, b) => a.group - b.group);
    for (const { index, combine, start, end } of this.#deferred)
      this.#apply(index, combine, this.#values.slice(start, end));
  }

  #apply(index: number, combine: Combine, values: readonly bigint[]): void {
    const { outputs } = this.#launch;
    const start = outputs[index] as bigint;
    outputs[index] = fold(combine, start, values, this.#float);
  }
}
