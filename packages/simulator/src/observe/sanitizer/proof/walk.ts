/**
 * Finds every access that a launch may make, by abstract interpretation of its body for all
 * iterations at once.
 *
 * A branch that goes the same way in all groups is followed, so a counted loop is unrolled. At any
 * other both ways are taken, the lower address first, so that they meet again. Where they do, a
 * register that differs becomes unknown.
 */
import type { BodyStep } from "@linx/blocks";
import {
  boundLimits,
  type Effect,
  type Expression,
  evaluator,
  expression,
  type Load,
  queueDepth,
  queueOf,
  type Reduce,
  type Source,
  type Store,
} from "@linx/isa";
import { windowBits, windowOf } from "../../../state/local-space.ts";
import { type Abstract, type Arithmetic, anyOf } from "./arithmetic.ts";
import type { Inspector } from "./inspector.ts";
import type { Iterations } from "./iterations.ts";
import { Linear } from "./linear.ts";
import { type Narrowing, narrowed, narrowingsOf } from "./narrowing.ts";
import type { Premises } from "./premises.ts";
import {
  allLanes,
  type Entry,
  entryOf,
  includes,
  join,
  type Mask,
  narrowingsIn,
  type Scope,
  type State,
} from "./state.ts";

export interface Access {
  readonly step: BodyStep;
  readonly node: Load | Store;
  readonly address: Linear;
  readonly mask: Mask;
  readonly narrowings: readonly Narrowing[];
  /** Whether every group that ends makes it. */
  readonly isCertain: boolean;
}

/** A state at an instruction, and the number of steps that had been taken when it came there. */
interface Arrival {
  readonly state: State;
  readonly time: number;
}

/** Entries are computed by recursion, so one at the end of a longer chain counts as unknown. */
const maxDepth = 100;
const maxSteps = 1 << 14;

/** It learns from masks and branches only if it has `narrowing`, and bounds loaded indexes only with an `inspector`. */
export interface Tools {
  readonly iterations: Iterations;
  readonly arithmetic: Arithmetic;
  readonly narrowing?: Premises;
  readonly inspector?: Inspector;
}

export class Walk {
  /** How many instructions it has interpreted. */
  steps = 0;

  readonly #tools: Tools;
  readonly #accesses: Access[] = [];
  /** By address. */
  readonly #waiting = new Map<number, Arrival>();
  readonly #visited = new Map<number, Arrival>();
  /** When a path last came to the end of the body. */
  #lastEnd = -1;
  /** By the value that a read of P gave, so that a mask which is saved and restored is known again. */
  readonly #savedMasks = new Map<Abstract, Mask>();
  readonly #evaluate: (node: Expression, scope: Scope) => bigint | Abstract;

