/**
 * Where the guest's registers are, at one point in the building of a region.
 *
 * A register is loaded from its slot when it is first read, and is a value from then on. A write
 * or a push only changes which value that is. The slot is brought up to date when control leaves
 * the region, or comes to a merge that does not carry the register (see residency.ts).
 */
import {
  type ExpressionLike,
  ggprNames,
  queueDepth,
  type ScalarQueue,
  scalarQueues,
} from "@linx/isa";
import { slots } from "../../state/registers.ts";
import type { Registers } from "../ir/ssa.ts";
import { type Value, type Values, Variable } from "../ir/values.ts";
import { exchange } from "../layout.ts";
import { nothingPending } from "./pending.ts";
import type { Register } from "./regions/usage.ts";
import type { Residency } from "./residency.ts";
import type { Statement } from "./statements.ts";

/** In `Registers`, each register has the number of its slot, and the fuel follows them. */
export const fuel = slots.end;

const ggprs = [...ggprNames.keys()];
const depths = [...Array(queueDepth).keys()];

export class RegisterFile {
  /** These three are set for each block. */
  statements: Statement[] = [];
  held: Registers = [];
  pending = nothingPending;

  readonly values: Values;

  constructor(values: Values) {
    this.values = values;
  }

  read(index: number): Value {
    this.held[index] ??= this.loadSlot(slots.ggprs + index);
    return this.held[index];
  }

  write(index: number, value: Value): void {
    const { pending } = this;
    this.held[index] = value;
    this.pending = { ...pending, ggprs: pending.ggprs | (1 << index) };
  }

  /** The newest has depth zero. */
  entry(queue: ScalarQueue, depth: number): Value {
    const slot = slots[queue] + depth;
    this.held[slot] ??= this.loadSlot(slot - this.pending[queue]);
    return this.held[slot];
  }

  push(queue: ScalarQueue, value: Value): void {
    const { held, pending } = this;
    const newest = slots[queue];
    held.copyWithin(newest + 1, newest, newest + queueDepth - 1);
    held[newest] = value;
    const count = Math.min(pending[queue] + 1, queueDepth);
    this.pending = { ...pending, [queue]: count };
  }

  /** What a side exit must store, by slot. The host does the pushes. */
  unsaved(): Map<number, Value> {
    const { held, pending } = this;
    const unsaved = new Map<number, Value>();
    for (const index of ggprs) {
      if (pending.ggprs & (1 << index))
        unsaved.set(slots.ggprs + index, held[index] as Value);
    }
    for (const queue of scalarQueues) {
      for (let depth = 0; depth < pending[queue]; depth++)
        unsaved.set(exchange.pushed[queue] + depth, this.entry(queue, depth));
    }
    return unsaved;
  }

  /** Puts each register where the block at the end of an edge expects it. */
  settle({ pending, invariant, changing }: Residency): void {
    for (const index of ggprs) {
      if (pending.ggprs & (1 << index)) this.read(index);
      else if (this.pending.ggprs & (1 << index))
        this.storeSlot(slots.ggprs + index, this.read(index));
    }
    for (const queue of scalarQueues) {
      if (pending[queue] === 0 && this.pending[queue] === 0) continue;
      const entries = depths.map((depth) => this.entry(queue, depth));
      if (pending[queue] > 0) continue;
      entries.forEach(
        (value, at) => void this.storeSlot(slots[queue] + at, value),
      );
    }
    this.pending = pending;

    for (const index of invariant) this.read(index);
    for (const register of changing) this.forget(register);
  }

  /** It must have been written back. */
  forget(register: Register): void {
    if (typeof register === "number") this.held[register] = undefined;
    else
      this.held.fill(undefined, slots[register], slots[register] + queueDepth);
  }

  load(address: ExpressionLike, size: number, signed = false): Variable {
    const output = new Variable(signed ? 64 : 8 * size);
    this.statements.push({
      kind: "load",
      inputs: [this.values.of(address)],
      outputs: [output],
      size,
      signed,
      isRemovable: true,
    });
    return output;
  }

  store(address: ExpressionLike, size: number, value: ExpressionLike): void {
    const inputs = [this.values.of(address), this.values.of(value)] as const;
    this.statements.push({ kind: "store", inputs, outputs: [], size });
  }

  loadSlot(slot: number): Variable {
    return this.load(8 * slot, 8);
  }

  storeSlot(slot: number, value: ExpressionLike): void {
    this.store(8 * slot, 8, value);
  }
}
