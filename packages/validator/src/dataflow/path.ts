/**
 * Path feasibility: can any run take the branches by which a state reached its block?
 *
 * There is no constraint solver. A branch on an unknown value is followed both ways, each
 * an assumption. Two assumptions may contradict each other, so a path counts as feasible
 * only with at most one, about an input that no earlier branch has tested. The count starts
 * again where all paths join with the same tiles.
 *
 *         TMATMUL ...          certain: no assumption yet
 *         COND 1f, if a3 = 0   each way assumes something of a3
 *         ACCCVT ...           implied: every run that gets here came this way
 *     1:  ACCCVT ...           the two ways disagree on ACC, so they stay apart. The one
 *                              that has freed ACC assumed a3 != 0, so A9.6 is a warning.
 */
import type { Mark } from "@linx/blocks";
import { callerData, type Taint, untracked } from "./values.ts";

/**
 * - `certain`: every run that enters the function takes the path.
 * - `implied`: so does every run that reaches some block on it.
 * - `assumed`: it rests on one assumption, which nothing known rules out.
 * - `unproven`: it may be infeasible.
 */
export type Feasibility = "certain" | "implied" | "assumed" | "unproven";

/** One way out of a COND or CALL block. */
export interface Decision {
  readonly address: number;
  readonly way: "taken" | "not taken" | "called";
  /** What it does to the loop that its block is in, if there is one. */
  readonly loop: "repeats" | "stays in" | "leaves" | undefined;
}

interface Assumption {
  readonly decision: Decision;
  /** What `tested` would be without it. */
  readonly testedBefore: Taint;
}

export interface Path {
  readonly feasibility: Feasibility;
  /** The last few, for the message. */
  readonly decisions: readonly Decision[];
  /** The latest one, unless it made the path unproven. */
  readonly assumption: Assumption | undefined;
  /** How often it has assumed that a loop runs again. */
  readonly iterations: number;
  /** The inputs that its branches and asserts have tested. */
  readonly tested: Taint;
  /** The address of the last entrance or loop that it came through. */
  readonly region: number;
  /** Whether it carries one caller's values into a function. It then ends at its first assumption. */
  readonly isFromCaller: boolean;
}

const decisionsShown = 3;

export function pathFrom(address: number, feasibility: Feasibility): Path {
  return {
    feasibility,
    decisions: [],
    assumption: undefined,
    iterations: 0,
    tested: untracked,
    region: address,
    isFromCaller: false,
  };
}

/** A spread would give paths many hidden classes in V8, and make each use several times slower. */
function copyOf(path: Path): { -readonly [Key in keyof Path]: Path[Key] } {
  return {
    feasibility: path.feasibility,
    decisions: path.decisions,
    assumption: path.assumption,
    iterations: path.iterations,
    tested: path.tested,
    region: path.region,
    isFromCaller: path.isFromCaller,
  };
}

export function isInevitable({ feasibility }: Path): boolean {
  return feasibility === "certain" || feasibility === "implied";
}

/** A loop of unknown count is assumed to run longer than this only while its live tiles grow. */
export function hasRunLong({ iterations }: Path): boolean {
  return iterations > 2;
}

export function afterDecision(path: Path, decision: Decision): Path {
  const decisions = path.decisions.filter(
    ({ address }) => address !== decision.address,
  );
  // A message need not say that a loop has ended.
  if (decision.loop !== "leaves") decisions.push(decision);
  if (decisions.length > decisionsShown) decisions.shift();

  const next = copyOf(path);
  next.decisions = decisions;
  return next;
}

/** Marks inputs as tested for good: no later join undoes it. */
export function afterTest(path: Path, taint: Taint): Path {
  if (taint === 0) return path;

  const { assumption } = path;
  const next = copyOf(path);
  next.tested |= taint;
  next.assumption = assumption && {
    decision: assumption.decision,
    testedBefore: assumption.testedBefore | taint,
  };
  return next;
}

/**
 * Follows a branch on an unknown condition, which depends on the inputs in `taint`.
 * The assumption is plausible in three cases:
 *
 * - A loop runs again. Several of these in a row count as one assumption.
 * - Outside any loop, the branch tests inputs that nothing has tested.
 * - Inside a loop, it does so on the caller's data, as in `if (p[i] < 0)`. Any other
 *   condition there may be a flag such as `first`, which is true in one iteration only.
 */
export function afterAssumption(
  path: Path,
  decision: Decision,
  taint: Taint,
): Path {
  const { loop } = decision;
  const repeats = loop === "repeats";
  const isFree = !loop || (loop === "stays in" && (taint & callerData) !== 0);
  const isPlausible = repeats || (isFree && (taint & path.tested) === 0);
  const isFirst =
    isInevitable(path) ||
    (repeats && path.assumption?.decision.loop === "repeats");

  const decided = afterTest(afterDecision(path, decision), taint);
  if (!isPlausible || !isFirst) return asUnproven(decided);

  const next = copyOf(decided);
  next.feasibility = "assumed";
  next.assumption = { decision, testedBefore: path.tested };
  next.iterations += Number(repeats);
  return next;
}

export function asUnproven(path: Path): Path {
  if (path.feasibility === "unproven") return path;

  const next = copyOf(path);
  next.feasibility = "unproven";
  next.assumption = undefined;
  return next;
}

/** For a path that represents every way to its block. `tested` is what those have tested. */
export function asImplied(path: Path, tested = path.tested): Path {
  if (isInevitable(path) && tested === path.tested) return path;

  const next = copyOf(path);
  next.tested = tested;
  if (isInevitable(path)) return next;

  next.feasibility = "implied";
  next.decisions = [];
  next.iterations = 0;
  return next;
}

/** Undoes `asImplied` at a block that other paths reach too. */
export function asAssumed(path: Path): Path {
  if (path.feasibility !== "implied") return path;
  if (!path.assumption) return asUnproven(path);

  const next = copyOf(path);
  next.feasibility = "assumed";
  return next;
}

export function enteringLoop(path: Path, address: number): Path {
  const next = copyOf(path);
  next.region = address;
  return next;
}

export function enteringFunction(path: Path): Path {
  const next = copyOf(path);
  next.isFromCaller = true;
  return next;
}

/** Where just the two arms of one `if` join, its condition counts as untested again. */
export function testedAfterJoin(paths: readonly Path[]): Taint {
  const [a, b] = paths.map(({ assumption }) => assumption);
  const areBothArms =
    paths.length === 2 &&
    a &&
    b &&
    a.decision.address === b.decision.address &&
    a.decision.way !== b.decision.way;
  return areBothArms && !a.decision.loop
    ? a.testedBefore | b.testedBefore
    : paths.reduce((all, { tested }) => all | tested, 0);
}

export function joinPaths(a: Path, b: Path): Path {
  const isCovered =
    a.feasibility === "unproven" && (b.tested & ~a.tested) === 0;
  return isCovered ? a : afterTest(asUnproven(a), b.tested);
}

export function marksOf({ feasibility, assumption, decisions }: Path): Mark[] {
  const assumed = feasibility === "assumed" ? assumption?.decision : undefined;
  const marks = decisions
    .filter(({ address }) => address !== assumed?.address)
    .map((decision): Mark => [decision.address, describe(decision)]);
  return assumed
    ? [[assumed.address, `if ${describe(assumed)}`], ...marks]
    : marks;
}

function describe({ way, loop }: Decision): string {
  if (way === "called") return "called from here";
  const outcome = loop === "repeats" ? ", and the loop goes on" : "";
  return `this branch is ${way}${outcome}`;
}
