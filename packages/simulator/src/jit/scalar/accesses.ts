/**
 * Loads and stores. One that is outside the window, at a device or in read-only memory
 * bails out, and so does one that an observer wants to hear of.
 */

import { type Effect, type Load, nodesOf, type Store } from "@linx/isa";
import type { AccessKind, AddressRange } from "../../state/memory.ts";
import type { JitContext } from "../context.ts";
import { type FunctionWriter, loadOpcode, op, storeOpcode } from "../wasm.ts";
import { basedOf, hull } from "./bounds.ts";
import type { ScalarState } from "./state.ts";

export class Accesses {
  readonly #code: FunctionWriter;
  readonly #state: ScalarState;
  readonly #context: JitContext;
  readonly #sideExit: () => void;

  constructor(
    code: FunctionWriter,
    state: ScalarState,
    context: JitContext,
    sideExit: () => void,
  ) {
    this.#code = code;
    this.#state = state;
    this.#context = context;
    this.#sideExit = sideExit;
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
    for (const { start, end } of this.#context.observers.sole?.focus?.accesses[
      node.op
    ] ?? []) {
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

  /** Once it has been checked. Leaves the value on the stack. */
  load(node: Load, address: number): void {
    const offset = this.#locate(node, address);
    this.#code.access(loadOpcode(node.size, node.signed), offset);
  }

  /** Once it has been checked, and before its instruction writes a register. */
  store(node: Store, address: number, value: number): void {
    const offset = this.#locate(node, address);
    this.#code.get(value).access(storeOpcode(node.size), offset);
  }

  #checkSpan({ access, register, range }: Span): void {
    const state = this.#state;
    const passed = state.bounds.passed(access, register);
    if (passed && passed.start <= range.start && range.end <= passed.end)
      return;

    state.readGgpr(register);
    this.#checkRange(access, range);
    state.bounds = state.bounds.afterCheck(access, register, range);
  }

  /** Of offsets from the address on the stack. One unsigned comparison checks both ends. */
  #checkRange(access: AccessKind, range: AddressRange): void {
    const { start, end } = this.#allowed(access);
    const room = end - start - (range.end - range.start);
    this.#code.i64(range.start - start).emit(op.add);
    this.#code.i64(room).emit(op.gtU).when(this.#sideExit);
  }

  /**
   * Leaves an i32 on the stack, and gives the constant to add to it. The i32 is
   * one that a check has computed, so the compiler shares it among the accesses.
   */
  #locate(node: Load | Store, address: number): number {
    const code = this.#code;
    const { start } = this.#allowed(node.op);
    const origin = start + this.#context.machine.memory.bias;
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

  #allowed(access: AccessKind): AddressRange {
    const { window, freelyWritable } = this.#context.machine.memory;
    return access === "load" ? window : freelyWritable;
  }
}

/** The bytes of an access, as offsets from a GGPR. */
interface Span {
  readonly access: AccessKind;
  readonly register: number;
  readonly range: AddressRange;
}

function spanOf({ op, address, size }: Load | Store): Span | undefined {
  const based = basedOf(address);
  if (!based) return undefined;

  const { register, offset } = based;
  return { access: op, register, range: { start: offset, end: offset + size } };
}
