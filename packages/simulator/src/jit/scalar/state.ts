/**
 * How translated code holds the registers.
 *
 * A GGPR is cached in a local from its first use, and written through to its slot, so
 * that leaving a region at any point costs nothing. Pushes onto T and U, and the counts,
 * are gathered at translation time while control has only one way to have come, and
 * settled where paths meet or leave. Most pushes thus never reach memory.
 */
import { ggprNames, queueDepth, type ScalarQueue } from "@linx/isa";
import { slots } from "../../state/registers.ts";
import { exchange } from "../layout.ts";
import { type FunctionWriter, op, types } from "../wasm.ts";
import { Bounds } from "./bounds.ts";
import { loopOf, type Node } from "./control-flow.ts";
import { usageOf } from "./usage.ts";

/** What has happened along this path, and is not in memory yet. */
export interface Unsettled {
  /** The locals that hold the newest entries, newest first. */
  readonly t: readonly number[];
  readonly u: readonly number[];
  readonly blocks: number;
  readonly instructions: number;
}

const nothingUnsettled: Unsettled = {
  t: [],
  u: [],
  blocks: 0,
  instructions: 0,
};

/** What all the paths to a place have in common. */
interface Knowledge {
  /** A bit for each GGPR that is in its local. */
  readonly cached: number;
  readonly bounds: Bounds;
}

/** About as many as the host has registers to spare. More would only be spilled. */
const maxCachedInLoop = 8;

export class ScalarState {
  unsettled = nothingUnsettled;
  bounds = new Bounds();
  #cached = 0;

  readonly #code: FunctionWriter;
  readonly #ggprs: readonly number[];
  readonly #queueLocals: Readonly<Record<ScalarQueue, readonly number[]>>;
  readonly #counter: number;
  readonly #atMerges = new Map<Node, Knowledge>();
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
    const pushed = this.unsettled[queue];
    const local = pushed[distance - 1];
    if (local !== undefined) this.#code.get(local);
    else this.#code.loadSlot(slots[queue] + distance - 1 - pushed.length);
  }

  push(queue: ScalarQueue, value: number): void {
    const kept = this.unsettled[queue].slice(0, queueDepth - 1);
    const local = this.#queueLocals[queue].find(
      (free) => !kept.includes(free),
    ) as number;
    this.#code.get(value).set(local);
    this.unsettled = { ...this.unsettled, [queue]: [local, ...kept] };
  }

  count(instructions: number): void {
    const { unsettled } = this;
    this.unsettled = {
      ...unsettled,
      blocks: unsettled.blocks + 1,
      instructions: unsettled.instructions + instructions,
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
    this.#settle();
    this.saveCounter();
  }

  /** As it was last settled. */
  saveCounter(): void {
    this.#code.storeSlot(exchange.counter, () => this.#code.get(this.#counter));
  }

  /** Before a branch to a merge. */
  approach(merge: Node): void {
    this.#settle();
    const others = this.#atMerges.get(merge);
    this.#atMerges.set(merge, {
      cached: others ? others.cached & this.#cached : this.#cached,
      bounds: others ? others.bounds.meet(this.bounds) : this.bounds,
    });
  }

  /** Once all the branches to it have been written. */
  arrive(merge: Node): void {
    const { cached, bounds } = this.#atMerges.get(merge) as Knowledge;
    this.#cached = cached;
    this.bounds = bounds;
  }

  enterLoop(header: Node): void {
    const loop = loopOf(header);
    const usages = loop.map(({ block }) => usageOf(block));
    const hasCall = loop.some(({ afterCall }) => afterCall);

    // If there is room, what the code around the loop has cached stays so.
    const wanted = [
      ...usages.flatMap((usage) => usage.reads),
      ...[...ggprNames.keys()].filter((index) => this.#isCached(index)),
    ];
    const kept = hasCall ? [] : commonest(wanted, maxCachedInLoop);
    this.#keptInLoops.set(header, kept);
    this.repeatLoop(header);

    if (hasCall) this.bounds = new Bounds();
    for (const index of usages.flatMap((usage) => usage.writes))
      this.bounds = this.bounds.afterWrite(index);
  }

  /** Before each turn. */
  repeatLoop(header: Node): void {
    const kept = this.#keptInLoops.get(header) as readonly number[];
    this.#settle();
    for (const index of kept) this.#cache(index);
    this.#cached = kept.reduce((bits, index) => bits | (1 << index), 0);
  }

  /** Writes code that control does not come back from, and so leaves no mark on this path. */
  aside(write: () => void): void {
    const { unsettled, bounds } = this;
    const cached = this.#cached;
    write();
    this.unsettled = unsettled;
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

  #settle(): void {
    const code = this.#code;
    for (const queue of ["t", "u"] as const) {
      if (this.unsettled[queue].length === 0) continue;
      // The oldest first, since each entry may come from the slot of a newer one.
      for (let distance = queueDepth; distance > 0; distance--) {
        code.storeSlot(slots[queue] + distance - 1, () =>
          this.readEntry(queue, distance),
        );
      }
    }

    // One addition serves both halves of the counter, as the fuel never goes below zero.
    const { blocks, instructions } = this.unsettled;
    const change = instructions * 2 ** 32 - blocks;
    if (blocks > 0)
      code.get(this.#counter).i64(change).emit(op.add).set(this.#counter);
    this.unsettled = nothingUnsettled;
  }
}

function commonest(items: readonly number[], count: number): number[] {
  const tally = new Map<number, number>();
  for (const item of items) tally.set(item, (tally.get(item) ?? 0) + 1);
  const ranked = [...tally].sort(([, a], [, b]) => b - a);
  return ranked.slice(0, count).map(([item]) => item);
}
