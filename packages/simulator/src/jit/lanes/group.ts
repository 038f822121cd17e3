/** The locals that hold one group's scalar state, and the loops over its lanes. */
import { queueDepth, type ScalarQueue, type Source } from "@linx/isa";
import { windowBits, windowOf } from "../../state/local-space.ts";
import { chunk } from "../simd/graph.ts";
import { type FunctionWriter, op, types } from "../wasm.ts";
import { batch } from "./layout.ts";

/** The function's parameter: how many groups are still to run. */
const groupsLeft = 0;

export class GroupLocals {
  readonly isFlat: boolean;
  /** These two are i32. Outside a loop over lanes, `lane` is zero. */
  readonly lane: number;
  readonly size: number;
  readonly number: number;
  readonly mask: number;
  /** A bit for each lane that has an iteration. */
  readonly everyLane: number;
  readonly instructions: number;
  /** In an unrolled loop: by how many lanes the code that is being written is ahead of `lane`. */
  ahead = 0;

  readonly #code: FunctionWriter;
  /** lc0 to lc2 of lane 0. With flat grouping, the first is the number of its iteration. */
  readonly #counters: readonly [number, number, number];
  /** How many groups are coalesced. */
  readonly #coalesced: number;
  readonly #queues: Readonly<Record<ScalarQueue, readonly number[]>>;

  constructor(code: FunctionWriter, isFlat: boolean) {
    const wide = (): number => code.local(types.i64);
    const queue = (): number[] => Array.from({ length: queueDepth }, wide);
    this.isFlat = isFlat;
    this.lane = code.local(types.i32);
    this.size = code.local(types.i32);
    this.number = wide();
    this.mask = wide();
    this.everyLane = wide();
    this.instructions = wide();
    this.#code = code;
    this.#counters = [wide(), wide(), wide()];
    this.#coalesced = wide();
    this.#queues = { t: queue(), u: queue() };
  }

