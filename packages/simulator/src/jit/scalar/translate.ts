/**
 * Translates a region to a WebAssembly function, whose parameter is the depth of calls. It runs
 * until it leaves the region, and stores in the `pc` slot where the guest goes next.
 *
 * Control flow follows the dominator tree (see control-flow.ts). An if-else A → B, C → D becomes
 * `block { A; if { B; br 1 }; C; br 0 }; D`.
 *
 * A guest's call is a real call. If the callee comes back with the expected `pc`, the caller goes
 * on at its return point, and otherwise it returns too. So `longjmp`, cold code and the end of the
 * fuel all unwind to the host in the same way. Other exits are tail calls through the table of
 * regions.
 */
import { type Effect, isIndirect } from "@linx/isa";
import type { AddressRange } from "../../state/memory.ts";
import { codeRange } from "../../state/memory-map.ts";
import type { LoadedBlock } from "../../state/program.ts";
import type { JitContext } from "../host.ts";
import { exchange, sideExited } from "../layout.ts";
import { FunctionWriter, type Label, op, types } from "../wasm.ts";
import type { Edge, Node } from "./control-flow.ts";
import type { BlockCounters } from "./counters.ts";
import { pushComputedEntry, pushEntry } from "./entries.ts";
import { InstructionLowering } from "./instruction.ts";
import type { SideExits } from "./side-exits.ts";
import { ScalarState } from "./state.ts";

/** A deeper call unwinds its callers first, which keeps the host's stack small. */
const maxDepth = 256;
const depth = 0;
/** Up to this many likely targets are tried one after another. */
const shortSearch = 3;

const sideExitLabel: Label = {};

export class RegionTranslator {
  readonly #region: readonly Node[];
  readonly #sideExits: SideExits;
  readonly #counters: BlockCounters;
  readonly #codeRange: AddressRange;
  readonly #code = new FunctionWriter();
  readonly #state = new ScalarState(this.#code);
  readonly #lowering: InstructionLowering;
  /** The block's condition or its target, whichever its branch has. */
  readonly #argument = this.#code.local(types.i64);

  constructor(
    region: readonly Node[],
    context: JitContext,
    sideExits: SideExits,
    counters: BlockCounters,
  ) {
    this.#counters = counters;
    this.#region = region;
    this.#sideExits = sideExits;
    this.#codeRange = codeRange(context.machine.image);
    this.#lowering = new InstructionLowering(this.#code, this.#state, context);
  }

  codeSection(): Uint8Array<ArrayBuffer> {
    const code = this.#code;
    const body = (): void => {
      this.#resume();
      this.#tree(this.#region[0] as Node);
      code.emit(op.unreachable);
    };

    // Only a side exit branches out of the body, with its number on the stack.
    code.storeSlot(exchange.sideExit, () =>
      code.within(op.block, sideExitLabel, body, types.i64),
    );
    code.storeSlot(exchange.pc, () => code.i64(sideExited));
    this.#state.saveCounter();
    return code.codeSection();
  }

