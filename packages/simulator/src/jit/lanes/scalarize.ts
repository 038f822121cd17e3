/**
 * Lowers a body's instructions to scalar code: once for the group, or in a loop over the lanes
 * where SIMD cannot do the work.
 */
import type { BodyStep } from "@linx/blocks";
import type {
  Aligned,
  Effect,
  FromLane,
  Load,
  Reduce,
  Source,
  Write,
} from "@linx/isa";
import type { Launch } from "../../state/launch.ts";
import type { Memory } from "../../state/memory.ts";
import { type AddHelper, type Leaves, Lowering } from "../lower.ts";
import { type FunctionWriter, op, types } from "../wasm.ts";
import { AccessLog } from "./access-log.ts";
import { Accesses } from "./accesses.ts";
import type { GroupLocals } from "./group.ts";
import { batch, laneBytes, vectorBuffer } from "./layout.ts";
import type { Speculation } from "./speculation.ts";
import type { Vectors } from "./vectors.ts";

/** What a translated body needs of the host. */
export interface BodyRuntime {
  readonly memory: Memory;
  readonly addHelper: AddHelper;
  readonly launch: () => Launch;
  /** Reached in loops, with the address at which the group goes on. */
  readonly safepoint: (group: number, address: number) => void;
  /** If given, the body logs its accesses. */
  readonly speculation: Speculation | undefined;
}

/** Where the lanes' values of one effect go. */
interface Sink {
  /** Takes an active lane's value, in a local. */
  readonly take: (value: number) => void;
  /** Writes the code for an inactive lane. */
  readonly skip?: () => void;
  readonly finish?: () => void;
}

export class Scalarizer implements Leaves {
  readonly values: Lowering;
  readonly accesses: Accesses;
  readonly log: AccessLog | undefined;
  readonly #code: FunctionWriter;
  readonly #group: GroupLocals;
  readonly #vectors: Vectors;

  constructor(
    code: FunctionWriter,
    group: GroupLocals,
    vectors: Vectors,
    { memory, addHelper, launch, speculation }: BodyRuntime,
  ) {
    this.#code = code;
    this.#group = group;
    this.#vectors = vectors;
    this.values = new Lowering(code, this, addHelper);
    const context = { code, group, values: this.values, memory, launch };
    this.log = speculation && new AccessLog(context, speculation);
    this.accesses = new Accesses(context, this.log);
  }

  /** Before any code of an instruction. */
  enterStep(step: BodyStep): void {
    this.values.reset();
    this.accesses.address = step.instruction.address;
    this.log?.enterStep(step);
  }

  /** An instruction that is no branch, and runs once for the group. */
  once({ effects, sources }: BodyStep): void {
    const changesWhatGraphsRead = (effect: Effect): boolean =>
      effect.op === "store" ||
      (effect.op === "write" && effect.to.file === "mask");
    const readsVector = sources.some(({ file }) => file === "vector");
    if (readsVector || effects.some(changesWhatGraphsRead))
      this.#vectors.flush();

    const values = this.#computeAndStore(effects);
    this.#vectors.release(sources);
    effects.forEach((effect, index) => {
      const value = values[index] as number;
      if (effect.op !== "write") return;
      if (effect.to.file === "queue") this.#group.push(effect.to.queue, value);
      if (effect.to.file === "mask")
        this.#code.get(value).set(this.#group.mask);
    });
  }

  eachLane({ effects, sources }: BodyStep): void {
    this.#vectors.flush();
    const sinks = effects.map((effect) => this.#sinkOf(effect));
    const isMasked = !effects.some(
      (effect) => effect.op === "write" && effect.unmasked,
    );

    const perform = (): void => {
      this.#computeAndStore(effects).forEach((value, index) => {
        sinks[index]?.take(value);
      });
    };
    const skip = (): void => {
      for (const sink of sinks) sink?.skip?.();
    };
    if (isMasked) this.forActiveLanes(perform, skip);
    else this.#group.forLanes(1, perform);

