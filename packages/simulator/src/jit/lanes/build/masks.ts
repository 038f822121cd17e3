/**
 * P in its two forms. The register holds a uniform word, and lane statements need a predicate. A
 * mask that comes from a comparison keeps that comparison as its predicate, through any logic on
 * it, so the word is built only if something else reads it.
 */
import { builders, type Expression } from "@linx/isa";
import { constantOf } from "../../ir/simplify.ts";
import { type Value, Variable } from "../../ir/values.ts";
import type { ActiveLanes, Ballot } from "../statements.ts";
import type { Groups } from "./groups.ts";

const { and, select, shrU } = builders;

/** How far to look into the logic that computes a mask. */
const deepestLogic = 6;

export class Masks {
  readonly #groups: Groups;
  readonly #definitions: ReadonlyMap<Value, Value>;
  readonly #predicates = new Map<Value, Value>();

  constructor(groups: Groups, definitions: ReadonlyMap<Value, Value>) {
    const { values, everyLane } = groups;
    this.#groups = groups;
    this.#definitions = definitions;
    this.#predicates.set(everyLane, values.of(1));
    this.#predicates.set(values.of(-1), values.of(1));
    this.#predicates.set(values.of(0), values.of(0));
  }

  setPredicate(mask: Variable, predicate: Value): void {
    this.#predicates.set(mask, predicate);
  }

  /** A statement whose output is the predicate as a word. */
  ballot(predicate: Value): Ballot {
    const { values, exists } = this.#groups;
    const mask = new Variable();
    this.setPredicate(mask, predicate);
    const inputs = [values.of(and(predicate, exists))];
    return { kind: "ballot", inputs, outputs: [mask], isRemovable: true };
  }

  /** Each lane's bit of a mask. It is right only in the lanes that have an iteration. */
  predicateOf(mask: Value): Value {
    const { values, lane, isCoalesced, everyLane } = this.#groups;
    // A strip has more lanes than a word has bits, and a use of `everyLane` rules strips out.
    const word = isCoalesced ? and(mask, everyLane) : mask;
    return values.of(this.#known(mask, 0) ?? and(shrU(word, lane), 1));
  }

  activeLanes(mask: Value): ActiveLanes {
    const { values, exists, everyLane } = this.#groups;
    const predicate = this.predicateOf(mask);
    return {
      predicate: values.of(and(predicate, exists)),
      mask: constantOf(predicate) ? everyLane : values.of(and(mask, everyLane)),
    };
  }

  /** What a register holds after a write under a predicate. */
  masked(value: Value, predicate: Value): Value {
    return this.#groups.values.of(select(predicate, value, 0));
  }

  /** A register as the lanes of a predicate see it: without the zeros that `masked` has put elsewhere. */
  unmasked(value: Value, predicate: Value): Value {
    return value.op === "select" && this.#implies(predicate, value.condition, 0)
      ? value.ifTrue
      : value;
  }

  #known(mask: Value, depth: number): Expression | undefined {
    const known = this.#predicates.get(mask);
    if (known || mask.op !== "binary" || depth === deepestLogic) return known;

    const { operator } = mask;
    if (operator !== "and" && operator !== "or" && operator !== "xor")
      return undefined;
    const left = this.#known(mask.left, depth + 1);
    const right = left && this.#known(mask.right, depth + 1);
    return left && right && { ...mask, left, right };
  }

  #implies(predicate: Value, other: Value, depth: number): boolean {
    if (predicate === other) return true;
    const node = this.#definitions.get(predicate) ?? predicate;
    return (
      depth < deepestLogic &&
      node.op === "binary" &&
      node.operator === "and" &&
      [node.left, node.right].some((part) =>
        this.#implies(part, other, depth + 1),
      )
    );
  }
}

/** The word of `(word >> lane) & 1`. */
export function wordOfPredicate(node: Value, lane: Value): Value | undefined {
  if (node.op !== "binary" || node.operator !== "and") return undefined;
  const { left, right } = node;
  if (left.op !== "binary" || left.operator !== "shrU") return undefined;
  return constantOf(right) === 1n && left.right === lane
    ? left.left
    : undefined;
}
