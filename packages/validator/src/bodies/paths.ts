/**
 * Finds a path through a body that breaks a rule, by typestate analysis in two passes.
 *
 * A rule is a finite automaton that reads the steps of a path. The first pass is a breadth-first
 * search over pairs of a step and a state, and takes every branch both ways. It clears most bodies.
 * What it does find may lie on an infeasible path, so the second pass searches again with symbolic
 * execution (conditions.ts). That visits each pair a bounded number of times, to stay linear.
 *
 *         b.eq ri0, zero, 1f
 *         v.rdadd ..., ->ro0
 *     1:  b.ne ri0, zero, 2f
 *         v.rdadd ..., ->ro0    the first pass finds a second write of ro0 here
 *     2:  BSTOP
 *
 * The second pass knows that ri0 is not zero after the first write, so nothing is reported.
 */
import {
  type Body,
  type BodyStep,
  endOf,
  type Finding,
  hasComputedJump,
  type Mark,
} from "@linx/blocks";
import { getOrInsert } from "@linx/diagnostics";
import {
  assuming,
  initialState,
  type SymbolicState,
  stateAfter,
} from "./conditions.ts";

/** How many states are followed to any one step. */
const mostStates = 1024;

export interface Automaton<State> {
  readonly start: State;
  /** The same for equivalent states. */
  readonly keyOf: (state: State) => number | string;
  readonly check: (step: BodyStep, state: State) => Finding | undefined;
  readonly after: (step: BodyStep, state: State) => State;
  /** Whether a finding is only advice on a path that just some inputs take. It always is on an unproven one. */
  readonly mayWaitForRun?: (finding: Finding) => boolean;
}

/** A conditional branch that a path has passed. */
interface Decision {
  readonly address: number;
  readonly isTaken: boolean;
  readonly earlier?: Decision;
}

interface Path {
  readonly address: number;
  readonly decision?: Decision;
  /** Absent in the first pass. */
  readonly conditions?: SymbolicState;
}

/** How often the second pass may meet a step in one state: less often in a long body. */
const visitsWithConditions = ({ steps }: Body): number =>
  Math.max(4, Math.min(64, Math.floor(16384 / steps.size)));

const decisionsShown = 4;

/** What the first pass finds, whether or not the paths are feasible. */
export function possibleViolations<State>(
  body: Body,
  automaton: Automaton<State>,
): Finding[] {
  const { found } = search(body, automaton);
  return [...found.values()].map(({ finding }) => finding);
}

/** A finding that holds on only some paths has marks that show one. */
export function findViolations<State>(
  body: Body,
  automaton: Automaton<State>,
): Finding[] {
  const { found: candidates, passed } = search(body, automaton);
  if (candidates.size === 0) return [];

  const { found, hasGivenUp } = search(body, automaton, initialState());
  const sometimesRight = new Set(passed);
  const knowsAllPaths = !hasComputedJump(body);
  return [...candidates].flatMap(([address, candidate]): Finding | [] => {
    const isAlwaysWrong = knowsAllPaths && !sometimesRight.has(address);
    const violation =
      found.get(address) ??
      (isAlwaysWrong && hasGivenUp ? candidate : undefined);
    if (!violation) return [];

    const { finding, path } = violation;
    if (isAlwaysWrong) return { ...finding, isAdvice: false };

    const feasibility = path.conditions?.feasibility ?? "unproven";
    const isAdvice =
      feasibility === "unproven" ||
      (feasibility === "feasible" &&
        Boolean(automaton.mayWaitForRun?.(finding)));
    return {
      ...finding,
      marks: [...finding.marks, ...marksOf(path)],
      isAdvice,
    };
  });
}

function search<State>(
  body: Body,
  automaton: Automaton<State>,
  conditions?: SymbolicState,
) {
  // By the address of the culprit, with the shortest path to it.
  const found = new Map<number, { finding: Finding; path: Path }>();
  // The steps that some path passes with no violation.
  const passed: number[] = [];
  // By step and then by state. Where there is one path, nothing need be counted.
  const visits = new Map<number, Map<number | string, number>>();
  const hasBranches = [...body.steps.values()].some(
    ({ target }) => target !== undefined,
  );
  const limit = conditions ? visitsWithConditions(body) : 1;
  let hasGivenUp = false;

  const start: Path = { address: body.address, conditions };
  const worklist = [{ path: start, state: automaton.start }];
  for (const { path, state } of worklist) {
    const { address } = path;
    const step = body.steps.get(address);
    if (!step) continue;
    if (hasBranches) {
      const counts = getOrInsert(visits, address, () => new Map());
      const key = automaton.keyOf(state);
      const count = counts.get(key) ?? 0;
      const isSpent = count === limit || counts.size === mostStates;
      hasGivenUp ||= isSpent;
      if (isSpent) continue;
      counts.set(key, count + 1);
    }

    const finding = automaton.check(step, state);
    if (finding) {
      if (!found.has(address)) found.set(address, { finding, path });
      continue;
    }
    passed.push(address);
    const after = automaton.after(step, state);
    for (const next of successorsOf(step, path))
      worklist.push({ path: next, state: after });
  }
  return { found, passed, hasGivenUp };
}

/** A path ends at a computed jump, whose target is unknown. */
function successorsOf(step: BodyStep, { decision, conditions }: Path): Path[] {
  const { effects, instruction, successors, target } = step;
  const branch = effects.find((effect) => effect.op === "branch");
  if (branch && target === undefined) return [];
  if (!branch || target === undefined || successors.length === 1) {
    const after = conditions && stateAfter(conditions, step);
    return successors.map((address) => ({
      address,
      decision,
      conditions: after,
    }));
  }

  return [false, true].flatMap((isTaken) => {
    const after = conditions && assuming(conditions, branch.condition, isTaken);
    if (conditions && !after) return [];
    return {
      address: isTaken ? target : endOf(instruction),
      decision: { address: instruction.address, isTaken, earlier: decision },
      conditions: after,
    };
  });
}

/** The last few branches of a path, each as it went the last time. */
function marksOf({ decision }: Path): Mark[] {
  const marks = new Map<number, Mark>();
  for (let at = decision; at && marks.size < decisionsShown; at = at.earlier) {
    const message = `when this branch is ${at.isTaken ? "taken" : "not taken"}`;
    if (!marks.has(at.address)) marks.set(at.address, [at.address, message]);
  }
  return [...marks.values()].reverse();
}
