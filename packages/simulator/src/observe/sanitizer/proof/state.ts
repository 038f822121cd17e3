/** What is known of a group's registers at an instruction, for all groups at once. */
import { type Expression, queueOf, type Source } from "@linx/isa";
import type { Abstract } from "./arithmetic.ts";
import type { Narrowing } from "./narrowing.ts";

/** A value of P, known only by its identity and by the value that it has been narrowed from. */
export interface Mask {
  readonly parent?: Mask;
  /** What holds in its lanes. */
  readonly narrowings: readonly Narrowing[];
}

export const allLanes: Mask = { narrowings: [] };

/** Whether all the lanes of `inner` are known to be active in `outer`. */
export function includes(outer: Mask, inner: Mask): boolean {
  for (let mask: Mask | undefined = inner; mask; mask = mask.parent)
    if (mask === outer || outer === allLanes) return true;
  return false;
}

/**
 * An entry of a queue. It is computed only if an address or a branch needs it, since computing
 * leaves premises, and those about other values would only make the proof cover less.
 */
export interface Entry {
  /** The lanes that hold it. The others hold zero. */
  readonly mask: Mask;
  /** Until it is computed: how, and how many entries that may compute in turn. */
  source?: { node: Expression; scope: Scope; depth: number };
  value?: Abstract;
}

/** What is undefined is unknown. */
export interface State {
  /** By name, newest first. */
  readonly queues: ReadonlyMap<string, readonly (Entry | undefined)[]>;
  readonly mask: Mask | undefined;
  /** What the branches so far have established. */
  readonly narrowings: readonly Narrowing[];
}

/** Where an instruction's expressions are evaluated. */
export interface Scope extends State {
  readonly mask: Mask;
  readonly isPerLane: boolean;
}

export function narrowingsIn({
  narrowings,
  mask,
  isPerLane,
}: Scope): readonly Narrowing[] {
  return isPerLane && mask.narrowings.length > 0
    ? [...narrowings, ...mask.narrowings]
    : narrowings;
}

export function entryOf(source: Source, { queues }: State): Entry | undefined {
  return "distance" in source
    ? queues.get(queueOf(source) as string)?.[source.distance - 1]
    : undefined;
}

/** What holds in both. It is `a` itself if that says no more. */
export function join(a: State, b: State): State {
  const mask = a.mask === b.mask ? a.mask : undefined;
  const narrowings = a.narrowings.filter((each) => b.narrowings.includes(each));
  let isSame = mask === a.mask && narrowings.length === a.narrowings.length;
  const queues = new Map(a.queues);
  for (const [name, entries] of a.queues) {
    const others = b.queues.get(name) ?? [];
    const common = entries.map((each, at) =>
      each === others[at] ? each : undefined,
    );
    isSame &&= common.every((each, at) => each === entries[at]);
    queues.set(name, common);
  }
  return isSame ? a : { queues, mask, narrowings };
}
