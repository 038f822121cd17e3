/**
 * Reads a separated body by recursive traversal. A body has no length of its own and may
 * have several BSTOPs, so it is whatever can be reached from its start: in
 * `b.z 1f; BSTOP; 1: v.add ...; BSTOP`, the branch makes the `v.add` part of it.
 */
import { getOrInsert } from "@linx/diagnostics";
import {
  type Effect,
  type Expression,
  type Instruction,
  isPerLane,
  type Load,
  memoize,
  nodesOf,
  type Source,
  type Store,
  sourcesOf,
} from "@linx/isa";
import { endOf, startsBlock } from "./block.ts";
import type { Image } from "./image.ts";

export interface BodyStep {
  readonly instruction: Instruction;
  readonly effects: readonly Effect[];
  /** Its effects and all their expressions. */
  readonly nodes: readonly (Effect | Expression)[];
  readonly sources: readonly Source[];
  readonly accesses: readonly (Load | Store)[];
  /** Whether it runs for each lane, or once for the group. */
  readonly isPerLane: boolean;
  /** Where a group may go from here. Nowhere after a BSTOP. */
  readonly successors: readonly number[];
  /** The successor that it branches to, if that is known. */
  readonly target?: number;
}

export interface Body {
  readonly address: number;
  /** By address. A successor that is missing here holds no instruction. */
  readonly steps: ReadonlyMap<number, BodyStep>;
}

/** Reading stops at one more, and the validator refuses the body. */
export const maxBodySteps = 250_000;

/** A BSTOP ends a group, and so does the start of the next block. */
export function endsGroup(instruction: Instruction): boolean {
  return instruction.form.role.kind === "stop" || startsBlock(instruction);
}

/** Whether a branch of the body has a target that is not known, and so may land anywhere in it. */
export function hasComputedJump({ steps }: Body): boolean {
  return [...steps.values()].some(
    ({ effects, target }) =>
      target === undefined && effects.some(({ op }) => op === "branch"),
  );
}

/** Cached, since many headers may share a body. */
const bodiesOf = memoize((_: Image) => new Map<string, Body>());

/** `isFlat` is the header's `dr`, which decides whether some stores are per lane. */
export function readBody(image: Image, address: number, isFlat = false): Body {
  return getOrInsert(bodiesOf(image), `${address} ${isFlat}`, () => ({
    address,
    steps: follow(image, address, isFlat),
  }));
}

function follow(
  image: Image,
  start: number,
  isFlat: boolean,
): Map<number, BodyStep> {
  const steps: BodyStep[] = [];
  const reached = new Set([start]);

  for (const address of reached) {
    const instruction = image.instructionAt(address);
    if (!instruction) continue;

    const step = stepOf(image, instruction, isFlat);
    if (steps.push(step) > maxBodySteps) break;
    for (const successor of step.successors) reached.add(successor);
  }

  steps.sort((a, b) => a.instruction.address - b.instruction.address);
  return new Map(steps.map((step) => [step.instruction.address, step]));
}

function stepOf(
  image: Image,
  instruction: Instruction,
  isFlat: boolean,
): BodyStep {
  const isEnd = endsGroup(instruction);
  const effects = isEnd ? [] : image.effectsOf(instruction);
  const nodes = nodesOf(effects);
  const next = endOf(instruction);

  // Where a computed jump lands is unknown, so the code after it counts as the body's.
  const branch = effects.find((effect) => effect.op === "branch");
  const { address } = instruction;
  const isKnown = image.isResolved(address) && !image.absences.has(address);
  const target =
    branch?.target.op === "constant" && isKnown
      ? Number(branch.target.value)
      : undefined;
  const isJump = target !== undefined && branch?.condition.op === "constant";
  const successors = isEnd || isJump ? [] : [next];
  if (target !== undefined) successors.push(target);

  return {
    instruction,
    effects,
    nodes,
    sources: nodes
      .filter((node) => node.op === "read")
      .map(({ source }) => source),
    accesses: nodes.filter((node) => node.op === "load" || node.op === "store"),
    isPerLane: isPerLane(effects, isFlat),
    successors,
    target,
  };
}

/** Each with the output tiles that it names. */
const localStoresOf = memoize(({ steps }: Body) =>
  [...steps.values()]
    .flatMap(({ accesses }) => accesses)
    .filter(({ op, space }) => op === "store" && space === "local")
    .map((store) => ({
      size: store.size,
      outputs: sourcesOf([store])
        .filter((source) => source.file === "outputTile")
        .map(({ index }) => index),
    })),
);

/**
 * The width of the stores to an output tile, which has no type to give its elements one.
 * If no address names its formal, all local stores count. Undefined if they differ.
 */
export function storedBitsOf(body: Body, output: number): number | undefined {
  const stores = localStoresOf(body);
  const named = stores.filter(({ outputs }) => outputs.includes(output));

  const [size, ...others] = new Set(
    (named.length > 0 ? named : stores).map(({ size }) => size),
  );
  return size === undefined || others.length > 0 ? undefined : 8 * size;
}
