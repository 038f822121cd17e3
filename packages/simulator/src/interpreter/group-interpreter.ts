/** Interprets a body for one group, in lock step: each instruction runs in all lanes before the next starts. */
import {
  type Body,
  type BodyStep,
  endOf,
  endsGroup,
  startsBlock,
} from "@linx/blocks";
import { hex } from "@linx/diagnostics";
import {
  applyUnary,
  type Destination,
  type Effect,
  memoize,
  outputName,
  type Reduce,
  violations,
  type Write,
} from "@linx/isa";
import type { RunContext } from "../execute/engine.ts";
import type { Group } from "../state/launch.ts";
import { GroupLimitReached, Trap } from "../state/traps.ts";
import { allOrNothing } from "../system/transactions.ts";
import { evaluate } from "./evaluate.ts";
import { LaneScope } from "./lane-scope.ts";
import { type Combine, fold, type Outputs } from "./outputs.ts";

/** The value of one effect in each lane. An inactive lane has none. */
type LaneValues = readonly (bigint | undefined)[];

const replace: Combine = (_, value) => value;
const alone = memoize((step: BodyStep): readonly BodyStep[] => [step]);

export class GroupInterpreter {
  readonly group: Group;
  /** How many it has finished. */
  instructions = 0;

  readonly #context: RunContext;
  readonly #scope: LaneScope;
  readonly #outputs: Outputs;
  /** Whether a trap undoes the stores that its instruction has made in earlier lanes. */
  readonly #isPrecise: boolean;
  /** The launch's, until a computed jump leads to code outside it. */
  #body: Body;

  constructor(
    context: RunContext,
    group: Group,
    outputs: Outputs,
    isPrecise: boolean,
  ) {
    this.group = group;
    this.#context = context;
    this.#scope = new LaneScope(context, group);
    this.#outputs = outputs;
    this.#isPrecise = isPrecise;
    this.#body = group.launch.body;
  }

  /** Returns the number of instructions that the group has run. */
  run(): number {
    const { observers, safepoints, groupLimit } = this.#context;
    const { group } = this;
    try {
      let step = this.#stepAt(group.address);
      safepoints.inBody(1, group.number, group.address);
      while (!endsGroup(step.instruction)) {
        observers.notify?.enterStep(group.address, step.effects);
        const { activeLanes } = group;
        const next = this.#perform(step);
        this.#count(step, activeLanes);
        observers.notify?.leaveStep();

        this.instructions += 1;
        if (next <= group.address && this.instructions > groupLimit)
          throw new GroupLimitReached();
        step = this.#stepAt(next);
        group.address = next;
        safepoints.inBody(1, group.number, next);
      }

      const hasStop = !startsBlock(step.instruction);
      observers.notify?.leaveGroup(hasStop ? group.address : undefined);
      if (hasStop) this.#count(step, group.activeLanes);
      return this.instructions + (hasStop ? 1 : 0);
    } catch (stop) {
      if (!(stop instanceof Trap)) throw stop;
      const { launch, number, lane, address } = group;
      throw stop.inLane(address, launch.grid.describe(number, lane));
    }
  }

