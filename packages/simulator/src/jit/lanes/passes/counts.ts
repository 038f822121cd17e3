/** Instrumentation for `--stats` and `--profile`: counters in memory, which the host empties after each call. */
import { getOrInsert } from "@linx/diagnostics";
import { builders, type Expression, maxLanes } from "@linx/isa";
import type { BodyCounts } from "../../../state/body-counts.ts";
import { constantOf } from "../../ir/simplify.ts";
import { type Value, Variable } from "../../ir/values.ts";
import { Reducer } from "../build/reductions.ts";
import { area } from "../layout.ts";
import {
  type BodyStatement,
  readSlot,
  type Step,
  writeSlot,
} from "../statements.ts";
import type { Translation } from "../translation.ts";
import type { Segment } from "./fuse.ts";
import type { Pattern } from "./patterns.ts";

// biome-ignore format: a list
const { add, and, divU, eq, ltU, maxU, mul, ne, not, or, popcount, remU, select, shl, sub, zext } = builders;

/** Adds the value of a counter to what it counts. */
type Counter = (counts: BodyCounts, amount: number) => void;

/** Those of one translation, in the order of their slots. */
export interface Counters {
  readonly first: number;
  readonly all: Counter[];
}

/** Returns a function that makes a new counter, and appends what adds to it. */
function counting(
  { first, all }: Counters,
  statements: BodyStatement[],
  { values }: Translation,
): (amount: Expression, counter: Counter) => void {
  return (amount, counter) => {
    const at = area.counters / 8 + first + all.push(counter) - 1;
    const sum = add(readSlot(statements, at), amount);
    statements.push(writeSlot(at, values.of(sum)));
  };
}

export function countGroups(
  counters: Counters,
  translation: Translation,
): void {
  const { tail, count } = translation.groups;
  counting(
    counters,
    tail.statements,
    translation,
  )(count, (counts, groups) => {
    counts.groups += groups;
  });
}

/** Counts what some segments have done, at the end of the last. */
export function count(
  segments: readonly Segment[],
  counters: Counters,
  translation: Translation,
): void {
  const { body, epilogue } = segments.at(-1) as Segment;
  const updates: BodyStatement[] = [];
  const addCounter = counting(counters, updates, translation);

  const byMask = new Map<Value, Step[]>();
  for (const step of segments.flatMap(({ steps }) => steps))
    getOrInsert(byMask, step.lanes.mask, () => []).push(step);
  for (const together of byMask.values()) {
    const steps = together.map(({ step }) => step);
    const active = activeLanesOf(together[0] as Step, body, translation);
    addCounter(translation.groups.count, (counts, runs) =>
      counts.add(steps, runs, 0),
    );
    addCounter(active, (counts, lanes) => counts.add(steps, 0, lanes));
  }

  for (const pattern of segments.flatMap(({ accesses }) => [
    ...accesses.keys(),
  ])) {
    const { step, space, data } = pattern.access;
    const isLast = data.stored || step.accesses.length === 1;
    if (space === "global" && isLast)
      addCounter(requestsOf(pattern, body, translation), (counts, requests) =>
        counts.addRequests(step, requests),
      );
  }

  // They come first, since a safepoint in the epilogue may not come back.
  epilogue.unshift(...updates);
}

function activeLanesOf(
  { lanes }: Step,
  body: BodyStatement[],
  translation: Translation,
): Expression {
  const { everyLane, size, isCoalesced } = translation.groups;
  if (lanes.mask === everyLane) return size;
  return isCoalesced
    ? countLanes(lanes.predicate, body, translation)
    : popcount(lanes.mask);
}

/** How many active lanes start in another line of memory than the one before them in their group. */
function requestsOf(
  pattern: Pattern,
  body: BodyStatement[],
  translation: Translation,
): Expression {
  const { groups, runtime } = translation;
  const { lineBytes } = runtime;
  const { access, root, constant, index } = pattern;
  const { step, lanes } = access;
  if (!step.isPerLane) return groups.count;

  const isFull = lanes.mask === groups.everyLane;
  const stride = Number(
    index === groups.lane ? constantOf(pattern.stride) : undefined,
  );
  if (stride === 0) return isFull ? groups.count : ne(lanes.mask, 0);
  if (stride >= lineBytes) return isFull ? groups.size : popcount(lanes.mask);
  if (!isPowerOfTwo(stride) || !isPowerOfTwo(lineBytes))
    return compareLines(pattern, body, translation);

  const start = add(root, constant);
  if (!isFull)
    return linesOfMask(
      lanes.mask,
      divU(remU(start, lineBytes), stride),
      lineBytes / stride,
    );

  // The ends of groups and of lines are a power of two apart, so either all of the rarer coincide or none do.
  const changes = divU(
    add(remU(start, lineBytes), mul(sub(groups.size, 1), stride)),
    lineBytes,
  );
  const period = Math.min(lineBytes, stride * groups.variant.lanes);
  const coincide = ltU(remU(start, period), stride);
  return select(
    coincide,
    maxU(add(changes, 1), groups.count),
    add(changes, groups.count),
  );
}

function isPowerOfTwo(number: number): boolean {
  return Number.isInteger(Math.log2(number));
}

/** The lines with an active lane, if each has `length` lanes and the first lacks `phase` of them. */
function linesOfMask(
  mask: Value,
  phase: Expression,
  length: number,
): Expression {
  let everyLine = 0n;
  for (let lane = 0; lane < maxLanes; lane += length)
    everyLine |= 1n << BigInt(lane);
  const firstEnd = sub(length - 1, phase);
  const ends = or(
    select(ltU(firstEnd, maxLanes), shl(everyLine, firstEnd), 0),
    1n << 63n,
  );

  // An active lane carries into the last bit of its line.
  const carries = add(and(mask, not(ends)), not(ends));
  return popcount(and(or(carries, mask), ends));
}

/** Compares the line of each active lane with that of the active lane before it. */
function compareLines(
  { access: { address, lanes } }: Pattern,
  body: BodyStatement[],
  translation: Translation,
): Expression {
  const { groups, values, runtime } = translation;
  const { lineBytes } = runtime;
  const startsGroup = groups.isCoalesced
    ? eq(remU(groups.lane, groups.variant.lanes), 0)
    : 0;

  // Memory spans less than 4 GB, so a word tells its lines apart. An odd key stands for a line,
  // zero is skipped, and 2 keeps the last line of one group from reaching the next.
  const line = divU(
    isPowerOfTwo(lineBytes) ? zext(address) : address,
    lineBytes,
  );
  const key = zext(or(shl(line, 1), 1));
  const previous = new Variable(32, true);
  body.push({
    kind: "previous",
    hasGaps: lanes.mask !== groups.everyLane,
    inputs: [values.of(select(lanes.predicate, key, shl(startsGroup, 1)))],
    outputs: [previous],
    isRemovable: true,
  });

  const isNew = or(startsGroup, ne(key, previous));
  return countLanes(and(lanes.predicate, isNew), body, translation);
}

/** The number of lanes in which `predicate` is 1. */
function countLanes(
  predicate: Expression,
  body: BodyStatement[],
  { values }: Translation,
): Value {
  const sum = (a: Expression, b: Expression): Expression => zext(add(a, b));
  const reducer = new Reducer(values, body);
  return reducer.fold(sum, 0, values.of(predicate), values.of(1));
}
