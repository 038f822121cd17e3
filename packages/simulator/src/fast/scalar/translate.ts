/**
 * Turns a region into a WebAssembly function, whose one parameter is the depth
 * of calls. The function runs until it leaves the region, and stores in the `pc`
 * slot where the guest goes next.
 *
 * A guest's call is a real call. When the callee comes back with the expected
 * `pc`, the caller goes on at its return point, and otherwise it returns too. So
 * `longjmp`, cold code and the end of the fuel all unwind to the host the same
 * way. Other exits are tail calls, through the table of entry points.
 */
import { type Effect, isIndirect, sourcesOf } from "@linx/isa";
import type { AddressRange } from "../../memory.ts";
import { bailedOut, entryTable, exchange } from "../header.ts";
import { FunctionWriter, op, types } from "../wasm.ts";
import { InstructionLowering, type Surroundings } from "./instruction.ts";
import type { Node } from "./region.ts";
import { ScalarState } from "./state.ts";

/** Deeper calls are made as jumps, which keeps the host's stack small. */
const maxDepth = 256;
const depth = 0;

export function translate(
  region: readonly Node[],
  surroundings: Surroundings,
): Uint8Array<ArrayBuffer> {
  return new Translation(region, surroundings).module();
}

class Translation {
  readonly #region: readonly Node[];
  readonly #codeRange: AddressRange;
  readonly #code = new FunctionWriter();
  readonly #state: ScalarState;
  readonly #lowering: InstructionLowering;
  /** The block's condition or its target, whichever its branch has. */
  readonly #argument = this.#code.local(types.i64);

