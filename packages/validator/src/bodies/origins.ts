/**
 * Automata that remember where each queue entry of a body came from, so that a rule can follow a
 * value from the instruction that makes it to those that use it, across queues.
 */
import type { BodyStep, Finding } from "@linx/blocks";
import {
  type Destination,
  type Effect,
  queueDepth,
  queueOf,
  type Reduce,
  type Source,
  type Write,
} from "@linx/isa";
import type { Automaton } from "./paths.ts";

/** Undefined unless the source is a queue entry of which something is known. */
export type Lookup<Origin> = (source: Source) => Origin | undefined;

export interface OriginRule<Origin> {
  /** Of the value that an effect of the instruction at `address` pushes. */
  readonly originOf: (
    effect: Write | Reduce,
    lookup: Lookup<Origin>,
    address: number,
  ) => Origin | undefined;
  /** The same for origins that the rule treats alike. */
  readonly keyOf: (origin: Origin) => string;
  readonly check: (
    step: BodyStep,
    lookup: Lookup<Origin>,
  ) => Finding | undefined;
}

interface Entry<Origin> {
  readonly origin: Origin | undefined;
  /** Of a vector register. */
  readonly bits: number | undefined;
}

/** By the queue's name, newest first. */
type Queues<Origin> = Readonly<
  Record<string, readonly Entry<Origin>[] | undefined>
>;

const widthOf = (register: Source | Destination): number | undefined =>
  register.file === "vector" ? register.bits : undefined;

function lookupIn<Origin>(queues: Queues<Origin>): Lookup<Origin> {
  return (source) => {
    if (!("distance" in source)) return undefined;
    const entry = queues[`${queueOf(source)}`]?.[source.distance - 1];
    // A read at another width is B16, and one error is enough.
    return entry?.bits === widthOf(source) ? entry?.origin : undefined;
  };
}

const isPush = (effect: Effect): effect is Write | Reduce => "to" in effect;

export function following<Origin>(
  rule: OriginRule<Origin>,
): Automaton<Queues<Origin>> {
  return {
    start: {},
    keyOf: (queues) =>
      Object.entries(queues)
        .map(
          ([name, entries = []]) =>
            `${name} ${entries.map(({ origin }) => origin && rule.keyOf(origin))}`,
        )
        .sort()
        .join(),
    check: (step, queues) => rule.check(step, lookupIn(queues)),
    after({ instruction: { address }, effects }, before) {
      let queues = before;
      for (const effect of effects.filter(isPush).reverse()) {
        const name = queueOf(effect.to);
        if (!name) continue;

        const origin = rule.originOf(effect, lookupIn(before), address);
        const older = queues[name]?.slice(0, queueDepth - 1) ?? [];
        queues = {
          ...queues,
          [name]: [{ origin, bits: widthOf(effect.to) }, ...older],
        };
      }
      return queues;
    },
  };
}
