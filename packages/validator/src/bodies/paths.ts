/**
 * Searching the paths of a body for one that breaks a rule.
 *
 * A watch follows one thing that has few states, such as one queue. The first
 * search takes every branch both ways, and meets each step once in each state.
 * It clears most bodies, and finds the steps that are wrong however a group gets
 * to them. If a step is wrong on only some paths, those may be ones that no group
 * takes: two branches may ask one question, and a loop may have a fixed count.
 * So a second search follows the conditions too, and only what it reaches is
 * reported. It gives up on a step that it has met often, which keeps it linear.
 *
 *         b.eq ri0, zero, 1f    each way is a turn
 *         v.rdadd ..., ->ro0
 *     1:  b.ne ri0, zero, 2f
 *         v.rdadd ..., ->ro0    a suspect: the first search writes ro0 twice
 *     2:  BSTOP
 *
 * The second search knows that ri0 is not zero after the first write, and clears
 * the suspect. A path here is what flow/route.ts calls a route, and its feasibility
 * the standing. A body is short enough to keep the conditions themselves, where a
 * route keeps only what they depend on.
 */
import { type Body, type BodyStep, endOf, hasComputedJump } from "@linx/blocks";
import type { Finding, Mark } from "../report/diagnostic.ts";
import {
  assuming,
  type Conditions,
  conditionsAfter,
  conditionsAtStart,
  type Feasibility,
} from "./conditions.ts";

const mostStates = 4096;

export interface Watch<State> {
  readonly start: State;
  /** A number below `mostStates`, equal for states that no later step can tell apart. */
  readonly keyOf: (state: State) => number;
  readonly breachAt: (step: BodyStep, state: State) => Finding | undefined;
  readonly after: (step: BodyStep, state: State) => State;
}

/** A conditional branch that a path has passed. */
interface Turn {
  readonly address: number;
  readonly isTaken: boolean;
  readonly earlier?: Turn;
}

/** How a group comes to a step. */
interface Path {
  readonly address: number;
  readonly turn?: Turn;
  /** Absent in the first search. */
  readonly conditions?: Conditions;
}

interface Search {
  /** By the address of the culprit, with the shortest path to it. */
  readonly breaches: ReadonlyMap<number, { finding: Finding; path: Path }>;
  /** The steps that some path passes without a breach. */
  readonly passed: readonly number[];
  readonly hasGivenUp: boolean;
}

export interface Breach {
  /** Its marks show the path. */
  readonly finding: Finding;
  /** `forced` also where every path to the culprit breaks the rule. */
  readonly feasibility: Feasibility;
}

/** How often the second search may meet a step in one state: less often in a long body. */
const visitsWithConditions = ({ steps }: Body): number =>
  Math.max(4, Math.min(64, Math.floor(16384 / steps.size)));

const turnsShown = 4;

/** What the first search finds, whether or not any group could get there. */
export function suspectedBreaches<State>(
  body: Body,
  watch: Watch<State>,
): Finding[] {
  const { breaches } = search(body, watch);
  return [...breaches.values()].map(({ finding }) => finding);
}

export function findBreaches<State>(body: Body, watch: Watch<State>): Breach[] {
  const { breaches: suspects, passed } = search(body, watch);
  if (suspects.size === 0) return [];

  const { breaches, hasGivenUp } = search(body, watch, conditionsAtStart());
  const sound = new Set(passed);
  const knowsAllPaths = !hasComputedJump(body);
  return [...suspects].flatMap(([address, suspect]): Breach[] => {
    const isAlwaysWrong = knowsAllPaths && !sound.has(address);
    const breach =
      breaches.get(address) ??
      (isAlwaysWrong && hasGivenUp ? suspect : undefined);
    if (!breach) return [];

    const { finding, path } = breach;
    if (isAlwaysWrong) return [{ finding, feasibility: "forced" }];
    return [
      {
        finding: { ...finding, marks: [...finding.marks, ...marksOf(path)] },
        feasibility: path.conditions?.feasibility ?? "doubtful",
      },
    ];
  });
}

function search<State>(
  body: Body,
  watch: Watch<State>,
  conditions?: Conditions,
): Search {
  const breaches = new Map<number, { finding: Finding; path: Path }>();
  const passed: number[] = [];
  const visits = new Map<number, number>();
  const limit = conditions ? visitsWithConditions(body) : 1;
  let hasGivenUp = false;

  const start: Path = { address: body.address, turn: undefined, conditions };
  const pending = [{ path: start, state: watch.start }];
  for (const { path, state } of pending) {
    const { address } = path;
    const step = body.steps.get(address);
    const key = (address - body.address) * mostStates + watch.keyOf(state);
    const count = visits.get(key) ?? 0;
    hasGivenUp ||= count === limit;
    if (!step || count === limit) continue;
    visits.set(key, count + 1);

    const finding = watch.breachAt(step, state);
    if (finding) {
      if (!breaches.has(address)) breaches.set(address, { finding, path });
      continue;
    }
    passed.push(address);
    const after = watch.after(step, state);
    for (const next of onward(step, path))
      pending.push({ path: next, state: after });
  }
  return { breaches, passed, hasGivenUp };
}

/** A path is lost at a computed jump. */
function onward(step: BodyStep, { turn, conditions }: Path): Path[] {
  const { effects, instruction, successors, target } = step;
  const branch = effects.find((effect) => effect.op === "branch");
  if (branch && target === undefined) return [];
  if (!branch || target === undefined || successors.length === 1) {
    const after = conditions && conditionsAfter(conditions, step);
    return successors.map((address) => ({ address, turn, conditions: after }));
  }

  return [false, true].flatMap((isTaken) => {
    const after = conditions && assuming(conditions, branch.condition, isTaken);
    if (conditions && !after) return [];
    return {
      address: isTaken ? target : endOf(instruction),
      turn: { address: instruction.address, isTaken, earlier: turn },
      conditions: after,
    };
  });
}

/** The last few branches of a path, each as it went the last time. */
function marksOf({ turn }: Path): Mark[] {
  const marks = new Map<number, Mark>();
  for (let at = turn; at && marks.size < turnsShown; at = at.earlier) {
    const message = `when this branch is ${at.isTaken ? "taken" : "not taken"}`;
    if (!marks.has(at.address)) marks.set(at.address, [at.address, message]);
  }
  return [...marks.values()].reverse();
}
