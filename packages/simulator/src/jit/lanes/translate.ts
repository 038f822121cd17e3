/** Turns a separated body into one WebAssembly function, which runs a batch of groups. */
import { type BodyStep, endsGroup } from "@linx/blocks";
import { GroupLimitReached } from "../../state/traps.ts";
import { FunctionWriter, op, types } from "../wasm.ts";
import { lengthOf, type Run } from "./basic-blocks.ts";
import { tryStretch } from "./coalescing.ts";
import { GroupLocals } from "./group.ts";
import { batch, stageOf } from "./layout.ts";
import { type BodyContext, ByLane, type Surroundings } from "./scalarize.ts";
import { fuse } from "./vectorize.ts";
import { longestChain, Vectors } from "./vectors.ts";

export interface BodyShape {
  readonly runs: readonly Run[];
  readonly entry: number;
  readonly isFlat: boolean;
}

export const instructionsPerPoll = 1 << 16;

const endOfGroup = Symbol("end of group");
const dispatch = Symbol("dispatch");

/**
 * Each run follows the end of a `block`, so a forward branch is a branch out of
 * one. A backward branch goes round an outer loop, and through a table. That
 * costs nothing beside the work of a group's lanes.
 */
export class BodyTranslator {
  readonly #shape: BodyShape;
  readonly #code = new FunctionWriter();
  readonly #context: BodyContext;
  /** The index of the run at which the table goes on. */
  readonly #next = this.#code.local(types.i32);
  readonly #safepoint: Surroundings["safepoint"];
  #stepsDone = 0;

  constructor(shape: BodyShape, surroundings: Surroundings) {
    const code = this.#code;
    const group = new GroupLocals(code, shape.isFlat);
    const vectors = new Vectors(code, group);
    this.#shape = shape;
    this.#safepoint = surroundings.safepoint;
    const byLane = new ByLane(code, group, vectors, surroundings);
    this.#context = { code, group, vectors, byLane };
  }

  module(): Uint8Array<ArrayBuffer> {
    const code = this.#code;
    const { runs, entry } = this.#shape;
    const { group } = this.#context;
    group.forEachGroup(() => {
      if (!group.isFlat) tryStretch(this.#context, runs);
      group.begin();
      code.i32(this.#indexOf(entry)).set(this.#next);
      code.within(op.block, endOfGroup, () =>
        code.within(op.loop, dispatch, () => this.#upTo(runs.length - 1)),
      );
    });
    return code.module();
  }

  #indexOf(address: number): number {
    return this.#shape.runs.findIndex(
      ({ steps }) => steps[0]?.instruction.address === address,
    );
  }

  #upTo(index: number): void {
    const { runs } = this.#shape;
    const run = runs[index];
    if (!run) {
      this.#code.get(this.#next).branchTable(runs);
      return;
    }
    this.#code.within(op.block, run, () => this.#upTo(index - 1));
    this.#run(run);
  }

  #run(run: Run): void {
    const { steps, widths } = run;
    const { code, group, vectors } = this.#context;
    const last = steps.at(-1) as BodyStep;
    code.get(group.instructions).i64(lengthOf(run));
    code.emit(op.add).set(group.instructions);

    vectors.enter(widths);
    steps.forEach((step, at) => {
      if (at > 0 && at % longestChain === 0) vectors.flush();
      this.#step(step);
    });

    if (endsGroup(last.instruction)) {
      code.branch(endOfGroup);
      return;
    }
    // Unless the last step branches, the next run follows in the code too.
    vectors.flush(undefined, true);
    this.#branch(last);
  }

  #step(step: BodyStep): void {
    const { byLane } = this.#context;
    byLane.enterStep(step);

    const stage = stageOf(this.#stepsDone++);
    if (step.target !== undefined) return;
    if (!step.isPerLane) byLane.once(step);
    else if (!fuse(this.#context, step, { stage })) byLane.eachLane(step);
  }

  #branch({ effects: [effect], target, instruction }: BodyStep): void {
    const { code, byLane } = this.#context;
    if (effect?.op !== "branch" || target === undefined) return;

    const index = this.#indexOf(target);
    code.get(byLane.values.local(effect.condition)).emit(op.wrap);
    code.when(() => {
      if (target > instruction.address) {
        code.branch(this.#shape.runs[index]);
      } else {
        this.#stopIfTooLong();
        this.#pollIfDue(target);
        code.i32(index).set(this.#next).branch(dispatch);
      }
    });
  }

  #pollIfDue(address: number): void {
    const { code, group, byLane } = this.#context;
    const ran = (): FunctionWriter =>
      code.get(group.instructions).loadSlot(batch.instructions).emit(op.add);

    ran().loadSlot(batch.nextPoll).emit(op.gtU);
    code.when(() => {
      code.storeSlot(batch.nextPoll, () =>
        ran().i64(instructionsPerPoll).emit(op.add),
      );
      const poll = (number: bigint): void =>
        this.#safepoint(Number(number), address);
      byLane.values.runHost(poll, group.number);
    });
  }

  #stopIfTooLong(): void {
    const { code, group, byLane } = this.#context;
    code.get(group.instructions).loadSlot(batch.groupLimit).emit(op.gtU);
    const stop = (): never => {
      throw new GroupLimitReached();
    };
    code.when(() => byLane.values.runHost(stop));
  }
}
