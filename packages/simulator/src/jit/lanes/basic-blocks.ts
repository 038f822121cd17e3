/**
 * Decides whether a body can be translated, and cuts it into basic blocks.
 *
 * Translated code tracks neither the widths of vector registers nor their release. So a forward
 * dataflow analysis finds the widths that hold on every path: if one path leaves 32 bits in vt#1
 * and another 16, it is unreadable where they meet. A body in which a read may fail is left to the
 * interpreter, which raises the trap.
 */
import { type Body, type BodyStep, endOf, startsBlock } from "@linx/blocks";
import {
  type Effect,
  type Expression,
  nodesOf,
  queueDepth,
  releasedOf,
  vectorHands,
} from "@linx/isa";
import { maxSteps } from "./layout.ts";

/** For each hand, newest first: the width of an entry that is sure to be readable. */
export type Widths = readonly (readonly (number | undefined)[])[];

/** With the widths at its start. */
export interface BasicBlock {
  readonly steps: readonly BodyStep[];
  readonly widths: Widths;
}

/** What it adds to the count of instructions. A header that ends a group belongs to the next block. */
export function lengthOf({ steps }: BasicBlock): number {
  return steps.filter(({ instruction }) => !startsBlock(instruction)).length;
}

/** In order of address. */
export function basicBlocksOf(body: Body): BasicBlock[] | undefined {
  const steps = [...body.steps.values()];
  if (steps.length > maxSteps) return undefined;
  if (!steps.every((step) => canTranslate(body, step))) return undefined;

  const widths = findWidths(body);
  const isSafe = ({ instruction, sources }: BodyStep): boolean => {
    const hands = widths.get(instruction.address);
    return sources
      .filter((source) => source.file === "vector")
      .every(
        ({ hand, distance, bits }) => hands?.[hand]?.[distance - 1] === bits,
      );
  };
  if (!steps.every(isSafe)) return undefined;

  const targets = new Set([body.address, ...steps.map(({ target }) => target)]);
  const blocks: { steps: BodyStep[]; widths: Widths }[] = [];
  steps.forEach((step, index) => {
    const { address } = step.instruction;
    const before = steps[index - 1];
    const continues =
      before && before.target === undefined && before.successors[0] === address;
    if (continues && !targets.has(address)) blocks.at(-1)?.steps.push(step);
    else blocks.push({ steps: [step], widths: widths.get(address) ?? [] });
  });

  // Instructions that overlap cannot be laid out one after another.
  const overlaps = steps
    .slice(1)
    .some(
      ({ instruction }, at) =>
        instruction.address < endOf((steps[at] as BodyStep).instruction),
    );
  return overlaps ? undefined : blocks;
}

export function computesFloats({ steps }: Body): boolean {
  const effects = [...steps.values()].flatMap((step) => step.effects);
  const folds = effects.flatMap((effect) =>
    effect.op === "reduce" ? effect.combine(effect.initial, effect.value) : [],
  );
  return nodesOf([...effects, ...folds]).some(
    ({ op }) => op === "float" || op === "convert",
  );
}

function canTranslate(body: Body, step: BodyStep): boolean {
  return (
    step.successors.every((address) => body.steps.has(address)) &&
    nodesOf(step.effects).every((node) => canLower(node, step))
  );
}

function canLower(
  node: Effect | Expression,
  { isPerLane, target }: BodyStep,
): boolean {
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

/** By the address of each step, what holds before it on every path. */
function findWidths(body: Body): Map<number, Widths> {
  const widths = new Map<number, Widths>([
    [body.address, vectorHands.map(() => [])],
  ]);
  const waiting = [body.address];

  for (const address of waiting) {
    const step = body.steps.get(address) as BodyStep;
    const after = widthsAfter(step, widths.get(address) as Widths);
    for (const successor of step.successors) {
      const known = widths.get(successor);
      const merged = known?.map((hand, h) =>
        hand.map((bits, at) => (bits === after[h]?.[at] ? bits : undefined)),
      );
      if (known && `${merged}` === `${known}`) continue;
      widths.set(successor, merged ?? after);
      waiting.push(successor);
    }
  }
  return widths;
}

function widthsAfter({ sources, effects }: BodyStep, before: Widths): Widths {
  const hands = before.map((hand) => [...hand]);
  for (const { hand, distance } of releasedOf(sources)) {
    const widths = hands[hand];
    if (widths) widths[distance - 1] = undefined;
  }
  for (const effect of effects) {
    if (effect.op !== "write" || effect.to.file !== "vector") continue;
    const { hand, bits } = effect.to;
    hands[hand] = [bits, ...(hands[hand] ?? [])].slice(0, queueDepth);
  }
  return hands;
}
