/**
 * What a proof relies on. It asks its questions of the launch at hand, and each answer leaves a
 * condition on the parameters under which it is the same. So the proof also holds for every later
 * launch that meets all the conditions.
 */
import type { Condition, Sum } from "../../../execute/launch-guard.ts";
import { type Linear, magnitude, type Parameter, type Term } from "./linear.ts";

/** Both ends are included. */
export type Range = readonly [low: bigint, high: bigint];

/** Sums of numbers up to this size do not wrap round. */
export const huge = 2n ** 60n;

export const least = (a: bigint, b: bigint): bigint => (a < b ? a : b);
export const greatest = (a: bigint, b: bigint): bigint => (a < b ? b : a);

/** How far the value of a form may fall and rise. */
interface Slack {
  readonly form: Linear;
  down: bigint;
  up: bigint;
}

export class Premises {
  /** By the key of the form. */
  readonly #slacks = new Map<string, Slack>();

  get conditions(): Condition[] {
    return [...this.#slacks.values()].map(({ form, down, up }) => ({
      ...sumOf(form.plus(down - form.value)),
      limit: down + up,
    }));
  }

  /** Whether all the values of a form lie in a range. If so, that becomes a premise. */
  keepsWithin(form: Linear, low: bigint, high: bigint): boolean {
    const ends = form.isFixed ? [form] : [form.lowest, form.highest];
    const holds =
      !mayWrap(form) &&
      ends.every(({ value }) => low <= value && value <= high);
    if (holds) for (const end of ends) this.#require(end, low, high);
    return holds;
  }

  /** The values of a form. That it has no others becomes a premise. */
  rangeOf(form: Linear): Range | undefined {
    const [low, high] = [form.lowest.value, form.highest.value];
    const isSmall = -huge <= low && high <= huge;
    return isSmall && this.keepsWithin(form, low, high)
      ? [low, high]
      : undefined;
  }

  /** The value of a form that has no variable. That it stays so becomes a premise. */
  pin(form: Linear): bigint {
    const { value } = form;
    this.#require(form, value, value);
    return value;
  }

  /** The value of a form that has no variable and is not negative. That it gets no greater becomes a premise. */
  limit(form: Linear): bigint {
    const { value } = form;
    this.#require(form, 0n, value);
    return value;
  }

  #require(form: Linear, low: bigint, high: bigint): void {
    if (form.terms.length === 0) return;

    const { key, value } = form;
    const [down, up] = [value - low, high - value];
    const slack = this.#slacks.get(key) ?? { form, down, up };
    slack.down = least(slack.down, down);
    slack.up = least(slack.up, up);
    this.#slacks.set(key, slack);
  }
}

/** Of a form that has no variable. */
export function sumOf({ terms, constant }: Linear): Sum {
  return {
    terms: (terms as Term<Parameter>[]).map(([{ operand }, coefficient]) => ({
      operand,
      coefficient,
    })),
    constant,
  };
}

/** Whether its variables can take it so far that two ends in a range say nothing of what lies between. */
function mayWrap(form: Linear): boolean {
  let extent = 0n;
  for (const [{ most }, coefficient] of form.variables)
    extent += most * magnitude(coefficient);
  return extent > 2n * huge;
}
