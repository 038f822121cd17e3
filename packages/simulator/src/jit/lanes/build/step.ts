/**
 * From the meaning of one instruction to statements. Queues, ages and the mask disappear, and the
 * instruction is left with the values that it reads.
 */
import { type BodyStep, endOf, endsGroup, startsBlock } from "@linx/blocks";
import {
  builders,
  type Destination,
  type Expression,
  type FromLane,
  type Load,
  queueDepth,
  type Reduce,
  type Source,
  type Store,
  type Write,
} from "@linx/isa";
import { windowBits, windowOf } from "../../../state/local-space.ts";
import {
  isNonFinite,
  isNotANumber,
  mayRaiseFlags,
  raisesNoFlags,
} from "../../float-hazards.ts";
import { constantOf } from "../../ir/simplify.ts";
import type { Registers } from "../../ir/ssa.ts";
import { type Value, Variable } from "../../ir/values.ts";
import { type Demands, entryOf, queueOf } from "../body.ts";
import { register, slot } from "../layout.ts";
import {
  type ActiveLanes,
  type BodyBlock,
  type BodyStatement,
  call,
  type Data,
  dataflowOf,
  define,
  readSlot,
  writeSlot,
} from "../statements.ts";
import type { Translation } from "../translation.ts";
import { counterBits } from "./groups.ts";
import { maxDepth } from "./linear.ts";
import { wordOfPredicate } from "./masks.ts";
import { Reducer } from "./reductions.ts";
import { fromLane } from "./shuffles.ts";

const { add, and, eq, extend, ltU, ne, or, select, sub, zext } = builders;

/** An affine value of up to so many operators is computed again wherever it is used. */
const cheapDepth = 12;

export function isLive(demands: Demands, at: number): boolean {
  return at >= register.mask || (demands[at] ?? 0) > 0;
}

export class StepBuilder {
  readonly #translation: Translation;
  readonly #block: BodyBlock;
  readonly #registers: Registers;
  /** The live ones, as the instruction finds them. */
  readonly #before: Registers;
  readonly #step: BodyStep;
  readonly #lanes: ActiveLanes;
  /** A shuffle is computed in all lanes, even if a scalar keeps only the first. */
  readonly #isInLanes: boolean;
  /** Whether inactive lanes need their values too. */
  readonly #isUnmasked: boolean;
  /** What an atomic has loaded. Its statement waits for the store. */
  #loaded: Variable | undefined;
  #isAligned = false;

