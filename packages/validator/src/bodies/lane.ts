/**
 * Abstract interpretation of a body for one iteration. The result holds for any number of lanes.
 *
 * A value of the lane is a constant, a pointer into a tile, a mask, or unknown.
 * With lc0 = 3, `ta + (lc0 << 2)` is the pointer to byte 12 of TA.
 */
import type { BodyStep } from "@linx/blocks";
import {
  applyBinary,
  type BinaryOperator,
  type Destination,
  type Effect,
  evaluator,
  isPerLane,
  type Load,
  queueDepth,
  queueOf,
  type Source,
  type Store,
  variesByLane,
} from "@linx/isa";

export type TileFormal = Extract<Source, { file: "inputTile" | "outputTile" }>;

/** A value derived from the base of a tile. Only adding and subtracting keep its tile and offset known. */
interface Pointer {
  readonly kind: "pointer";
  readonly formal?: TileFormal;
  readonly offset?: bigint;
}

/** A copy of `p`, of which a lane knows only its own bit. */
interface MaskWord {
  readonly kind: "mask";
  readonly ownBit: boolean;
}

/** Undefined is a number that is not known. */
type LaneValue = bigint | Pointer | MaskWord | undefined;

export function isPointer(value: LaneValue): value is Pointer {
  return typeof value === "object" && value.kind === "pointer";
}

function maskWord(ownBit: boolean | undefined): LaneValue {
  return ownBit === undefined ? undefined : { kind: "mask", ownBit };
}

/** A lane's bit position depends on the number of lanes, so only all zeros and all ones tell. */
function ownBitOf(value: LaneValue): boolean | undefined {
  if (value === 0n || value === -1n) return value === -1n;
  return typeof value === "object" && value.kind === "mask"
    ? value.ownBit
    : undefined;
}

/** The result of an operation that is not modelled. It may still be a pointer. */
function unknownFrom(...operands: LaneValue[]): LaneValue {
  return operands.some(isPointer) ? { kind: "pointer" } : undefined;
}

function combine(
  operator: BinaryOperator,
  left: LaneValue,
  right: LaneValue,
): LaneValue {
  if (!isPointer(left) && !isPointer(right))
    return combineMasks(operator, left, right);

  const [pointer, distance] =
    operator === "add" && isPointer(right) ? [right, left] : [left, right];
  const isStep = operator === "add" || operator === "sub";
  if (!isStep || !isPointer(pointer) || isPointer(distance))
    return unknownFrom(left, right);

  const offset =
    pointer.offset !== undefined && typeof distance === "bigint"
      ? applyBinary(operator, pointer.offset, distance)
      : undefined;
  return { ...pointer, offset };
}

function combineMasks(
  operator: BinaryOperator,
  left: LaneValue,
  right: LaneValue,
): LaneValue {
  const [leftBit, rightBit] = [ownBitOf(left), ownBitOf(right)];
  if (leftBit === undefined || rightBit === undefined) return undefined;

  if (operator === "and") return maskWord(leftBit && rightBit);
  if (operator === "or") return maskWord(leftBit || rightBit);
  if (operator === "xor") return maskWord(leftBit !== rightBit);

  // Two masks are unequal if this lane's bit differs. If it agrees, nothing follows.
  const isEquality = operator === "eq" || operator === "ne";
  return isEquality && leftBit !== rightBit
    ? BigInt(operator === "ne")
    : undefined;
}

export interface KnownIteration {
  readonly counters: readonly number[];
  readonly bounds: readonly (number | undefined)[];
  readonly inputs: readonly (bigint | undefined)[];
  /** Whether a group may span rows. */
  readonly isFlat: boolean;
}

export interface LocalAccess {
  readonly access: Load | Store;
  readonly address: LaneValue;
}

export interface StepResult {
  /** The local accesses that the lane is sure to make. */
  readonly accesses: readonly LocalAccess[];
  /** Undefined where the step branches on what is not known. */
  readonly takesBranch?: boolean;
}

