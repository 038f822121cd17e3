/**
 * Scalar loads and stores. One takes a side exit if it is outside memory, at a device or in
 * read-only memory, or if an observer watches its address.
 */
import {
  type Effect,
  type Expression,
  ggpr,
  ggprNames,
  type Load,
  nodesOf,
  type Store,
} from "@linx/isa";
import type { Focus } from "../../execute/observer.ts";
import type { Machine } from "../../state/machine.ts";
import type { AccessKind, AddressRange, Memory } from "../../state/memory.ts";
import { limitSlots } from "../../state/memory-map.ts";
import { slots } from "../../state/registers.ts";
import type { JitContext } from "../host.ts";
import { type FunctionWriter, type Label, op, types } from "../wasm.ts";
import { basePlusOffsetOf, hull } from "./bounds.ts";
import type { ScalarState } from "./state.ts";

export class Accesses {
  readonly #code: FunctionWriter;
  readonly #state: ScalarState;
  readonly #memory: Memory;
  readonly #watched: Focus["accesses"] | undefined;
  readonly #sideExit: () => void;
  readonly #base: number;
  readonly #isStackLikely: boolean;

  constructor(
    code: FunctionWriter,
    state: ScalarState,
    { machine, observers }: JitContext,
    sideExit: () => void,
  ) {
    this.#code = code;
    this.#state = state;
    this.#memory = machine.memory;
    this.#watched = observers.focus?.accesses;
    this.#sideExit = sideExit;
    this.#base = code.local(types.i64);
    this.#isStackLikely = worksOnStack(machine);
  }

  /** One check serves all the accesses of a frame template or a pair. */
  checkTogether(effects: readonly Effect[]): void {
    const nodes = nodesOf(effects).filter(
      (node) => node.op === "load" || node.op === "store",
    );
    const spans = nodes.map(spanOf);
    const [first] = spans;
    if (!first) return;

    let { range } = first;
    for (const span of spans) {
      if (span?.register === first.register && span.access === first.access)
        range = hull(range, span.range);
    }
    this.#checkSpan({ ...first, range });
  }

  /** `address` is the local that holds it. */
  check(node: Load | Store, address: number): void {
    const code = this.#code;
    for (const { start, end } of this.#watched?.[node.op] ?? []) {
      const first = start - node.size + 1;
      code.get(address).i64(-first).emit(op.add);
      code.i64(end - first).emit(op.ltU);
      code.when(this.#sideExit);
    }

    const span = spanOf(node);
    if (span) {
      this.#checkSpan(span);
    } else {
      code.get(address);
      this.#checkRange(node.op, { start: 0, end: node.size });
    }
  }

  /** Takes a side exit if a write of `value`, which is in `local`, takes sp across the stack's limit. */
  checkStack(value: Expression, local: number): void {
    const code = this.#code;
    const based = basePlusOffsetOf(value);
    if (based?.register === ggpr.sp && based.offset >= 0) return;

    code.get(local).loadSlot(limitSlots.stack).emit(op.ltS);
    code.when(() => {
      code.loadSlot(limitSlots.stack).loadSlot(slots.ggprs + ggpr.sp);
      code.emit(op.leU).when(this.#sideExit);
    });
  }

  /** `check` must come first. Leaves the value on the stack. */
  load(node: Load, address: number): void {
    const offset = this.#locate(node, address);
    this.#code.load(node.size, node.signed, offset);
  }

  /** `check` must come first, and the instruction must not have written a register yet. */
  store(node: Store, address: number, value: number): void {
    const offset = this.#locate(node, address);
    this.#code.get(value).store(node.size, offset);
  }

  #checkSpan({ access, register, range }: OffsetRange): void {
    const state = this.#state;
    const passed = state.bounds.passed(access, register);
    if (passed && passed.start <= range.start && range.end <= passed.end)
      return;

    state.readGgpr(register);
    this.#checkRange(access, range, register === ggpr.sp);
    state.bounds = state.bounds.afterCheck(access, register, range);
  }

  /**
   * Checks a range of offsets from the address on the stack. The data and the stack only ever grow,
   * so their present extents are tried first, as constants. Memory that is mapped later is found by
   * the limits of the gap.
   */
  #checkRange(access: AccessKind, range: AddressRange, isSp = false): void {
    const code = this.#code;
    const { gap, stackLimit } = this.#memory;
    const plain = this.#memory.plainRange(access);
    const data = { start: plain.start, end: gap.start };
    const stack = { start: Math.max(plain.start, stackLimit), end: plain.end };
    const sides = this.#isStackLikely ? [stack, data] : [data, stack];
    const at = (offset: number): FunctionWriter =>
      code.get(this.#base).i64(offset).emit(op.add);
    // One unsigned comparison covers both ends.
    const isInside = ({ start, end }: AddressRange): FunctionWriter =>
      at(range.start - start)
        .i64(Math.max(0, end - start - (range.end - range.start) + 1))
        .emit(op.ltU);

    const passed: Label = {};
    code.set(this.#base).within(op.block, passed, () => {
      for (const known of isSp ? [stack] : sides)
        isInside(known).branch(passed, op.brIf);
      isInside(plain).when(() => {
        code.loadSlot(limitSlots.gapEnd);
        at(range.start).emit(op.leU).branch(passed, op.brIf);
        at(range.end).loadSlot(limitSlots.gapStart);
        code.emit(op.leU).branch(passed, op.brIf);
      });
      this.#sideExit();
    });
  }

  /**
   * Leaves an i32 base on the stack, and returns the constant offset from it. The base is a value
   * that the check has computed, so the WebAssembly compiler shares it among the accesses.
   */
  #locate(node: Load | Store, address: number): number {
    const code = this.#code;
    const { start } = this.#memory.plainRange(node.op);
    const origin = start + this.#memory.bias;
    const span = spanOf(node);
    const passed = span && this.#state.bounds.passed(node.op, span.register);
    if (!passed) {
      code.get(address).i64(-start).emit(op.add, op.wrap);
      return origin;
    }

    this.#state.readGgpr(span.register);
    code.i64(passed.start - start).emit(op.add, op.wrap);
    return origin + span.range.start - passed.start;
  }
}

/** Whether more registers point into the stack, besides sp, than into the writable data. */
function worksOnStack({ memory, registers }: Machine): boolean {
  const values = ggprNames.map((_, index) => Number(registers.ggpr(index)));
  const count = (start: number, end: number): number =>
    values.filter((value) => start <= value && value < end).length;
  const { start, end } = memory.freelyWritable;
  return count(memory.stackLimit, end) - 1 > count(start, memory.gap.start);
}

/** The bytes of an access, as offsets from a GGPR. */
interface OffsetRange {
  readonly access: AccessKind;
  readonly register: number;
  readonly range: AddressRange;
}

function spanOf({ op, address, size }: Load | Store): OffsetRange | undefined {
  const based = basePlusOffsetOf(address);
  if (!based) return undefined;

  const { register, offset } = based;
  return { access: op, register, range: { start: offset, end: offset + size } };
}
