/** What a group knows of its scalars on one path, and so which ways a branch can go. */
import type { BodyStep } from "@linx/blocks";
import {
  type Effect,
  type Expression,
  evaluator,
  queueDepth,
  type Source,
  sourceName,
} from "@linx/isa";
import {
  canAllPass,
  negated,
  type Term,
  Terms,
  type Test,
  type Value,
} from "./terms.ts";

/**
 * `forced`: every group takes this path. `open`: some inputs lead along it, for
 * its branches ask unrelated questions. `doubtful`: it may be that none do.
 */
export type Feasibility = "forced" | "open" | "doubtful";

export interface Conditions {
  readonly terms: Terms;
  readonly t: readonly Value[];
  readonly u: readonly Value[];
  readonly mask: Value;
  /** What the branches so far have shown, latest first. */
  readonly passed: readonly Test[];
  readonly feasibility: Feasibility;
}

/** Older tests are forgotten, so that a step takes the same time on a path of any length. */
const rememberedTests = 32;

export function conditionsAtStart(): Conditions {
  const terms = new Terms();
  const mask = terms.root("p");
  const hasLanes = {
    subject: mask,
    accepts: (value: bigint) => value !== 0n,
    edge: 0n,
    expected: true,
  };
  return {
    terms,
    t: [],
    u: [],
    mask,
    passed: [hasLanes],
    feasibility: "forced",
  };
}

/** After a step that is no branch. */
export function conditionsAfter(
  before: Conditions,
  { effects }: BodyStep,
): Conditions {
  const after = { ...before };
  for (const effect of effects) {
    if (!("to" in effect)) continue;

    const { to } = effect;
    if (to.file === "mask" || to.file === "maskBit")
      after.mask = resultOf(effect, before);
    if (to.file === "queue")
      after[to.queue] = [resultOf(effect, before), ...after[to.queue]].slice(
        0,
        queueDepth,
      );
  }
  return after;
}

/** After a branch on `condition` has gone one way. Undefined if it cannot. */
export function assuming(
  before: Conditions,
  condition: Expression,
  isTaken: boolean,
): Conditions | undefined {
  const { terms, passed } = before;
  const value = terms.binary(
    isTaken ? "ne" : "eq",
    evaluate(condition, before),
    0n,
  );
  if (typeof value === "bigint") return value === 1n ? before : undefined;
  const { test } = value;
  if (!test) return before;

  const ofSubject = passed.filter(({ subject }) => subject === test.subject);
  if (!canAllPass([test, ...ofSubject])) return undefined;
  if (!canAllPass([negated(test), ...ofSubject])) return before;

  const isDoubtful =
    before.feasibility === "doubtful" ||
    passed.length === rememberedTests ||
    passed.some((earlier) => mayBeRelated(earlier, test));
  return {
    ...before,
    passed: [test, ...passed].slice(0, rememberedTests),
    feasibility: isDoubtful ? "doubtful" : "open",
  };
}

/** That a group starts with some lane active says little of any later mask. */
function mayBeRelated({ subject: earlier }: Test, { subject }: Test): boolean {
  return (
    earlier !== subject &&
    earlier.roots.some((root) => root !== "p" && subject.roots.includes(root))
  );
}

function resultOf(effect: Effect, conditions: Conditions): Value {
  const { terms, mask } = conditions;
  if (effect.op !== "write") return terms.fresh();

  const value = evaluate(effect.value, conditions);
  return effect.to.file === "maskBit"
    ? terms.applied("lanes", [mask, value])
    : value;
}

const evaluate = evaluator<Term, Conditions>({
  read,
  opaque: (_, { terms }) => terms.fresh(),

  apply(node, operands, { terms }) {
    const [first, second = 0n] = operands;
    switch (node.op) {
      case "binary":
        return terms.binary(node.operator, first, second);
      case "unary":
        return terms.applied(node.operator, operands);
      case "select":
        return terms.applied("select", operands);
      case "extend":
        // The outcome of a test is 0 or 1 at any width.
        return typeof first === "object" && first.test
          ? first
          : terms.applied(`extend ${node.bits} ${node.signed}`, operands);
    }
  },
});

function read(source: Source, conditions: Conditions): Value {
  const { terms } = conditions;
  if (source.file === "mask") return conditions.mask;
  if (source.file === "vector") return terms.fresh();
  if (source.file !== "queue") return terms.root(sourceName(source));
  return conditions[source.queue][source.distance - 1] ?? terms.fresh();
}
