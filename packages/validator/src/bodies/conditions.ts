/**
 * Symbolic execution of a body's scalars along one path, to tell which branches are feasible.
 *
 * After `b.ltu ri0, 4` is taken, the path condition holds `ri0 < 4`. A later `b.eq ri0, 9` then
 * cannot be taken. A branch on `ri0 + 1` may go either way, but makes the path unproven, since
 * predicates on different terms are not compared.
 */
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
  isSatisfiable,
  negated,
  type Predicate,
  type Symbolic,
  type SymbolicTerm,
  Terms,
} from "./terms.ts";

/**
 * - `certain`: every group takes the path.
 * - `feasible`: some inputs do, since its branches test independent values.
 * - `unproven`: it may be infeasible.
 */
type Feasibility = "certain" | "feasible" | "unproven";

export interface SymbolicState {
  readonly terms: Terms;
  readonly t: readonly Symbolic[];
  readonly u: readonly Symbolic[];
  readonly mask: Symbolic;
  /** What the branches so far have established, latest first. */
  readonly pathCondition: readonly Predicate[];
  readonly feasibility: Feasibility;
}

/** Older ones are forgotten, so that a step takes the same time on a path of any length. */
const mostPredicates = 32;

export function initialState(): SymbolicState {
  const terms = new Terms();
  const mask = terms.root("p");
  const hasLanes = {
    subject: mask,
    accepts: (value: bigint) => value !== 0n,
    boundary: 0n,
    expected: true,
  };
  const pathCondition = [hasLanes];
  return { terms, t: [], u: [], mask, pathCondition, feasibility: "certain" };
}

/** After a step that is no branch. */
export function stateAfter(
  before: SymbolicState,
  { effects }: BodyStep,
): SymbolicState {
  const after = { ...before };
  for (const effect of effects) {
    if (!("to" in effect)) continue;

    const { to } = effect;
    if (to.file === "mask" || to.file === "maskBit")
      after.mask = resultOf(effect, before);
    if (to.file !== "queue") continue;

    const older = after[to.queue].slice(0, queueDepth - 1);
    after[to.queue] = [resultOf(effect, before), ...older];
  }
  return after;
}

/** The state after a branch has gone one way, or undefined if that way is infeasible. */
export function assuming(
  before: SymbolicState,
  condition: Expression,
  isTaken: boolean,
): SymbolicState | undefined {
  const { terms, pathCondition } = before;
  const operator = isTaken ? "ne" : "eq";
  const value = terms.binary(operator, evaluate(condition, before), 0n);
  if (typeof value === "bigint") return value === 1n ? before : undefined;
  const { predicate } = value;
  if (!predicate) return before;

  const { subject } = predicate;
  const related = pathCondition.filter((each) => each.subject === subject);
  if (!isSatisfiable([predicate, ...related])) return undefined;
  if (!isSatisfiable([negated(predicate), ...related])) return before;

  const isUnproven =
    before.feasibility === "unproven" ||
    pathCondition.length === mostPredicates ||
    pathCondition.some((each) => mayBeRelated(each.subject, subject));
  return {
    ...before,
    pathCondition: [predicate, ...pathCondition].slice(0, mostPredicates),
    feasibility: isUnproven ? "unproven" : "feasible",
  };
}

/** The initial `p != 0` says little of any later mask, so it does not count. */
function mayBeRelated(a: SymbolicTerm, b: SymbolicTerm): boolean {
  const shared = a.roots.filter((root) => b.roots.includes(root));
  return a !== b && shared.some((root) => root !== "p");
}

function resultOf(effect: Effect, state: SymbolicState): Symbolic {
  const { terms, mask } = state;
  if (effect.op !== "write") return terms.fresh();

  const value = evaluate(effect.value, state);
  return effect.to.file === "maskBit"
    ? terms.applied("lanes", [mask, value])
    : value;
}

const evaluate = evaluator<SymbolicTerm, SymbolicState>({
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
        // The outcome of a comparison is 0 or 1 at any width.
        return typeof first === "object" && first.predicate
          ? first
          : terms.applied(`extend ${node.bits} ${node.signed}`, operands);
    }
  },
});

function read(source: Source, state: SymbolicState): Symbolic {
  const { terms } = state;
  if (source.file === "mask") return state.mask;
  if (source.file === "vector") return terms.fresh();
  if (source.file !== "queue") return terms.root(sourceName(source));
  return state[source.queue][source.distance - 1] ?? terms.fresh();
}