  constructor(tools: Tools) {
    const { arithmetic, inspector } = tools;
    this.#tools = tools;
    this.#evaluate = evaluator<Abstract, Scope>({
      read: (source, scope) => seenIn(scope, this.#read(source, scope)),
      apply: (node, operands, scope) =>
        seenIn(scope, arithmetic.apply(node, operands.map(abstract))),
      opaque: (node, scope) => {
        if (node.op === "aligned") return this.#evaluate(node.address, scope);
        if (node.op !== "load") return undefined;

        const address = inspector && this.#valueOf(node.address, scope);
        return (
          (address && inspector.loadedBy(node, address)) ??
          anyOf({ bits: 8 * node.size, signed: node.signed })
        );
      },
    });
  }

  /** In the order in which a group makes them. Undefined if an address is unknown, or the loops are too long. */
  accesses(): Access[] | undefined {
    const { address: entry, steps } = this.#tools.iterations.launch.body;
    const waiting = this.#waiting;
    this.#arrive(entry, { queues: new Map(), mask: allLanes, narrowings: [] });

    while (waiting.size > 0) {
      const address = Math.min(...waiting.keys());
      const { state } = waiting.get(address) as Arrival;
      waiting.delete(address);
      this.#visited.set(address, { state, time: this.steps++ });

      const step = steps.get(address);
      if (!step || this.steps > maxSteps || !this.#take(step, state))
        return undefined;
    }
    return this.#accesses;
  }

  #take(step: BodyStep, before: State): boolean {
    const { effects, isPerLane, successors, target, instruction } = step;
    const { mask = { narrowings: [] } } = before;
    const scope = { ...before, mask, isPerLane };
    const isCertain = this.#waiting.size === 0 && this.#lastEnd < 0;
    for (const node of step.accesses) {
      const address = this.#valueOf(node.address, scope);
      if (!address) return false;
      this.#accesses.push({
        step,
        node,
        address,
        mask: isPerLane ? mask : allLanes,
        narrowings: narrowingsIn(scope),
        isCertain,
      });
    }

    let state: State = scope;
    for (const effect of effects)
      state = this.#after(effect, step, scope, state);
    const [next] = successors;
    const branch = effects.find((effect) => effect.op === "branch");
    if (!branch) {
      if (next === undefined) this.#lastEnd = this.steps;
      else this.#arrive(next, state);
      return true;
    }
    if (next === undefined || target === undefined) return false;

    const condition = this.#evaluate(branch.condition, scope);
    const isDecided = typeof condition === "bigint";
    const isLoop = target <= instruction.address;
    const where = (holds: boolean): State => {
      const known =
        isDecided || isLoop
          ? []
          : this.#narrowingsWhere(branch.condition, holds, scope);
      return { ...state, narrowings: [...state.narrowings, ...known] };
    };
    if (!isDecided || condition === 0n) this.#arrive(next, where(false));
    if (condition === 0n) return true;

    if (isLoop) this.#loopBack(target, state);
    else this.#arrive(target, where(true));
    return true;
  }

  #narrowingsWhere(
    condition: Expression,
    holds: boolean,
    scope: Scope,
  ): Narrowing[] {
    const premises = this.#tools.narrowing;
    if (!premises) return [];

    const { comparisons } = this.#tools.arithmetic;
    const result = this.#valueOf(condition, scope);
    return narrowingsOf(comparisons.impliedBy(result, holds), premises);
  }

  #after(effect: Effect, step: BodyStep, scope: Scope, state: State): State {
    if (effect.op !== "write" && effect.op !== "reduce") return state;

    const { to, value: node } = effect;
    const { mask, isPerLane } = scope;
    const isMasked = effect.op === "write" && !effect.unmasked;
    const isKnown = isMasked && (to.file === "vector") === isPerLane;
    if (to.file === "maskBit") {
      if (!isMasked) return { ...state, mask: undefined };
      const known = this.#narrowingsWhere(node, true, scope);
      return {
        ...state,
        mask: { parent: mask, narrowings: [...mask.narrowings, ...known] },
      };
    }
    if (to.file === "mask") {
      const value = isKnown ? this.#evaluate(node, scope) : undefined;
      const saved =
        value === -1n ? allLanes : this.#savedMasks.get(abstract(value));
      return { ...state, mask: saved };
    }

    const queue = queueOf(to);
    if (!queue) return state;

    const depthOf = (source: Source): number =>
      entryOf(source, scope)?.source?.depth ?? 0;
    const depth = 1 + Math.max(0, ...step.sources.map(depthOf));
    let entry: Entry | undefined;
    if (isKnown && depth < maxDepth)
      entry = {
        mask: isPerLane ? mask : allLanes,
        source: { node, scope, depth },
      };
    else if (
      effect.op === "reduce" &&
      mask === allLanes &&
      this.#findsFirstColumn(effect)
    )
      entry = {
        mask,
        source: { node, scope: { ...scope, isPerLane: false }, depth },
      };

    const older = state.queues.get(queue)?.slice(0, queueDepth - 1) ?? [];
    const queues = new Map(state.queues).set(queue, [entry, ...older]);
    return { ...state, queues };
  }

  /** Whether it takes the least lc0 of its group, which is that of lane 0. */
  #findsFirstColumn({ value, initial, combine }: Reduce): boolean {
    const { iterations } = this.#tools;
    const scope = {
      queues: new Map(),
      mask: allLanes,
      narrowings: [],
      isPerLane: true,
    };
    // Of the reductions, only a minimum that is wide enough for any lc0 gives these results.
    const gives = (
      a: Expression | number,
      b: number,
      result: number,
    ): boolean =>
      this.#evaluate(combine(expression(a), expression(b)), scope) ===
      BigInt(result);
    const { largest } = boundLimits;
    const isMinimum = gives(initial, largest, largest) && gives(1, 2, 1);
    if (!isMinimum || iterations.launch.grid.spansRows) return false;

    const rest = this.#valueOf(value, scope)?.plus(iterations.counters[0], -1n);
    return folded(rest) === 0n;
  }

  #arrive(address: number, state: State): void {
    const other = this.#waiting.get(address)?.state;
    const joined = other ? join(other, state) : state;
    this.#waiting.set(address, { state: joined, time: this.steps });
  }

  /**
   * While no group has left the loop, it is unrolled. After that the others may go on for any number of
   * rounds, so what changes in a round becomes unknown, until nothing more does.
   */
  #loopBack(address: number, state: State): void {
    const last = this.#visited.get(address);
    const times = [...this.#waiting.values()].map(({ time }) => time);
    if (!last || Math.max(this.#lastEnd, ...times) <= last.time) {
      this.#arrive(address, state);
      return;
    }

    const widened = join(last.state, state);
    if (widened !== last.state) this.#arrive(address, widened);
  }

  #valueOf(node: Expression, scope: Scope): Abstract {
    return abstract(this.#evaluate(node, scope));
  }

  #read(source: Source, scope: Scope): Abstract {
    const { iterations } = this.#tools;
    const { lanes } = iterations.launch.grid;
    switch (source.file) {
      case "vector":
        return scope.isPerLane ? this.#readEntry(source, scope) : undefined;
      case "queue":
        return this.#readEntry(source, scope);
      case "counter":
        return iterations.counter(source.dimension, scope.isPerLane);
      case "bound":
        return iterations.bounds[source.dimension];
      case "input":
        return iterations.inputs[source.index];
      case "inputTile":
      case "outputTile":
        return Linear.of(BigInt(windowOf(source)) << windowBits);
      case "laneCount":
        return Linear.of(lanes);
      case "laneNumber":
        return Linear.between(0n, BigInt(lanes - 1));
      case "mask": {
        const bits = Linear.between(0n, 2n ** 64n - 1n);
        this.#savedMasks.set(bits, scope.mask);
        return bits;
      }
      case "ggpr":
        return undefined;
    }
  }

  #readEntry(source: Source, scope: Scope): Abstract {
    const entry = entryOf(source, scope);
    if (!entry || !includes(entry.mask, scope.mask)) return undefined;

    if (entry.source)
      entry.value = this.#valueOf(entry.source.node, entry.source.scope);
    entry.source = undefined;
    return entry.value;
  }
}

function seenIn(scope: Scope, value: Abstract): bigint | Abstract {
  return folded(value && narrowed(value, narrowingsIn(scope)));
}

function abstract(value: bigint | Abstract): Abstract {
  return typeof value === "bigint" ? Linear.of(value) : value;
}

/** The evaluator computes with numbers itself. */
function folded(value: Abstract): bigint | Abstract {
  return value?.terms.length === 0 ? value.constant : value;
}
