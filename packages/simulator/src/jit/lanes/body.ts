/**
 * Decides whether a body can be translated.
 *
 * Translated code tracks neither the widths of vector registers nor their release. A backward
 * dataflow analysis finds the live registers, and the width at which each will be read. If a read
 * may find its register released, unwritten or of another width, the body is left to the
 * interpreter, which raises the trap.
 */
import type { Body, BodyStep } from "@linx/blocks";
import {
  type Convert,
  type Destination,
  destinationsOf,
  type Effect,
  type Expression,
  type Float,
  memoize,
  nodesOf,
  queueDepth,
  releasedOf,
  type Source,
} from "@linx/isa";
import { register } from "./layout.ts";

/** By the number of a queue's entry: the bits that will be read of it, or zero if it is dead. */
export type Demands = readonly number[];

export interface BodyShape {
  readonly entry: number;
  readonly hasLoop: boolean;
  /** Its floating-point operations, with those of its reductions. */
  readonly floats: readonly (Float | Convert)[];
  readonly accessesTiles: boolean;
  readonly steps: Body["steps"];
  /** Before each step, by its address. */
  readonly demands: ReadonlyMap<number, Demands>;
}

const maxSteps = 8192;

/** The register of the newest entry, if this is a queue. */
export function queueOf(place: Source | Destination): number | undefined {
  if (place.file === "queue") return register[place.queue];
  return place.file === "vector"
    ? register.vectors + place.hand * queueDepth
    : undefined;
}

export function entryOf(source: Source): number | undefined {
  return "distance" in source
    ? (queueOf(source) as number) + source.distance - 1
    : undefined;
}

export const shapeOf = memoize((body: Body): BodyShape | undefined => {
  const steps = [...body.steps.values()];
  const canTranslate = (step: BodyStep): boolean =>
    step.successors.every((address) => body.steps.has(address)) &&
    step.nodes.every((node) => canLower(node, step));
  if (!body.steps.has(body.address) || steps.length > maxSteps)
    return undefined;

  const demands = steps.every(canTranslate) && findDemands(body);
  if (!demands) return undefined;

  const hasLoop = steps.some(
    ({ target = Infinity, instruction }) => target <= instruction.address,
  );
  return {
    entry: body.address,
    hasLoop,
    floats: steps.flatMap(floatsOf),
    accessesTiles: steps.some(({ accesses }) =>
      accesses.some(({ space }) => space === "local"),
    ),
    steps: body.steps,
    demands,
  };
});

function floatsOf({ effects, nodes }: BodyStep): (Float | Convert)[] {
  const folds = effects.flatMap((effect) =>
    effect.op === "reduce" ? effect.combine(effect.initial, effect.value) : [],
  );
  return (folds.length > 0 ? nodesOf([...effects, ...folds]) : nodes).filter(
    (node) => node.op === "float" || node.op === "convert",
  );
}

function canLower(node: Effect | Expression, step: BodyStep): boolean {
  const { isPerLane, target, accesses } = step;
  switch (node.op) {
    case "read":
      return node.source.file !== "ggpr";
    case "write":
      return (
        isPerLane ? ["vector", "maskBit"] : ["queue", "mask", "none"]
      ).includes(node.to.file);
    case "reduce":
      return node.to.file === "queue" || node.to.file === "output";
    case "branch":
      return target !== undefined;
    case "load":
    case "store":
      // An atomic has two accesses, to one address.
      return accesses.every(({ address }) => address === node.address);
    case "intrinsic":
    case "perform":
    case "refuse":
    case "setCondition":
    case "setTarget":
      return false;
    default:
      return true;
  }
}

function findDemands(body: Body): Map<number, Demands> | undefined {
  const demands = new Map<number, Demands>();
  const backwards = [...body.steps].reverse();

  for (let hasChanged = true; hasChanged; ) {
    hasChanged = false;
    for (const [address, step] of backwards) {
      const after = step.successors.map((next) => demands.get(next) ?? []);
      const before = demandsBefore(step, after);
      if (!before) return undefined;
      const known = demands.get(address);
      hasChanged ||= before.some((bits, entry) => bits !== known?.[entry]);
      demands.set(address, before);
    }
  }

  const atEntry = demands.get(body.address)?.slice(0, register.t);
  return atEntry?.some((bits) => bits > 0) ? undefined : demands;
}

/** Undefined if a later read would trap. */
function demandsBefore(
  { sources, effects }: BodyStep,
  after: readonly Demands[],
): Demands | undefined {
  const demands = new Array<number>(register.mask).fill(0);
  let isSafe = true;
  const demand = (bits: number, entry: number): void => {
    isSafe &&= !bits || !demands[entry] || demands[entry] === bits;
    demands[entry] ||= bits;
  };

  for (const successor of after) successor.forEach(demand);
  for (const to of destinationsOf(effects).toReversed()) {
    const newest = queueOf(to);
    if (newest === undefined) continue;
    if (to.file === "vector") demand(to.bits, newest);
    demands.copyWithin(newest, newest + 1, newest + queueDepth);
    demands[newest + queueDepth - 1] = 0;
  }
  for (const { hand, distance } of releasedOf(sources))
    isSafe &&= !demands[register.vectors + hand * queueDepth + distance - 1];
  for (const source of sources) {
    const entry = entryOf(source);
    if (entry !== undefined) demand("bits" in source ? source.bits : 64, entry);
  }
  return isSafe ? demands : undefined;
}