const evaluate = evaluator<LaneValue, AbstractLane>({
  read: (source, lane) => lane.read(source),

  opaque(node, lane): LaneValue {
    if (node.op === "load") return lane.recordAccess(node);
    if (node.op === "fromLane") return unknownFrom(evaluate(node.value, lane));
    return undefined;
  },

  apply(node, [first, second, third]) {
    if (node.op === "binary") return combine(node.operator, first, second);
    return node.op === "select"
      ? unknownFrom(second, third)
      : unknownFrom(first);
  },
});

export class AbstractLane {
  readonly #iteration: KnownIteration;
  /** By the queue's name, newest first. */
  #queues = new Map<string | undefined, readonly LaneValue[]>();
  #isActive: boolean | undefined = true;

  /** These two describe the current step. */
  #isPerLane = true;
  #accesses: LocalAccess[] = [];

  constructor(iteration: KnownIteration) {
    this.#iteration = iteration;
  }

  copy(): AbstractLane {
    const copy = new AbstractLane(this.#iteration);
    copy.#queues = new Map(this.#queues);
    copy.#isActive = this.#isActive;
    return copy;
  }

  perform({ effects }: BodyStep): StepResult {
    this.#isPerLane = isPerLane(effects, this.#iteration.isFlat);
    this.#accesses = [];
    const acts = !this.#isPerLane || this.#isActive;
    const values = effects.map((effect) => this.#valueOf(effect));

    let takesBranch: boolean | undefined = false;
    effects.forEach((effect, index) => {
      const value = values[index];
      if (effect.op === "branch")
        takesBranch = typeof value === "bigint" ? value !== 0n : undefined;
      if (effect.op === "reduce") this.#write(effect.to, value);
      if (effect.op === "write")
        this.#write(effect.to, masked(value, effect.unmasked || acts));
    });
    return { accesses: acts ? this.#accesses : [], takesBranch };
  }

  #valueOf(effect: Effect): LaneValue {
    if (effect.op === "refuse") return undefined;
    if (effect.op === "branch") return evaluate(effect.condition, this);
    if (effect.op === "store") return this.recordAccess(effect);

    const value = evaluate(effect.value, this);
    return effect.op === "reduce" ? unknownFrom(value) : value;
  }

  #write(to: Destination, value: LaneValue): void {
    if (to.file === "mask") {
      this.#isActive = ownBitOf(value);
    } else if (to.file === "maskBit") {
      this.#isActive = typeof value === "bigint" ? value !== 0n : undefined;
    } else {
      const older = this.#queues.get(queueOf(to)) ?? [];
      this.#queues.set(queueOf(to), [value, ...older].slice(0, queueDepth));
    }
  }

  recordAccess(access: Load | Store): undefined {
    const address = evaluate(access.address, this);
    if (access.space === "local") this.#accesses.push({ access, address });
    return undefined;
  }

  read(source: Source): LaneValue {
    const { counters, bounds, inputs, isFlat } = this.#iteration;
    // A step that runs once for its group sees the group's first lane, which may be another.
    const isOwn = this.#isPerLane || !variesByLane(source, isFlat);

    switch (source.file) {
      case "queue":
      case "vector": {
        const value = this.#queues.get(queueOf(source))?.[source.distance - 1];
        return isOwn ? value : unknownFrom(value);
      }
      case "counter":
        return isOwn ? integer(counters[source.dimension]) : undefined;
      case "bound":
        return integer(bounds[source.dimension]);
      case "input":
        return inputs[source.index];
      case "inputTile":
      case "outputTile":
        return { kind: "pointer", formal: source, offset: 0n };
      case "mask":
        return maskWord(this.#isActive);
      case "ggpr":
      case "laneNumber":
      case "laneCount":
        return undefined;
    }
  }
}

function integer(value: number | undefined): bigint | undefined {
  return value === undefined ? undefined : BigInt(value);
}

/** An inactive lane gives zero. */
function masked(value: LaneValue, acts: boolean | undefined): LaneValue {
  if (acts === undefined) return unknownFrom(value);
  return acts ? value : 0n;
}