  constructor(region: readonly Node[], surroundings: Surroundings) {
    const sources = region.flatMap(({ block }) =>
      block.steps.flatMap(({ effects }) => sourcesOf(effects)),
    );
    const read = sources.flatMap((source) =>
      source.file === "ggpr" ? [source.index] : [],
    );

    this.#region = region;
    this.#codeRange = surroundings.codeRange;
    this.#state = new ScalarState(this.#code, new Set(read));
    this.#lowering = new InstructionLowering(
      this.#code,
      this.#state,
      surroundings,
    );
  }

  module(): Uint8Array<ArrayBuffer> {
    this.#resume();
    this.#tree(this.#region[0] as Node);
    return this.#code.module();
  }

  /** A node, and all that it dominates. */
  #tree(node: Node): void {
    const merges = this.#region.filter(
      ({ dominator, forwardEdgesIn }) =>
        dominator === node && forwardEdgesIn > 1,
    );
    if (!node.isLoopHeader) {
      this.#inside(node, merges);
      return;
    }
    this.#state.settle();
    this.#code.within(op.loop, node.block, () => this.#inside(node, merges));
  }

  /** Each merge node follows a `block` that its predecessors branch out of. The last is outermost. */
  #inside(node: Node, merges: readonly Node[]): void {
    const last = merges.at(-1);
    if (!last) {
      this.#block(node);
      return;
    }
    this.#code.within(op.block, last, () =>
      this.#inside(node, merges.slice(0, -1)),
    );
    this.#tree(last);
  }

  #block(node: Node): void {
    const code = this.#code;
    const { block } = node;
    const { branch, end, target = end } = block;

    // As the interpreter prepares BARG: not taken, or on to the next block.
    if (branch === "COND" || isIndirect(branch))
      code.i64(branch === "COND" ? 0 : end).set(this.#argument);
    const setArgument = (effect: Effect, value: number): void => {
      const isUsed =
        effect.op === "setCondition" ? branch === "COND" : isIndirect(branch);
      if (isUsed) code.get(value).set(this.#argument);
    };
    block.steps.forEach(({ effects }, step) => {
      this.#lowering.lower(effects, {
        setArgument,
        bailOut: () => this.#bailOut(node, step),
      });
    });
    this.#state.count(block.length);

    if (branch === "CALL" || isIndirect(branch)) {
      this.#transfer(node, branch === "CALL" ? target : undefined);
    } else if (branch === "COND") {
      code.get(this.#argument).emit(op.wrap);
      code.when(() => this.#state.aside(() => this.#go(node, target)));
      this.#go(node, end);
    } else {
      this.#go(node, branch === "FALL" ? end : target);
    }
  }

  /** Control never falls out of the code that this writes. */
  #go(from: Node, address: number): void {
    const to = from.edges.get(address);
    if (!to) {
      this.#leave(from, address);
      this.#jump(address);
    } else if (to.number <= from.number) {
      this.#state.settle();
      this.#returnIfOutOfFuel(() => this.#leave(from, address));
      this.#code.branch(to.block);
    } else if (to.forwardEdgesIn > 1) {
      this.#state.settle();
      this.#code.branch(to);
    } else {
      this.#tree(to);
    }
  }

  /** A call, a return or a computed jump. With no address, the target is the block's argument. */
  #transfer(node: Node, address: number | undefined): void {
    const code = this.#code;
    const { returnPoint } = node;
    this.#leave(node, address);

    if (node.block.branch === "RET") {
      code.emit(op.return);
    } else if (returnPoint === undefined) {
      this.#jump(address);
    } else {
      code
        .get(depth)
        .i32(maxDepth)
        .emit(op.geU32)
        .when(() => this.#jump(address));
      code.get(depth).i32(1).emit(op.add32);
      this.#entryOf(address);
      code.emit(op.callIndirect, 0, 0);

      code
        .loadSlot(exchange.pc)
        .i64(returnPoint)
        .emit(op.ne)
        .when(() => code.emit(op.return));
      this.#resume();
      if (node.edges.has(returnPoint)) this.#go(node, returnPoint);
      else this.#jump(returnPoint);
    }
  }

  /** The `pc` slot already says where the guest is. */
  #resume(): void {
    this.#state.reload();
    this.#returnIfOutOfFuel(() => {});
  }

  /** Between two such checks no block of the region runs twice. */
  #returnIfOutOfFuel(before: () => void): void {
    this.#state.fuelIsBelow(this.#region.length);
    this.#code.when(() => {
      before();
      this.#code.emit(op.return);
    });
  }

  #leave(from: Node, address: number | undefined): void {
    const code = this.#code;
    this.#state.save();
    code.storeSlot(exchange.previous, () => code.i64(from.block.address));
    code.storeSlot(exchange.pc, () =>
      address === undefined ? code.get(this.#argument) : code.i64(address),
    );
  }

  #jump(address: number | undefined): void {
    this.#code.get(depth);
    this.#entryOf(address);
    this.#code.emit(op.returnCallIndirect, 0, 0);
  }

  /** The table index of the region at an address. Index zero just returns. */
  #entryOf(address: number | undefined): void {
    const code = this.#code;
    const { start, end } = this.#codeRange;
    if (address !== undefined) {
      const isInCode = address >= start && address < end;
      if (isInCode) code.i32(address - start).access(op.load16U32, entryTable);
      else code.i32(0);
      return;
    }

    // Rotated right, an odd offset is as far out of range as a wild one.
    const offset = (): FunctionWriter =>
      code.get(this.#argument).i64(start).emit(op.sub);
    offset()
      .i64(1)
      .emit(op.rotateRight)
      .i64(Math.floor((end - start) / 2))
      .emit(op.ltU);
    code.either(
      types.i32,
      () => offset().emit(op.wrap).access(op.load16U32, entryTable),
      () => code.i32(0),
    );
  }

  #bailOut({ block }: Node, step: number): void {
    const code = this.#code;
    this.#state.aside(() => this.#state.save());
    code.storeSlot(exchange.pc, () => code.i64(bailedOut));
    code.storeSlot(exchange.block, () => code.i64(block.address));
    code.storeSlot(exchange.step, () => code.i64(step));
    code.storeSlot(exchange.argument, () => code.get(this.#argument));
    code.emit(op.return);
  }
}