  constructor(
    translation: Translation,
    block: BodyBlock,
    registers: Registers,
    step: BodyStep,
    demands: Demands,
  ) {
    this.#translation = translation;
    this.#block = block;
    this.#registers = registers;
    this.#before = registers.map((value, at) =>
      isLive(demands, at) ? value : undefined,
    );
    this.#step = step;
    this.#lanes = translation.masks.activeLanes(this.#mask);
    const isShuffle = step.nodes.some(({ op }) => op === "fromLane");
    this.#isInLanes = step.isPerLane || isShuffle;
    this.#isUnmasked =
      !step.isPerLane ||
      isShuffle ||
      step.effects.some((effect) => effect.op === "write" && effect.unmasked);
  }

  get #mask(): Value {
    return this.#before[register.mask] as Value;
  }

  /** Returns the condition, if it is a branch. */
  build(): Value | undefined {
    const { values } = this.#translation;
    const step = this.#step;
    const registers = this.#before;
    // A header that ends a group belongs to the next block.
    if (startsBlock(step.instruction)) return undefined;

    const lanes = this.#lanes;
    this.#append({
      kind: "step",
      step,
      registers,
      lanes,
      inputs: [],
      outputs: [],
    });
    const instructions = registers[register.instructions] as Value;
    this.#registers[register.instructions] = values.of(add(instructions, 1));
    if (endsGroup(step.instruction)) return undefined;

    const convert = values.converter((node) => this.#rewrite(node));
    let condition: Value | undefined;
    for (const effect of step.effects) {
      if (effect.op === "write") this.#write(effect, convert(effect.value));
      if (effect.op === "reduce") this.#reduce(effect, convert(effect.value));
      if (effect.op === "branch") condition = convert(effect.condition);
      if (effect.op === "store") {
        const [address, stored] = [effect.address, effect.value].map(convert);
        const data = { size: effect.size, loaded: this.#loaded, stored };
        this.#access(effect, address as Value, data);
      }
    }
    return condition;
  }

  #append(statement: BodyStatement): void {
    this.#block.statements.push(statement);
  }

  #rewrite(node: Expression): Expression | undefined {
    const { groups, masks } = this.#translation;
    switch (node.op) {
      case "read":
        return this.#read(node.source);
      case "load":
        return this.#load(node);
      case "aligned":
        this.#isAligned = true;
        return node.address;
      case "float":
      case "convert":
        if (this.#translation.runtime.keepsFlags && !raisesNoFlags(node))
          this.#hazard(mayRaiseFlags(node), this.#step.isPerLane);
        return undefined;
      case "fromLane":
        return this.#fromLane(node);
      default: {
        if (groups.isLaneNumber(node)) return groups.lane;
        const word = wordOfPredicate(node, groups.lane);
        return word && masks.predicateOf(word);
      }
    }
  }

  #hazard(condition: Expression, isOfLanes: boolean): void {
    const value = isOfLanes ? and(condition, this.#lanes.predicate) : condition;
    const inputs = [this.#translation.values.of(value)];
    this.#append({ kind: "hazard", inputs, outputs: [] });
  }

  /** An instruction that runs once for the group sees lane 0. */
  #read(source: Source): Expression | undefined {
    const { groups, values } = this.#translation;
    const lane = this.#isInLanes ? groups.lane : values.of(0);
    switch (source.file) {
      case "vector":
      case "queue":
        return this.#entry(this.#before[entryOf(source) as number] as Value);
      case "input":
        return groups.inputs[source.index];
      case "inputTile":
      case "outputTile":
        return values.of(BigInt(windowOf(source)) << windowBits);
      case "counter":
        return groups.counter(source.dimension, lane);
      case "bound":
        return groups.bounds[source.dimension];
      case "mask":
        return this.#mask;
      case "laneNumber":
        return lane;
      case "laneCount":
        return values.of(groups.variant.lanes);
      case "ggpr":
        throw new Error("a body has no GGPRs");
    }
  }

  #entry(value: Value): Value {
    const { masks } = this.#translation;
    if (!this.#isUnmasked) return masks.unmasked(value, this.#lanes.predicate);
    return this.#isInLanes ? value : this.#firstLane(value);
  }

  #firstLane(value: Value): Value {
    const { groups, values } = this.#translation;
    if (!values.isVarying(value)) return value;

    const reducer = new Reducer(values, this.#block.statements);
    return reducer.fold(or, 0, value, values.of(eq(groups.lane, 0)));
  }

  #load(node: Load): Expression {
    const { address, size, signed } = node;
    const { isPerLane, accesses } = this.#step;
    const isAtomic = isPerLane && accesses.length > 1;
    const isVarying = this.#translation.values.isVarying(address);
    const loaded = new Variable(8 * size, isVarying || isAtomic);
    if (isAtomic) this.#loaded = loaded;
    else this.#access(node, address, { size, loaded, isSigned: signed });
    return extend(loaded, 8 * size, signed);
  }

  #access({ space }: Load | Store, address: Value, data: Data): void {
    const { values } = this.#translation;
    const step = this.#step;
    const once = { predicate: values.of(1), mask: values.of(1) };
    const lanes = step.isPerLane ? this.#lanes : once;
    this.#append({
      kind: "access",
      ...{ step, space, address, lanes, data, isAligned: this.#isAligned },
      ...dataflowOf(data, address, lanes.predicate),
    });
  }

  #fromLane({ lane, value }: FromLane): Expression {
    return fromLane(this.#translation, this.#block.statements, lane, value);
  }

  #write({ to, unmasked }: Write, value: Value): void {
    const { masks, values } = this.#translation;
    const predicate = masks.predicateOf(this.#mask);
    if (to.file === "maskBit") {
      const bit = this.#pinned(values.of(ne(value, 0)));
      const active = values.of(and(bit, predicate));
      this.#registers[register.mask] =
        this.#translation.constants.maskOf(active) ?? this.#ballot(active);
    } else if (to.file === "vector") {
      const result = this.#pinned(value);
      this.#assign(to, unmasked ? result : masks.masked(result, predicate));
    } else {
      this.#assign(to, this.#shallow(this.#firstLane(value), maxDepth));
    }
  }

  #ballot(predicate: Value): Value {
    const { masks, shape } = this.#translation;
    // A loop carries its predicate in a buffer.
    const ballot = masks.ballot(
      this.#shallow(predicate, shape.hasLoop ? 0 : cheapDepth),
    );
    this.#append(ballot);
    return ballot.outputs[0] as Value;
  }

  /** A variable for a varying result, so that it is computed here and only once. */
  #pinned(value: Value): Value {
    const { values, linear, groups } = this.#translation;
    const isCheap =
      linear.of(value).index === groups.lane &&
      values.depthOf(value) <= cheapDepth;
    return isCheap || value instanceof Variable || !values.isVarying(value)
      ? this.#shallow(value, maxDepth)
      : this.#defined(value);
  }

  #shallow(value: Value, limit: number): Value {
    return this.#translation.values.depthOf(value) > limit
      ? this.#defined(value)
      : value;
  }

  #defined(value: Value): Variable {
    const { values, linear } = this.#translation;
    const variable = new Variable(
      values.bitsOf(value),
      values.isVarying(value),
    );
    linear.definitions.set(variable, value);
    this.#append(define(variable, value));
    return variable;
  }

  #assign(to: Destination, value: Value): void {
    const registers = this.#registers;
    const newest = queueOf(to);
    if (to.file === "mask") registers[register.mask] = value;
    if (newest === undefined) return;
    registers.copyWithin(newest + 1, newest, newest + queueDepth - 1);
    registers[newest] = value;
  }

  /** An output keeps all its bits unless a lane is active. */
  #reduce(effect: Reduce, value: Value): void {
    const { values, runtime } = this.#translation;
    const { statements } = this.#block;
    const { to, initial, combine } = effect;
    const { predicate } = this.#lanes;
    const reducer = new Reducer(values, statements);
    const output = to.file === "output" && slot.outputs + to.index;
    const start = output ? readSlot(statements, output) : values.of(initial);
    const folded =
      this.#endOfGroup(effect, value) ??
      values.of(reducer.reduce(effect, start, value, predicate));

    const operation = combine(start, value);
    if (runtime.keepsFlags && operation.op === "float") {
      const { operator, type } = operation;
      const isSum = operator === "add";
      this.#hazard(
        isSum ? isNonFinite(type, folded) : isNotANumber(type, start),
        false,
      );
      if (!isSum) this.#hazard(isNotANumber(type, value), true);
    }

    const result = output && select(reducer.any(predicate), folded, start);
    if (result) this.#append(writeSlot(output, values.of(result)));
    else this.#assign(to, folded);
  }

  /** A body learns where its group starts and ends from the least and the greatest lc0, which need no loop. */
  #endOfGroup({ to, combine }: Reduce, value: Value): Value | undefined {
    const { values, groups } = this.#translation;
    const { lane, lc0, position, size, everyLane } = groups;
    const isCounter = value === lc0 || value === lane;
    if (!isCounter || to.file === "output" || this.#lanes.mask !== everyLane)
      return undefined;

    // Of all the reductions, only a minimum takes 1 and 2 to 1, and only a maximum to 2.
    const chosen = constantOf(values.of(combine(values.of(1), values.of(2))));
    const first = value === lane ? values.of(0) : position[0];
    if (chosen === 1n) return first;
    const last = zext(add(first, sub(size, 1)), counterBits);
    return chosen === 2n ? values.of(last) : undefined;
  }

  /** A backward branch is a safepoint, once enough instructions have run. */
  poll(condition: Value): void {
    const { values, runtime } = this.#translation;
    const { statements } = this.#block;
    const { instruction, target = endOf(instruction) } = this.#step;
    if (target > instruction.address) return;

    const instructions = this.#registers[register.instructions] as Value;
    const isDue = ltU(readSlot(statements, slot.nextPoll), instructions);
    const poll = (count: bigint): void => runtime.poll(Number(count), target);
    this.#append(
      call(values.of(and(ne(condition, 0), isDue)), poll, instructions),
    );
  }
}
