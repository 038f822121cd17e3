/**
 * What the translations of a body take for granted, and check as they run. When a check fails,
 * the body is translated again without the assumption behind it.
 */
import type { BodyStep } from "@linx/blocks";
import { getOrInsert } from "@linx/diagnostics";

/**
 * - `coalescing`: all the checks hold for a whole strip.
 * - `apart`: the access may share a loop with others, as no two lanes meet at a stored byte.
 * - `inBounds`: it would be in bounds even in inactive lanes.
 * - `range`: its checks hold for every value that the form of its index allows.
 * - `linear`: its address follows its linear form, with nothing wrapping round.
 * - `window`: if its address is a tile's plus an offset, it stays in that tile.
 */
export type Assumption =
  "coalescing" | "apart" | "inBounds" | "range" | "linear" | "window";

/** After so many failures an assumption is dropped for the whole body, which bounds the translations. */
const maxFailures = 3;

export class Assumptions {
  readonly #failures = new Map<Assumption, (readonly BodyStep[])[]>();
  readonly #dropped = new Set<Assumption>();

  /** After a failure the interpreter finishes the group. That may take long in a body with a loop, so less is assumed there. */
  allowForLoop(): void {
    this.#dropped.add("apart").add("inBounds").add("range");
  }

  holds(assumption: Assumption, step?: BodyStep): boolean {
    const failures = this.#failures.get(assumption) ?? [];
    return (
      !this.#dropped.has(assumption) &&
      !failures.some((steps) => !step || steps.includes(step))
    );
  }

  drop(assumption: Assumption, steps: readonly BodyStep[]): void {
    const failures = getOrInsert(this.#failures, assumption, () => []);
    if (failures.push(steps) >= maxFailures) this.#dropped.add(assumption);
  }
}