  /** A node, and all that it dominates. */
  #tree(node: Node): void {
    const merges = this.#region.filter(
      ({ dominator, isMerge }) => dominator === node && isMerge,
    );
    if (node.latches.length === 0) {
      this.#inside(node, merges);
      return;
    }
    this.#state.enterLoop(node);
    this.#code.within(op.loop, node.latches, () => {
      this.#ifOutOfFuel(() => this.#sideExit(node.block, 0, undefined));
      this.#inside(node, merges);
    });
  }

  /** Each merge node follows a `block` that its predecessors branch out of. The last is outermost. */
  #inside(node: Node, merges: readonly Node[]): void {
    const last = merges.at(-1);
    if (!last) {
      this.#steps(node.block);
      this.#branch(node);
      return;
    }
    this.#code.within(op.block, last, () =>
      this.#inside(node, merges.slice(0, -1)),
    );
    this.#state.enterMerge(last);
    this.#tree(last);
  }

  #steps(block: LoadedBlock): void {
    const code = this.#code;
    const { branch, end } = block;
    let argument: number | undefined;

    // As the driver prepares BARG: not taken, or on to the next block.
    if (branch === "COND" || isIndirect(branch))
      code.i64(branch === "COND" ? 0 : end).set(this.#argument);
    const setArgument = (effect: Effect, value: number): void => {
      const isUsed =
        effect.op === "setCondition" ? branch === "COND" : isIndirect(branch);
      if (!isUsed) return;
      argument = this.#argument;
      code.get(value).set(argument);
    };

    block.steps.forEach(({ effects }, step) => {
      const sideExit = (): void => this.#sideExit(block, step, argument);
      this.#lowering.lower(effects, sideExit, setArgument);
    });
    this.#state.count(block.length);

    const slot = this.#counters.slotOf(block);
    if (slot !== undefined)
      code.storeSlot(slot, () => code.loadSlot(slot).i64(1).emit(op.add));
  }

  #sideExit(
    block: LoadedBlock,
    step: number,
    argument: number | undefined,
  ): void {
    const { deferred } = this.#state;
    this.#sideExits.write(this.#code, { block, step, deferred, argument });
    this.#code.branch(sideExitLabel);
  }

  /** Control never falls out of the code that this writes. */
  #branch(node: Node): void {
    const { block, successors } = node;
    const { branch, end, target = end } = block;
    const [first, second] = successors as [Edge, Edge];

    if (isIndirect(branch)) {
      const inOrder = successors.toSorted((a, b) => a.address - b.address);
      this.#search(node, inOrder);
      this.#transfer(node, undefined);
    } else if (branch === "COND") {
      this.#code.getLow(this.#argument);
      this.#goIf(node, first);
      this.#go(node, second);
    } else if (successors.length > 0) {
      this.#go(node, first);
    } else {
      this.#transfer(node, target);
    }
  }

  /** A binary search for the block's target among the predicted ones, which are in order of address. */
  #search(from: Node, successors: readonly Edge[]): void {
    const code = this.#code;
    if (successors.length <= shortSearch) {
      for (const successor of successors) {
        code.get(this.#argument).i64(successor.address).emit(op.eq);
        this.#goIf(from, successor);
      }
      return;
    }

    const half = successors.length >> 1;
    code.get(this.#argument).i64((successors[half] as Edge).address);
    code.emit(op.ltU).either(
      types.none,
      () => this.#search(from, successors.slice(0, half)),
      () => this.#search(from, successors.slice(half)),
    );
  }

  #goIf(from: Node, edge: Edge): void {
    this.#code.when(() => this.#state.onSidePath(() => this.#go(from, edge)));
  }

  #go(from: Node, { address, to }: Edge): void {
    if (!to) {
      this.#leave(from, address);
      this.#jump(address);
    } else if (to.number <= from.number) {
      this.#state.repeatLoop(to);
      this.#code.branch(to.latches);
    } else if (to.isMerge) {
      this.#state.branchToMerge(to);
      this.#code.branch(to);
    } else {
      this.#tree(to);
    }
  }

  /** A call, a return or a computed jump. With no address, the target is the block's argument. */
  #transfer(node: Node, address: number | undefined): void {
    const { block, afterCall } = node;
    this.#leave(node, address);

    if (block.branch === "RET") {
      this.#code.emit(op.return);
    } else if (!afterCall) {
      this.#jump(address);
    } else {
      this.#call(address, afterCall.address);
      if (afterCall.to) this.#go(node, afterCall);
      else this.#jump(afterCall.address);
    }
  }

  #call(address: number | undefined, returnPoint: number): void {
    const code = this.#code;
    const unwind = (): void => void code.emit(op.return);

    code.get(depth).i32(maxDepth).emit(op.geU32).when(unwind);
    code.get(depth).i32(1).emit(op.add32);
    if (address === this.#region[0]?.block.address) {
      code.callItself();
    } else {
      this.#pushEntry(address);
      code.emit(op.callIndirect, 0, 0);
    }

    code.loadSlot(exchange.pc).i64(returnPoint).emit(op.ne).when(unwind);
    this.#resume();
  }

  /** The `pc` slot already says where the guest is. */
  #resume(): void {
    this.#state.reload();
    this.#ifOutOfFuel(() => this.#code.emit(op.return));
  }

  /**
   * No node runs twice between two checks, so fuel for the whole region is enough. One more block
   * is kept for the interpreter after a side exit. A loop checks at its header, so that each back
   * edge is a single branch.
   */
  #ifOutOfFuel(stop: () => void): void {
    this.#state.fuelIsBelow(this.#region.length + 1);
    this.#code.when(stop);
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
    this.#pushEntry(address);
    this.#code.emit(op.returnCallIndirect, 0, 0);
  }

  #pushEntry(address: number | undefined): void {
    if (address === undefined)
      pushComputedEntry(this.#code, this.#codeRange, this.#argument);
    else pushEntry(this.#code, this.#codeRange, address);
  }
}