  #count(step: BodyStep, activeLanes: bigint): void {
    const { counts } = this.group.launch;
    counts?.add(alone(step), 1, Number(applyUnary("popcount", activeLanes)));
    const requests = this.#scope.takeRequests();
    if (requests > 0) counts?.addRequests(step, requests);
  }

  #stepAt(address: number): BodyStep {
    const known = this.#body.steps.get(address);
    if (known) return known;

    const { body, illegal } = this.#context.program.jumpTarget(
      this.group.launch.block,
      address,
    );
    const step = body.steps.get(address);
    if (!step || startsBlock(step.instruction))
      throw new Trap(
        "bad-body",
        `${hex(address)} is no instruction of this body`,
      );
    if (illegal) {
      const [[culprit]] = illegal.marks;
      throw new Trap(illegal.code, illegal.message, [
        culprit,
        "the jump leads here",
      ]);
    }

    this.#body = body;
    return step;
  }

  /** Returns the address of the next instruction. */
  #perform(step: BodyStep): number {
    const { group } = this;
    const { memory } = this.#context.machine;
    for (const source of step.sources) this.#scope.check(source);

    const byEffect = this.#isPrecise
      ? allOrNothing(memory, () => this.#computeAndStore(step))
      : this.#computeAndStore(step);
    group.lane = 0;
    group.vectors.release(step.sources, group.address);

    let next = endOf(step.instruction);
    step.effects.forEach((effect, index) => {
      const values = byEffect[index] as LaneValues;
      if (effect.op === "write") this.#write(effect, values);
      if (effect.op === "reduce") this.#reduce(effect, values);
      if (effect.op === "branch" && values[0])
        next = Number(evaluate(effect.target, this.#scope));
    });
    return next;
  }

  /** Each lane loads and stores before the next one starts, which makes an atomic instruction atomic. */
  #computeAndStore({ effects, isPerLane }: BodyStep): LaneValues[] {
    const { group } = this;
    const scope = this.#scope;
    const byEffect = effects.map((): (bigint | undefined)[] => []);
    group.isPerLane = isPerLane;

    for (let lane = 0; lane < (isPerLane ? group.size : 1); lane++) {
      group.lane = lane;
      const isActive = !isPerLane || group.isActive(lane);
      effects.forEach((effect, index) => {
        byEffect[index]?.push(this.#valueOf(effect, isActive));
      });
      effects.forEach((effect, index) => {
        const value = byEffect[index]?.[lane];
        if (effect.op === "store" && value !== undefined)
          scope.store(effect, evaluate(effect.address, scope), value);
      });
    }
    return byEffect;
  }

  #valueOf(effect: Effect, isActive: boolean): bigint | undefined {
    if (effect.op === "refuse") throw new Trap(effect.rule, effect.reason);
    if (!isActive && !(effect.op === "write" && effect.unmasked))
      return undefined;

    const value = effect.op === "branch" ? effect.condition : effect.value;
    return evaluate(value, this.#scope);
  }

  #write({ to }: Write, results: LaneValues): void {
    const { group } = this;
    const lanes = results.map((value) => value ?? 0n);
    if (to.file === "vector") {
      const producer = group.address;
      group.vectors.push(to.hand, { bits: to.bits, lanes, producer });
    } else if (to.file === "maskBit") {
      const bits = lanes.reduce(
        (all, bit, at) => all | (bit << BigInt(at)),
        0n,
      );
      group.mask = BigInt.asIntN(64, bits);
    } else if (to.file === "output") {
      this.#foldInto(to.index, replace, [lanes[0] ?? 0n]);
    } else {
      this.#writeScalar(to, lanes[0] ?? 0n);
    }
  }

  /** A reduction into an output starts from its present value, and one into a queue from `initial`. */
  #reduce({ to, combine, initial }: Reduce, results: LaneValues): void {
    const values = results.filter((value) => value !== undefined);
    if (to.file === "output") {
      this.#foldInto(to.index, combine, values);
    } else {
      const start = evaluate(initial, this.#scope);
      this.#writeScalar(to, fold(combine, start, values, this.#scope.float));
    }
  }

  #foldInto(index: number, combine: Combine, values: readonly bigint[]): void {
    const { launch, number, writtenOutputs } = this.group;
    if (index >= launch.outputs.length)
      throw Trap.of(violations.unboundFormals([outputName(index)], false));
    if (writtenOutputs.has(index))
      throw Trap.of(violations.secondWrite(outputName(index)));

    writtenOutputs.add(index);
    this.#outputs.fold(number, index, combine, values);
  }

  #writeScalar(to: Destination, value: bigint): void {
    if (to.file === "mask") {
      this.group.mask = value;
    } else if (to.file === "ggpr" || !this.group.scalars.write(to, value)) {
      const message = "this instruction cannot write that destination";
      throw new Trap("illegal-instruction", message);
    }
  }
}
