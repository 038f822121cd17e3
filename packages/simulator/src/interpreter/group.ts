/** One group of a separated block: its lanes go through the body in lock step. */
import {
  type Body,
  type BodyStep,
  endOf,
  endsGroup,
  startsBlock,
} from "@linx/blocks";
import { hex } from "@linx/diagnostics";
import type { Destination, Effect, Reduce, Write } from "@linx/isa";
import { GroupState } from "../state/group.ts";
import type { Launch } from "../state/launch.ts";
import type { Machine } from "../state/machine.ts";
import { OutOfBlocks, Trap } from "../state/traps.ts";
import { evaluate } from "./evaluate.ts";
import { type Combine, fold, type Outputs } from "./outputs.ts";

/** An inactive lane has no value, and makes no access. */
type LaneValues = readonly (bigint | undefined)[];

/** Stands around the accesses that one instruction makes in all its lanes. */
type Guard = (work: () => LaneValues[]) => LaneValues[];

const replace: Combine = (_, value) => value;

export class Group {
  readonly number: number;
  readonly state: GroupState;
  readonly writtenOutputs = new Set<number>();
  /** TPC. */
  address: number;
  /** How many it has finished. */
  instructions = 0;

  readonly #machine: Machine;
  readonly #launch: Launch;
  readonly #outputs: Outputs;
  /** The launch's, until a computed jump leads to more of it. */
  #body: Body;

  constructor(
    machine: Machine,
    launch: Launch,
    outputs: Outputs,
    number: number,
  ) {
    this.#machine = machine;
    this.#launch = launch;
    this.#body = launch.body;
    this.#outputs = outputs;
    this.number = number;
    this.address = launch.body.address;
    this.state = new GroupState(machine, launch, number);
  }

  /** Gives the number of instructions that it ran. */
  run(guard: Guard = (work) => work()): number {
    const { observer, pulse, groupLimit } = this.#machine;
    try {
      let step = this.#stepAt(this.address);
      pulse?.inBody(1, this.number, this.address);
      while (!endsGroup(step.instruction)) {
        observer?.enterStep(this.address, step.effects);
        const next = this.#perform(step, guard);
        observer?.leaveStep();

        this.instructions += 1;
        if (next <= this.address && this.instructions > groupLimit)
          throw new OutOfBlocks();
        step = this.#stepAt(next);
        this.address = next;
        pulse?.inBody(1, this.number, next);
      }

      const hasStop = !startsBlock(step.instruction);
      observer?.leaveGroup(hasStop ? this.address : undefined);
      return this.instructions + (hasStop ? 1 : 0);
    } catch (trap) {
      throw trap instanceof Trap
        ? trap.inLane(
            this.address,
            this.#launch.grid.describe(this.number, this.state.lane),
          )
        : trap;
    }
  }

  #stepAt(address: number): BodyStep {
    const known = this.#body.steps.get(address);
    if (known) return known;

    const { body, illegal } = this.#launch.block.landAt(address);
    const step = body.steps.get(address);
    if (!step || startsBlock(step.instruction))
      throw new Trap(
        "bad-body",
        `${hex(address)} is no instruction of this body`,
      );
    if (illegal)
      throw new Trap(illegal.code, illegal.message, [
        illegal.marks[0][0],
        "the jump leads here",
      ]);

    this.#body = body;
    return step;
  }

  /** Gives the address of the next instruction. */
  #perform(step: BodyStep, guard: Guard): number {
    const state = this.state;
    state.check(step.sources);
    const byEffect = guard(() => this.#computeAndStore(step));
    state.lane = 0;
    state.vectors.release(step.sources, step.instruction.address);

    let next = endOf(step.instruction);
    step.effects.forEach((effect, index) => {
      const values = byEffect[index] as LaneValues;
      if (effect.op === "write")
        this.#write(effect, values, step.instruction.address);
      if (effect.op === "reduce") this.#reduce(effect, values);
      if (effect.op === "branch" && values[0])
        next = Number(evaluate(effect.target, state));
    });
    return next;
  }

  /** The value of each effect, for each lane. Lanes take turns, which makes an atomic atomic. */
  #computeAndStore({ effects, isPerLane }: BodyStep): LaneValues[] {
    const state = this.state;
    state.isPerLane = isPerLane;
    const byEffect = effects.map((): (bigint | undefined)[] => []);

    for (let lane = 0; lane < (isPerLane ? state.size : 1); lane++) {
      state.lane = lane;
      const isActive = !isPerLane || state.isActive(lane);
      effects.forEach((effect, index) => {
        byEffect[index]?.push(this.#valueOf(effect, isActive));
      });
      effects.forEach((effect, index) => {
        const value = byEffect[index]?.[lane];
        if (effect.op === "store" && value !== undefined)
          state.store(effect, evaluate(effect.address, state), value);
      });
    }
    return byEffect;
  }

  #valueOf(effect: Effect, isActive: boolean): bigint | undefined {
    if (effect.op === "refuse") throw new Trap(effect.rule, effect.reason);
    if (!isActive && !(effect.op === "write" && effect.unmasked))
      return undefined;
    return evaluate(
      effect.op === "branch" ? effect.condition : effect.value,
      this.state,
    );
  }

  #write({ to }: Write, results: LaneValues, address: number): void {
    const values = results.map((value) => value ?? 0n);
    if (to.file === "vector") {
      this.state.vectors.push(to.hand, {
        bits: to.bits,
        lanes: values,
        producer: address,
      });
    } else if (to.file === "maskBit") {
      const bits = values.reduce(
        (mask, bit, lane) => mask | (bit << BigInt(lane)),
        0n,
      );
      this.state.mask = BigInt.asIntN(64, bits);
    } else if (to.file === "output") {
      this.#foldInto(to.index, replace, [values[0] ?? 0n]);
    } else {
      this.#writeScalar(to, values[0] ?? 0n);
    }
  }

  /** An output goes on from its value, and a queue starts afresh. */
  #reduce({ to, combine, initial }: Reduce, results: LaneValues): void {
    const values = results.filter((value) => value !== undefined);
    if (to.file === "output") this.#foldInto(to.index, combine, values);
    else
      this.#writeScalar(
        to,
        fold(combine, evaluate(initial, this.state), values, this.state.float),
      );
  }

  #foldInto(index: number, combine: Combine, values: readonly bigint[]): void {
    if (index >= this.#launch.outputs.length) {
      throw new Trap(
        "A10.1",
        `the body uses ro${index}, which its header does not bind`,
      );
    }
    if (this.writtenOutputs.has(index))
      throw new Trap("A10.5", `this group writes ro${index} a second time`);

    this.writtenOutputs.add(index);
    this.#outputs.fold(this.number, index, combine, values);
  }

  #writeScalar(to: Destination, value: bigint): void {
    if (to.file === "mask") this.state.mask = value;
    else if (to.file === "queue" || to.file === "none")
      this.state.scalars.write(to, value);
    else
      throw new Trap(
        "illegal-instruction",
        "this instruction cannot write that destination",
      );
  }
}
