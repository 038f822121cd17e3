/** Comparisons of linear forms, and what their results imply through `and`, `or` and further comparisons. */
import type { Comparison } from "@linx/isa";
import { Linear } from "./linear.ts";
import { huge, type Premises } from "./premises.ts";

export interface Test {
  readonly operator: Comparison;
  readonly left: Linear;
  readonly right: Linear;
}

/** The tests that hold where a result is 1, and where it is 0. */
interface Implied {
  readonly ifTrue: readonly Test[];
  readonly ifFalse: readonly Test[];
}

// biome-ignore format: a table
const opposites: Readonly<Record<Comparison, Comparison>> = {
  eq: "ne", ltS: "geS", ltU: "geU",
  ne: "eq", geS: "ltS", geU: "ltU",
};

export class Comparisons {
  readonly #premises: Premises;
  /** By the very form that was given as a result. */
  readonly #implied = new Map<Linear | undefined, Implied>();

  constructor(premises: Premises) {
    this.#premises = premises;
  }

  impliedBy(result: Linear | undefined, holds: boolean): readonly Test[] {
    return this.#implied.get(result)?.[holds ? "ifTrue" : "ifFalse"] ?? [];
  }

  compare(test: Test): Linear {
    const { operator, left, right } = test;
    const truth = this.#decide(test);
    if (truth !== undefined) return Linear.of(+truth);

    const inner = this.#implied.get(left);
    const isEquality = operator === "eq" || operator === "ne";
    if (!inner || !isEquality || right.terms.length > 0) {
      const opposite = { ...test, operator: opposites[operator] };
      return this.#result({ ifTrue: [test], ifFalse: [opposite] });
    }
    // The constant is 0 or 1, or the test would have been decided.
    return (operator === "ne") === (right.constant === 0n)
      ? left
      : this.#result({ ifTrue: inner.ifFalse, ifFalse: inner.ifTrue });
  }

  /** Undefined unless one side is the result of a comparison, and the other is one too or changes nothing. */
  combine(operator: "and" | "or", a: Linear, b: Linear): Linear | undefined {
    const [x, y] = [this.#implied.get(a), this.#implied.get(b)];
    if (x && y) {
      return this.#result({
        ifTrue: operator === "and" ? [...x.ifTrue, ...y.ifTrue] : [],
        ifFalse: operator === "or" ? [...x.ifFalse, ...y.ifFalse] : [],
      });
    }

    const [result, other] = x ? [a, b] : [b, a];
    const neutral = operator === "and" ? 1n : 0n;
    const isNeutral = other.terms.length === 0 && other.constant === neutral;
    return (x ?? y) && isNeutral ? result : undefined;
  }

  #result(implied: Implied): Linear {
    const result = Linear.between(0n, 1n);
    this.#implied.set(result, implied);
    return result;
  }

  #decide({ operator, left, right }: Test): boolean | undefined {
    const premises = this.#premises;
    const difference = right.plus(left, -1n);
    const lies = (low: bigint, high: bigint): boolean =>
      premises.keepsWithin(difference, low, high);
    if (operator === "eq" || operator === "ne") {
      if (lies(0n, 0n)) return operator === "eq";
      return lies(1n, huge) || lies(-huge, -1n) ? operator === "ne" : undefined;
    }

    const floor = operator.endsWith("U") ? 0n : -huge;
    if (![left, right].every((each) => premises.keepsWithin(each, floor, huge)))
      return undefined;
    if (lies(1n, huge)) return operator.startsWith("lt");
    return lies(-huge, 0n) ? operator.startsWith("ge") : undefined;
  }
}
