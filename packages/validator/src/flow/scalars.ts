/** What is known of the GGPRs and of the T and U queues. */
import {
  type Destination,
  ggpr,
  ggprNames,
  queueDepth,
  type ScalarQueue,
  type Source,
} from "@linx/isa";
import { joinAll } from "./join.ts";
import {
  fromMemory,
  hidden,
  joinValues,
  unknown,
  type Value,
} from "./values.ts";

/** Newest first. A queue is as long as the entries that may have been written. */
type Queues = Readonly<Record<ScalarQueue, readonly Value[]>>;

export interface Scalars extends Queues {
  readonly ggprs: readonly Value[];
  /** The origins of whatever is loaded. */
  readonly memory: number;
}

const fullQueue = Array<Value>(queueDepth).fill(undefined);

const ggprsFrom = (originOf: (index: number) => number): Value[] =>
  ggprNames.map((_, index) =>
    index === ggpr.zero ? 0n : unknown(originOf(index)),
  );

export const scalarsOfFunction: Scalars = {
  ggprs: ggprsFrom((index) => 1 << index),
  t: fullQueue,
  u: fullQueue,
  memory: fromMemory,
};

export const scalarsOfStart: Scalars = { ...scalarsOfFunction, t: [], u: [] };

/** No two calls give related values. */
export function unknownScalars(): Scalars {
  const ggprs = ggprsFrom(() => hidden);
  return { ggprs, t: fullQueue, u: fullQueue, memory: hidden };
}

export function readScalar(scalars: Scalars, source: Source): Value {
  if (source.file === "ggpr") return scalars.ggprs[source.index];
  if (source.file === "queue")
    return scalars[source.queue][source.distance - 1];
  return undefined;
}

export function writeScalar(
  scalars: Scalars,
  to: Destination,
  value: Value,
): Scalars {
  if (to.file === "ggpr" && to.index !== ggpr.zero)
    return { ...scalars, ggprs: scalars.ggprs.with(to.index, value) };
  if (to.file !== "queue") return scalars;

  const older = scalars[to.queue].slice(0, queueDepth - 1);
  return { ...scalars, [to.queue]: [value, ...older] };
}

/** The program may have left a constant in memory, where we do not follow it. */
export function afterStore(scalars: Scalars): Scalars {
  return scalars.memory === hidden ? scalars : { ...scalars, memory: hidden };
}

/** Takes all the entries of a queue for written. */
export function withFullQueue(scalars: Scalars, queue: ScalarQueue): Scalars {
  const entries = [...scalars[queue], ...fullQueue].slice(0, queueDepth);
  return { ...scalars, [queue]: entries };
}

/** Gives `a` itself if it covers `b`. */
export function joinScalars(a: Scalars, b: Scalars): Scalars {
  const ggprs = joinAll(a.ggprs, b.ggprs, joinValues);
  const t = joinAll(a.t, b.t, joinValues);
  const u = joinAll(a.u, b.u, joinValues);
  const memory = a.memory === b.memory ? a.memory : hidden;

  const isSame =
    ggprs === a.ggprs && t === a.t && u === a.u && memory === a.memory;
  return isSame ? a : { ggprs, t, u, memory };
}
