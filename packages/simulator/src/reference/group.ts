/** One group of a separated block: its lanes go through the body in lock step. */
import {
  type Body,
  type BodyStep,
  endOf,
  endsGroup,
  startsBlock,
} from "@linx/blocks";
import { hex } from "@linx/diagnostics";
import {
  type Destination,
  type Effect,
  expression,
  type IntrinsicName,
  isPerLane,
  type Load,
  type Reduce,
  type Source,
  type Space,
  sourceName,
  sourcesOf,
  type Write,
} from "@linx/isa";
import type { Machine } from "../machine.ts";
import { Registers } from "../registers.ts";
import { OutOfBlocks, Trap, unsupported } from "../stops.ts";
import { evaluate, type Scope } from "./evaluate.ts";
import { callIntrinsic } from "./intrinsics.ts";
import { VectorQueues } from "./vector-queues.ts";

/** lc0, lc1 and lc2, or their bounds. */
export type Iteration = readonly [number, number, number];

/** What the groups of a block share. */
export interface Formals {
  readonly inputs: readonly bigint[];
  readonly outputs: bigint[];
  readonly bounds: Iteration;
}

/** An inactive lane has no value, and makes no access. */
type LaneValues = readonly (bigint | undefined)[];

export class Group implements Scope {
  readonly #machine: Machine;
  readonly #formals: Formals;
  readonly #number: number;
  /** One for each lane that has work. The other lanes never act. */
  readonly #iterations: readonly Iteration[];
  readonly #scalars = new Registers();
  readonly #vectors = new VectorQueues();
  #mask: bigint;
  /** The lane for which expressions are being evaluated. */
  #lane = 0;

  constructor(
    machine: Machine,
    formals: Formals,
    number: number,
    iterations: readonly Iteration[],
  ) {
    this.#machine = machine;
    this.#formals = formals;
    this.#number = number;
    this.#iterations = iterations;
    this.#mask = BigInt.asIntN(64, (1n << BigInt(iterations.length)) - 1n);
  }

  run(body: Body): void {
    let address = body.address;
    try {
      let step = stepAt(body, address);
      for (let count = 0; !endsGroup(step.instruction); count++) {
        if (count >= this.#machine.groupLimit) throw new OutOfBlocks();
        step = stepAt(body, this.#perform(step));
        address = step.instruction.address;
        this.#machine.instructions += 1;
      }
      if (!startsBlock(step.instruction)) this.#machine.instructions += 1;
    } catch (trap) {
      if (trap instanceof Trap)
        trap.inBody = { address, note: this.#describe() };
      throw trap;
    }
  }

  /** Gives the address of the next instruction. */
  #perform({ instruction, effects }: BodyStep): number {
    const byLane = this.#computeAndStore(effects);
    this.#lane = 0;
    this.#vectors.release(sourcesOf(effects));

    let next = endOf(instruction);
    effects.forEach((effect, index) => {
      const values = byLane.map((results) => results[index]);
      if (effect.op === "write") this.#write(effect, values);
      if (effect.op === "reduce") this.#reduce(effect, values);
      if (effect.op === "branch" && values[0])
        next = Number(evaluate(effect.target, this));
    });
    return next;
  }

  /** The value of each effect, for each lane. Lanes take turns, which makes an atomic atomic. */
  #computeAndStore(effects: readonly Effect[]): LaneValues[] {
    const perLane = isPerLane(effects);
    return Array.from(
      { length: perLane ? this.#iterations.length : 1 },
      (_, lane) => {
        this.#lane = lane;
        const isActive = !perLane || ((this.#mask >> BigInt(lane)) & 1n) === 1n;
        const values = effects.map((effect) => this.#valueOf(effect, isActive));
        effects.forEach((effect, index) => {
          this.#store(effect, values[index]);
        });
        return values;
      },
    );
  }

  #valueOf(effect: Effect, isActive: boolean): bigint | undefined {
    if (effect.op === "refuse") throw new Trap(effect.rule, effect.reason);
    if (!isActive && !(effect.op === "write" && effect.unmasked))
      return undefined;
    return evaluate(
      effect.op === "branch" ? effect.condition : effect.value,
      this,
    );
  }

  #store(effect: Effect, value: bigint | undefined): void {
    if (effect.op !== "store" || value === undefined) return;
    requireGlobal(effect.space);
    this.#machine.memory.store(
      evaluate(effect.address, this),
      effect.size,
      value,
    );
  }

  #write({ to }: Write, results: LaneValues): void {
    const values = results.map((value) => value ?? 0n);
    if (to.file === "vector") {
      this.#vectors.push(to.hand, to.bits, values);
    } else if (to.file === "maskBit") {
      const bits = values.reduce(
        (mask, bit, lane) => mask | (bit << BigInt(lane)),
        0n,
      );
      this.#mask = BigInt.asIntN(64, bits);
    } else {
      this.#writeScalar(to, values[0] ?? 0n);
    }
  }

  /** With no active lane, an output keeps its value and a queue gets zero. */
  #reduce({ to, combine }: Reduce, results: LaneValues): void {
    const old =
      to.file === "output" ? this.#formals.outputs[to.index] : undefined;
    const [first = 0n, ...rest] = [old, ...results].filter(
      (value) => value !== undefined,
    );
    const fold = (sum: bigint, value: bigint): bigint =>
      evaluate(combine(expression(sum), expression(value)), this);
    this.#writeScalar(to, rest.reduce(fold, first));
  }

  #writeScalar(to: Destination, value: bigint): void {
    if (to.file === "mask") this.#mask = value;
    else if (to.file === "output" && to.index < this.#formals.outputs.length)
      this.#formals.outputs[to.index] = value;
    else if (to.file === "queue" || to.file === "none")
      this.#scalars.write(to, value);
    else
      throw new Trap(
        "illegal-instruction",
        "this instruction cannot write that destination",
      );
  }

  read(source: Source): bigint {
    switch (source.file) {
      case "vector":
        return this.#vectors.read(source, this.#lane);
      case "queue":
        return this.#scalars.entry(source.queue, source.distance);
      case "counter":
        return BigInt(this.#iterations[this.#lane]?.[source.dimension] ?? 0);
      case "bound":
        return BigInt(this.#formals.bounds[source.dimension] ?? 1);
      case "mask":
        return this.#mask;
      case "laneNumber":
        return BigInt(this.#lane);
      case "input": {
        const value = this.#formals.inputs[source.index];
        if (value === undefined)
          throw new Trap("A10.1", `${sourceName(source)} is not bound`);
        return value;
      }
      case "inputTile":
      case "outputTile":
        throw unsupported("tiles");
      case "ggpr":
        throw new Trap(
          "A10.4",
          `a separated body cannot read ${sourceName(source)}`,
        );
    }
  }

  load({ space, size, signed }: Load, address: bigint): bigint {
    requireGlobal(space);
    return this.#machine.memory.load(address, size, signed);
  }

  intrinsic(name: IntrinsicName, operands: bigint[]): bigint {
    return callIntrinsic(this.#machine, name, operands);
  }

  #describe(): string {
    const counters = this.#iterations[this.#lane]?.map(
      (value, at) => `lc${at} = ${value}`,
    );
    return `in group ${this.#number}, lane ${this.#lane}, where ${counters?.join(", ")}`;
  }
}

function stepAt(body: Body, address: number): BodyStep {
  const step = body.steps.get(address);
  if (!step)
    throw new Trap(
      "bad-body",
      `${hex(address)} is no instruction of this body`,
    );
  return step;
}

function requireGlobal(space: Space): void {
  if (space === "local") throw unsupported("tiles");
}
