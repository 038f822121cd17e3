/**
 * The dependence test of a vectorising compiler: may two different iterations reach one byte, one
 * through each of two footprints? With `a = 4 × lc0 + 256 × lc1` for both, it asks whether
 * `4 × Δlc0 + 256 × Δlc1` can lie within 3 of zero, unless both differences are zero.
 */
import type { Footprint } from "./footprints.ts";
import type { Iterations } from "./iterations.ts";
import { Linear, type Variable } from "./linear.ts";
import { narrowed, widened } from "./narrowing.ts";
import {
  greatest,
  huge,
  least,
  type Premises,
  type Range,
} from "./premises.ts";

/** A multiple of `stride`, by a factor from `low` to `high`. */
interface Summand {
  readonly stride: number;
  low: number;
  high: number;
  /** Whether the factor is the difference of a counter between the two iterations. */
  readonly isDistance: boolean;
}

/** The search gives up after so many factors. */
const maxTrials = 1000;

type Bytes = Pick<Footprint, "address" | "size">;

/** Whether all of one lies below all of the other. */
export function areApart(a: Bytes, b: Bytes, premises: Premises): boolean {
  const precedes = (x: Bytes, y: Bytes): boolean =>
    premises.keepsWithin(
      y.address.lowest.plus(x.address.highest, -1n),
      BigInt(x.size),
      huge,
    );
  return precedes(a, b) || precedes(b, a);
}

/** `canRace` says whether iterations of different groups count. Both footprints must be known to lie in a range. */
export function mayConflict(
  a: Footprint,
  b: Footprint,
  canRace: boolean,
  iterations: Iterations,
  premises: Premises,
): boolean {
  // An access that a group makes once keeps its order with those of the group's lanes.
  const areLanes = a.isPerLane && b.isPerLane;
  if (!canRace && !areLanes) return false;

  if (areApart(a, b, premises)) return false;

  // How far each counter can differ between the two iterations.
  const { counters, launch } = iterations;
  const { lanes, spansRows } = launch.grid;
  const [lc0] = counters;
  const lastOf = ({ last }: Variable): bigint => premises.limit(last);
  const isInGroup = !canRace && !spansRows;
  const reachOf = (counter: Variable): bigint => {
    const [first, second] = [a, b].map(({ narrowings }) =>
      premises.rangeOf(narrowed(Linear.of(counter), narrowings)),
    ) as [Range, Range];
    return greatest(first[1] - second[0], second[1] - first[0]);
  };
  const reaches = new Map(
    counters.map((each) => [each, isInGroup ? 0n : reachOf(each)]),
  );
  let [x, y] = [widened(a.address), widened(b.address)];
  if (isInGroup) {
    reaches.set(lc0, least(iterations.lastLane, reachOf(lc0)));
  } else if (!areLanes && !spansRows) {
    const { group, lastLane } = iterations;
    const column = Linear.between(0n, lastLane).plus(group, BigInt(lanes));
    [x, y] = [x.replacing(lc0, column), y.replacing(lc0, column)];
    reaches.delete(lc0);
    reaches.set(group, reachOf(group));
  }

  // An index that is never the same twice stands for the counters by which it is loaded.
  for (const [index, coefficient] of x.variables) {
    const isShared = coefficient === y.coefficientOf(index);
    const replaced = (isShared && index.tellsApart?.()) || [];
    for (const counter of replaced) reaches.delete(counter);
    if (replaced.length > 0) reaches.set(index, lastOf(index));
  }

  const summands: Summand[] = [];
  // Set once two iterations can differ in a counter that no distance follows.
  let differ = false;
  for (const [counter, reach] of reaches) {
    const coefficient = x.coefficientOf(counter);
    const isShared = coefficient === y.coefficientOf(counter);
    differ ||= reach > 0n && (!isShared || coefficient === 0n);
    if (!isShared || coefficient === 0n) continue;

    [x, y] = [x.plus(counter, -coefficient), y.plus(counter, -coefficient)];
    const [stride, high] = [Math.abs(Number(coefficient)), Number(reach)];
    if (high > 0) summands.push({ stride, low: -high, high, isDistance: true });
  }
  for (const [variable, coefficient] of [
    ...x.variables,
    ...y.times(-1n).variables,
  ])
    addFree(summands, Number(coefficient), Number(lastOf(variable)));

  const gap = Number(premises.pin(y.origin.plus(x.origin, -1n)));
  const extent = summands.reduce(
    (sum, { stride, low, high }) => sum + stride * (high - low),
    0,
  );
  if (!Number.isSafeInteger(2 * (extent + Math.abs(gap)))) return true;

  summands.sort((first, second) => second.stride - first.stride);
  return mayReach(summands, gap - a.size + 1, gap + b.size - 1, differ);
}

/** Adds a variable that takes its values in each iteration by itself. */
function addFree(summands: Summand[], coefficient: number, last: number): void {
  if (last === 0) return;

  const stride = Math.abs(coefficient);
  let summand = summands.find(
    (each) => !each.isDistance && each.stride === stride,
  );
  if (!summand) {
    summand = { stride, low: 0, high: 0, isDistance: false };
    summands.push(summand);
  }
  if (coefficient < 0) summand.low -= last;
  else summand.high += last;
}

/**
 * Whether the sum can lie from `from` to `to`, in iterations that differ. The widest stride is chosen
 * first, which in an array of rows leaves one or two factors to try.
 */
function mayReach(
  summands: readonly Summand[],
  from: number,
  to: number,
  differ: boolean,
): boolean {
  let trials = 0;
  const search = (at: number, sum: number, differs: boolean): boolean => {
    const summand = summands[at];
    if (!summand) return differs && from <= sum && sum <= to;

    const { stride, low, high, isDistance } = summand;
    let [least, most] = [sum, sum];
    for (const later of summands.slice(at + 1)) {
      least += later.stride * later.low;
      most += later.stride * later.high;
    }
    const first = Math.max(low, Math.ceil((from - most) / stride));
    const last = Math.min(high, Math.floor((to - least) / stride));
    for (let factor = first; factor <= last; factor++) {
      const isApart = differs || (isDistance && factor !== 0);
      if (
        trials++ > maxTrials ||
        search(at + 1, sum + factor * stride, isApart)
      )
        return true;
    }
    return false;
  };
  return search(0, 0, differ);
}