  /** Runs `body` for each group of the batch. */
  forEachGroup(body: () => void): void {
    const code = this.#code;
    code.loadSlot(batch.group).set(this.number);
    this.#counters.forEach((counter, at) => {
      code.loadSlot(batch.counters + at).set(counter);
    });

    code.within(op.loop, this, () => {
      body();
      this.#advance();
      code.get(groupsLeft).i32(1).emit(op.sub32).tee(groupsLeft);
      code.branch(this, op.brIf);
    });
  }

  /** The iterations from this group to the end of its row. */
  #left(): FunctionWriter {
    return this.#code
      .loadSlot(batch.rowLength)
      .get(this.#counters[0])
      .emit(op.sub);
  }

  /**
   * Coalesces the groups that are left of the row and the batch, except the last, which may be
   * partial and advances the counters. It gives up on a block with scratch, as each group needs
   * its own. The size is rounded down to whole passes of `chunks` chunks, a power of two.
   */
  beginCoalesced(chunks: number, giveUp: () => void): void {
    const code = this.#code;
    const coalesced = this.#coalesced;
    this.#left().i64(1).emit(op.sub).loadSlot(batch.lanes).emit(op.divU);
    code.tee(coalesced).getWide(groupsLeft).emit(op.geU);
    code.when(() =>
      code.get(groupsLeft).i32(1).emit(op.sub32, op.extendU).set(coalesced),
    );
    code.get(coalesced).loadSlot(batch.lanes).emit(op.mul);
    code.i64(-chunks * chunk).emit(op.and, op.wrap);
    code.tee(this.size).emit(op.eqz32);
    code.loadSlot(batch.scratchSize).emit(op.wrap, op.or32).when(giveUp);

    code.getWide(this.size).loadSlot(batch.lanes).emit(op.divU).set(coalesced);
    code.i64(-1).tee(this.everyLane).set(this.mask);
    this.#clearQueues();
  }

  /** Counts the coalesced groups as run, each with `length` instructions. */
  endCoalesced(length: number): void {
    const code = this.#code;
    const coalesced = this.#coalesced;
    const [column] = this.#counters;
    code.get(column).getWide(this.size).emit(op.add).set(column);
    code.get(this.number).get(coalesced).emit(op.add).set(this.number);
    code.get(groupsLeft).getLow(coalesced).emit(op.sub32).set(groupsLeft);
    this.#count(() => code.get(coalesced).i64(length).emit(op.mul));
  }

  #count(instructions: () => FunctionWriter): void {
    this.#code.storeSlot(batch.instructions, () =>
      instructions().loadSlot(batch.instructions).emit(op.add),
    );
  }

  #clearQueues(): void {
    for (const local of [...this.#queues.t, ...this.#queues.u])
      this.#code.i64(0).set(local);
  }

  begin(): void {
    const code = this.#code;
    this.#left().loadSlot(batch.lanes);
    this.#left().loadSlot(batch.lanes).emit(op.ltU);
    code.emit(op.select, op.wrap).set(this.size);
    code.i64(-1).i64(64).getWide(this.size).emit(op.sub, op.shrU);
    code.tee(this.everyLane).set(this.mask);

    code.i64(0).set(this.instructions);
    this.#clearQueues();
    code.loadSlot(batch.scratchSize).emit(op.wrap);
    code.when(() => {
      code.loadSlot(batch.scratch).emit(op.wrap).i32(0);
      code.loadSlot(batch.scratchSize).emit(op.wrap).fill();
    });
  }

  #advance(): void {
    const code = this.#code;
    const [column, row, plane] = this.#counters;
    const increment = (local: number): FunctionWriter =>
      code.get(local).i64(1).emit(op.add).tee(local);

    this.#count(() => code.get(this.instructions));
    increment(this.number).emit(op.drop);
    code.get(column).loadSlot(batch.lanes).emit(op.add).tee(column);
    code.loadSlot(batch.rowLength).emit(op.geU);
    code.when(() => {
      code.i64(0).set(column);
      increment(row).loadSlot(batch.bounds + 1);
      code.emit(op.geU).when(() => {
        code.i64(0).set(row);
        increment(plane).emit(op.drop);
      });
    });
  }

  /** Runs `body` for lanes 0, `step`, ... while they have iterations. */
  forLanes(step: number, body: () => void): void {
    const code = this.#code;
    code.within(op.loop, body, () => {
      body();
      code.get(this.lane).i32(step).emit(op.add32).tee(this.lane);
      code.get(this.size).emit(op.ltU32).branch(body, op.brIf);
    });
    code.i32(0).set(this.lane);
  }

  /** Runs `body` for each chunk, in a loop that has `copies` of it. The size must be whole passes. */
  forChunksUnrolled(copies: number, body: () => void): void {
    this.forLanes(copies * chunk, () => {
      for (let copy = 0; copy < copies; copy++) {
        this.ahead = copy * chunk;
        body();
      }
      this.ahead = 0;
    });
  }

  /** Leaves on the stack the current lane times `bytes`, as an i32. */
  laneOffset(bytes: number): FunctionWriter {
    return this.#code.get(this.lane).i32(bytes).emit(op.mul32);
  }

  /** Leaves on the stack the size of an element of `bytes` for each lane, as an i32. */
  sizeInBytes(bytes: number): FunctionWriter {
    return this.#code.get(this.size).i32(bytes).emit(op.mul32);
  }

  /** Leaves on the stack the mask from the current lane's bit up, as an i32. */
  maskFromLane(): FunctionWriter {
    return this.#code.get(this.mask).getWide(this.lane).emit(op.shrU, op.wrap);
  }

  push(queue: ScalarQueue, value: number): void {
    const locals = this.#queues[queue];
    for (let at = queueDepth - 1; at >= 0; at--)
      this.#code.get(locals[at - 1] ?? value).set(locals[at] as number);
  }

  /** Leaves on the stack a source that is no vector, as the current lane has it. */
  read(source: Exclude<Source, { file: "vector" }>): FunctionWriter {
    const code = this.#code;
    switch (source.file) {
      case "queue":
        return code.get(
          this.#queues[source.queue][source.distance - 1] as number,
        );
      case "input":
        return code.loadSlot(batch.inputs + source.index);
      case "inputTile":
      case "outputTile":
        return code.i64(BigInt(windowOf(source)) << windowBits);
      case "counter":
        return this.#counter(source.dimension);
      case "bound":
        return code.loadSlot(batch.bounds + source.dimension);
      case "mask":
        return code.get(this.mask);
      case "laneNumber":
        return code.getWide(this.lane);
      case "laneCount":
        return code.loadSlot(batch.lanes);
      case "ggpr":
        throw new Error("a body has no GGPRs");
    }
  }

  #counter(dimension: number): FunctionWriter {
    const code = this.#code;
    if (!this.isFlat && dimension > 0)
      return code.get(this.#counters[dimension] as number);

    code.get(this.#counters[0]).getWide(this.lane).emit(op.add);
    if (!this.isFlat) return code;
    for (let inner = 0; inner < dimension; inner++)
      code.loadSlot(batch.bounds + inner).emit(op.divU);
    return code.loadSlot(batch.bounds + dimension).emit(op.remU);
  }
}