    this.#vectors.release(sources);
    for (const sink of sinks) sink?.finish?.();
  }

  forActiveLanes(active: () => void, inactive = (): void => {}): void {
    this.#group.forLanes(1, () => {
      this.#group.maskFromLane().i32(1).emit(op.and32);
      const inLane = (): void => this.values.inOwnScope(active);
      this.#code.either(types.none, inLane, inactive);
    });
  }

  /** Returns a local with the value of each effect. */
  #computeAndStore(effects: readonly Effect[]): number[] {
    const { values } = this;
    const locals = effects.map((effect) =>
      "value" in effect ? values.local(effect.value) : 0,
    );
    effects.forEach((effect, index) => {
      if (effect.op !== "store") return;
      const address = values.local(effect.address);
      this.accesses.store(effect, address, locals[index] as number);
    });
    return locals;
  }

  #sinkOf(effect: Effect): Sink | undefined {
    if (effect.op === "reduce") return this.#reduction(effect);
    if (effect.op !== "write") return undefined;
    return effect.to.file === "vector"
      ? this.#vector(effect.to)
      : this.#maskBits();
  }

  #vector({ hand, bits }: Extract<Write["to"], { file: "vector" }>): Sink {
    const buffer = this.#vectors.freeBuffer(hand);
    const size = laneBytes(bits);
    const offset = vectorBuffer(hand, buffer, bits);

    return {
      take: (value) =>
        this.#group.laneOffset(size).get(value).store(size, offset),
      skip: () => this.#group.laneOffset(size).i64(0).store(size, offset),
      finish: () => this.#vectors.pushBuffer(hand, bits, buffer),
    };
  }

  #maskBits(): Sink {
    const code = this.#code;
    const { lane, mask } = this.#group;
    const bits = this.values.temporary();
    code.i64(0).set(bits);
    return {
      take: (value) => {
        code.get(value).getWide(lane).emit(op.shl);
        code.get(bits).emit(op.or).set(bits);
      },
      finish: () => code.get(bits).set(mask),
    };
  }

  #reduction({ to, initial, combine }: Reduce): Sink {
    const code = this.#code;
    const { values } = this;
    const slot = to.file === "output" ? batch.outputs + to.index : undefined;
    const sum = values.temporary();
    if (slot === undefined) values.push(initial);
    else code.loadSlot(slot);
    code.set(sum);

    return {
      take: (value) => {
        const total = values.placeholder(sum);
        values.push(combine(total, values.placeholder(value)));
        code.set(sum);
      },
      finish: () => {
        if (to.file === "queue") this.#group.push(to.queue, sum);
        if (slot !== undefined) code.storeSlot(slot, () => code.get(sum));
      },
    };
  }

  read(source: Source): void {
    if (source.file !== "vector") {
      this.#group.read(source);
      return;
    }
    const size = laneBytes(source.bits);
    const buffer = this.#vectors.addressOf(source);
    this.#group.laneOffset(size).load(size, false, buffer);
  }

  load(access: Load, address: number): void {
    this.accesses.load(access, address);
  }

  misaligned(node: Aligned, address: number): void {
    this.accesses.misaligned(node, address);
  }

  fromLane({ lane: other, value }: FromLane): void {
    const code = this.#code;
    const { lane, size } = this.#group;
    const wanted = this.values.local(other);
    const own = this.values.temporary();

    const inOtherLane = (): void => {
      code.getWide(lane).set(own);
      code.getLow(wanted).set(lane);
      this.values.inOwnScope(() => this.values.push(value));
      code.getLow(own).set(lane);
    };
    code.get(wanted).getWide(size).emit(op.ltU);
    code.either(types.i64, inOtherLane, () => code.i64(0));
  }
}

/** What all parts of one body's translation share. */
export interface BodyContext {
  readonly code: FunctionWriter;
  readonly group: GroupLocals;
  readonly vectors: Vectors;
  readonly scalarizer: Scalarizer;
}
