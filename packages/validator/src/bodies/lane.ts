/** Abstract interpretation of a body for one iteration. The result holds for any number of lanes. */
import type { BodyStep } from "@linx/blocks";
import {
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
import {
  combine,
  type LaneValue,
  maskWord,
  ownBitOf,
  unknownFrom,
} from "./lane-values.ts";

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
