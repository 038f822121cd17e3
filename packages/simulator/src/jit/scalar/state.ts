/**
 * The guest's registers during the translation of a region.
 *
 * A GGPR is cached in a local from its first use, and written through to its slot, so leaving the
 * region costs nothing. Pushes onto T and U, and the counts, are deferred at translation time, and
 * written back only where paths merge or leave. In `addi a0, 1, ->t; add t#1, a1, ->a2`, t#1 is
 * just a local.
 */
import {
  ggprNames,
  queueDepth,
  type ScalarQueue,
  scalarQueues,
} from "@linx/isa";
import { slots } from "../../state/registers.ts";
import { exchange } from "../layout.ts";
import { type FunctionWriter, op, types } from "../wasm.ts";
import { Bounds } from "./bounds.ts";
import { loopOf, type Node } from "./control-flow.ts";
import { usageOf } from "./usage.ts";

/** The pushes and counts of this path that have not been written back yet. */
export interface Deferred {
  /** The locals that hold the newest entries, newest first. */
  readonly t: readonly number[];
  readonly u: readonly number[];
  readonly blocks: number;
  readonly instructions: number;
}

const nothingDeferred: Deferred = {
  t: [],
  u: [],
  blocks: 0,
  instructions: 0,
};

/** What holds on all the paths into a merge. */
interface MergeState {
  /** A bit for each GGPR that is in its local. */
  readonly cached: number;
  readonly bounds: Bounds;
}

/** About as many as the host has registers to spare. More would only be spilled. */
const maxCachedInLoop = 8;

export class ScalarState {
  deferred = nothingDeferred;
  bounds = new Bounds();
  #cached = 0;

  readonly #code: FunctionWriter;
  readonly #ggprs: readonly number[];
  readonly #queueLocals: Readonly<Record<ScalarQueue, readonly number[]>>;
  readonly #counter: number;
  readonly #atMerges = new Map<Node, MergeState>();
  /** By its header, the GGPRs that a loop keeps cached. */
  readonly #keptInLoops = new Map<Node, readonly number[]>();

  constructor(code: FunctionWriter) {
    const locals = (length: number): number[] =>
      Array.from({ length }, () => code.local(types.i64));
    this.#code = code;
    this.#ggprs = locals(ggprNames.length);
    this.#queueLocals = { t: locals(queueDepth), u: locals(queueDepth) };
    this.#counter = code.local(types.i64);
  }

  readGgpr(index: number): void {
    this.#cache(index);
    this.#code.get(this.#ggprs[index] as number);
  }

  writeGgpr(index: number, value: number): void {
    const code = this.#code;
    const local = this.#ggprs[index] as number;
    code.storeSlot(slots.ggprs + index, () => code.get(value).tee(local));
    this.#cached |= 1 << index;
  }

  readEntry(queue: ScalarQueue, distance: number): void {
    const pushed = this.deferred[queue];
    const local = pushed[distance - 1];
    if (local !== undefined) this.#code.get(local);
    else this.#code.loadSlot(slots[queue] + distance - 1 - pushed.length);
  }

  push(queue: ScalarQueue, value: number): void {
    const kept = this.deferred[queue].slice(0, queueDepth - 1);
    const local = this.#queueLocals[queue].find(
      (free) => !kept.includes(free),
    ) as number;
    this.#code.get(value).set(local);
    this.deferred = { ...this.deferred, [queue]: [local, ...kept] };
  }

  count(instructions: number): void {
    const { deferred } = this;
    this.deferred = {
      ...deferred,
      blocks: deferred.blocks + 1,
      instructions: deferred.instructions + instructions,
    };
  }

  /** Leaves on the stack whether fewer than this many blocks may still run. */
  fuelIsBelow(blocks: number): void {
    this.#code.getLow(this.#counter).i32(blocks).emit(op.ltU32);
  }

  /** On entry, and after a call. */
  reload(): void {
    this.#cached = 0;
    this.bounds = new Bounds();
    this.#code.loadSlot(exchange.counter).set(this.#counter);
  }

  /** Before control leaves the function. */
  save(): void {
    this.#writeBack();
    this.saveCounter();
  }

  /** Stores the counter without the deferred counts. */
  saveCounter(): void {
    this.#code.storeSlot(exchange.counter, () => this.#code.get(this.#counter));
  }

  /** Before a branch to a merge. */
  branchToMerge(merge: Node): void {
    this.#writeBack();
    const others = this.#atMerges.get(merge);
    this.#atMerges.set(merge, {
      cached: others ? others.cached & this.#cached : this.#cached,
      bounds: others ? others.bounds.meet(this.bounds) : this.bounds,
    });
  }

  /** Once all the branches to it have been written. */
  enterMerge(merge: Node): void {
    const { cached, bounds } = this.#atMerges.get(merge) as MergeState;
    this.#cached = cached;
    this.bounds = bounds;
  }

  enterLoop(header: Node): void {
    const loop = loopOf(header);
    const usages = loop.map(({ block }) => usageOf(block));
    const hasCall = loop.some(({ afterCall }) => afterCall);

    // The loop caches the GGPRs that it reads most, and then those that are cached already.
    const wanted = [
      ...usages.flatMap((usage) => usage.reads),
      ...[...ggprNames.keys()].filter((index) => this.#isCached(index)),
    ];
    const kept = hasCall ? [] : mostFrequent(wanted, maxCachedInLoop);
    this.#keptInLoops.set(header, kept);
    this.repeatLoop(header);

    if (hasCall) this.bounds = new Bounds();
    for (const index of usages.flatMap((usage) => usage.writes))
      this.bounds = this.bounds.afterWrite(index);
  }

  /** Before each iteration: makes the state the one that the loop's header expects. */
  repeatLoop(header: Node): void {
    const kept = this.#keptInLoops.get(header) as readonly number[];
    this.#writeBack();
    for (const index of kept) this.#cache(index);
    this.#cached = kept.reduce((bits, index) => bits | (1 << index), 0);
  }

  /** Writes a branch that does not come back, and restores the state for the path that falls through. */
  onSidePath(write: () => void): void {
    const { deferred, bounds } = this;
    const cached = this.#cached;
    write();
    this.deferred = deferred;
    this.bounds = bounds;
    this.#cached = cached;
  }

  #isCached(index: number): boolean {
    return (this.#cached & (1 << index)) !== 0;
  }

  #cache(index: number): void {
    if (this.#isCached(index)) return;
    this.#code.loadSlot(slots.ggprs + index).set(this.#ggprs[index] as number);
    this.#cached |= 1 << index;
  }

  #writeBack(): void {
    const code = this.#code;
    for (const queue of scalarQueues) {
      if (this.deferred[queue].length === 0) continue;
      // The oldest first, since each entry may come from the slot of a newer one.
      for (let distance = queueDepth; distance > 0; distance--) {
        code.storeSlot(slots[queue] + distance - 1, () =>
          this.readEntry(queue, distance),
        );
      }
    }

    // One addition serves both halves of the counter, as the fuel never goes below zero.
    const { blocks, instructions } = this.deferred;
    const change = instructions * 2 ** 32 - blocks;
    if (blocks > 0)
      code.get(this.#counter).i64(change).emit(op.add).set(this.#counter);
    this.deferred = nothingDeferred;
  }
}

function mostFrequent(items: readonly number[], count: number): number[] {
  const counts = new Map<number, number>();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  const ranked = [...counts].sort(([, a], [, b]) => b - a);
  return ranked.slice(0, count).map(([item]) => item);
}
