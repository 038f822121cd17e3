/** Translates a separated body to one WebAssembly function, which runs a batch of groups. */
import { type BodyStep, endsGroup } from "@linx/blocks";
import { GroupLimitReached } from "../../state/traps.ts";
import { FunctionWriter, op, types } from "../wasm.ts";
import { type BasicBlock, lengthOf } from "./basic-blocks.ts";
import { tryCoalescing } from "./coalescing.ts";
import { GroupLocals } from "./group.ts";
import { batch, stageOf } from "./layout.ts";
import { type BodyContext, type BodyRuntime, Scalarizer } from "./scalarize.ts";
import { vectorize } from "./vectorize.ts";
import { longestChain, Vectors } from "./vectors.ts";

export interface BodyShape {
  readonly blocks: readonly BasicBlock[];
  readonly entry: number;
  readonly isFlat: boolean;
}

export const instructionsPerPoll = 1 << 16;

const endOfGroup = Symbol("end of group");
const dispatch = Symbol("dispatch");

/**
 * Each basic block follows the end of a WebAssembly `block`, so a forward branch is a `br`. A
 * backward branch goes round an outer loop and through a table, which costs little beside the work
 * of the lanes. The basic blocks A and B become:
 *
 *     loop { block { block { br_table } A } B }
 */
export class BodyTranslator {
  readonly #shape: BodyShape;
  readonly #code = new FunctionWriter();
  readonly #context: BodyContext;
  /** The index of the basic block at which the table goes on. */
  readonly #next = this.#code.local(types.i32);
  readonly #safepoint: BodyRuntime["safepoint"];
  #stepsDone = 0;

  constructor(shape: BodyShape, runtime: BodyRuntime) {
    const code = this.#code;
    const group = new GroupLocals(code, shape.isFlat);
    const vectors = new Vectors(code, group);
    this.#shape = shape;
    this.#safepoint = runtime.safepoint;
    const scalarizer = new Scalarizer(code, group, vectors, runtime);
    this.#context = { code, group, vectors, scalarizer };
  }

  codeSection(): Uint8Array<ArrayBuffer> {
    const code = this.#code;
    const { blocks, entry } = this.#shape;
    const { group } = this.#context;
    group.forEachGroup(() => {
      if (!group.isFlat) tryCoalescing(this.#context, blocks);
      group.begin();
      code.i32(this.#indexOf(entry)).set(this.#next);
      code.within(op.block, endOfGroup, () =>
        code.within(op.loop, dispatch, () => this.#upTo(blocks.length - 1)),
      );
    });
    return code.codeSection();
  }

  #indexOf(address: number): number {
    return this.#shape.blocks.findIndex(
      ({ steps }) => steps[0]?.instruction.address === address,
    );
  }

  #upTo(index: number): void {
    const { blocks } = this.#shape;
    const block = blocks[index];
    if (!block) {
      this.#code.get(this.#next).branchTable(blocks);
      return;
    }
    this.#code.within(op.block, block, () => this.#upTo(index - 1));
    this.#block(block);
  }

  #block(block: BasicBlock): void {
    const { steps, widths } = block;
    const { code, group, vectors } = this.#context;
    const last = steps.at(-1) as BodyStep;
    code.get(group.instructions).i64(lengthOf(block));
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
    // Unless the last step branches, the next basic block follows in the code too.
    vectors.flush(undefined, true);
    this.#branch(last);
  }

  #step(step: BodyStep): void {
    const { scalarizer } = this.#context;
    scalarizer.enterStep(step);

    const stage = stageOf(this.#stepsDone++);
    if (step.target !== undefined) return;
    if (!step.isPerLane) scalarizer.once(step);
    else if (!vectorize(this.#context, step, { stage }))
      scalarizer.eachLane(step);
  }

  #branch({ effects: [effect], target, instruction }: BodyStep): void {
    const { code, scalarizer } = this.#context;
    if (effect?.op !== "branch" || target === undefined) return;

    const index = this.#indexOf(target);
    code.get(scalarizer.values.local(effect.condition)).emit(op.wrap);
    code.when(() => {
      if (target > instruction.address) {
        code.branch(this.#shape.blocks[index]);
      } else {
        this.#stopIfTooLong();
        this.#pollIfDue(target);
        code.i32(index).set(this.#next).branch(dispatch);
      }
    });
  }

  #pollIfDue(address: number): void {
    const { code, group, scalarizer } = this.#context;
    const ran = (): FunctionWriter =>
      code.get(group.instructions).loadSlot(batch.instructions).emit(op.add);

    ran().loadSlot(batch.nextPoll).emit(op.gtU);
    code.when(() => {
      code.storeSlot(batch.nextPoll, () =>
        ran().i64(instructionsPerPoll).emit(op.add),
      );
      const poll = (number: bigint): void =>
        this.#safepoint(Number(number), address);
      scalarizer.values.runHelper(poll, group.number);
    });
  }

  #stopIfTooLong(): void {
    const { code, group, scalarizer } = this.#context;
    code.get(group.instructions).loadSlot(batch.groupLimit).emit(op.gtU);
    const stop = (): never => {
      throw new GroupLimitReached();
    };
    code.when(() => scalarizer.values.runHelper(stop));
  }
}
